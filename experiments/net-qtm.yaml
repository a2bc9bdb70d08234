name: net-qtm
description: >-
  Trains the ready network for quarter turns, models/net-qtm.safetensors, and tries it on random cubes.
seed: 1

models:
  net:
    net: {layers: [512, 256, 128], batch: 16384, learning_rate: 0.025, cool_down: 0.8}
    walks: {samples: 500_000_000, depth: 1..24, metric: qtm, symmetries: 8, lookahead: 0.7, policy: 0.3}

suites:
  random: {random: 100}

solvers:
  narrow: {beam: {model: net, end_table: 7, width: 1_000}}
  wide:   {beam: {model: net, end_table: 7, width: 10_000}}

report:
  title: The ready network for quarter turns
  metric: qtm
