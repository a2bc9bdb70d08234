name: net-htm
description: >-
  Trains the ready network for face turns, models/net-htm.safetensors, and tries it on random cubes.
seed: 1

models:
  net:
    net: {layers: [512, 256, 128], batch: 16384, learning_rate: 0.03, cool_down: 0.8}
    walks: {samples: 100_000_000, depth: 1..20, metric: htm, symmetries: 8, lookahead: 0.7, policy: 0.3}

suites:
  random: {random: 100}

solvers:
  narrow: {beam: {model: net, end_table: 6, width: 1_000}}
  wide:   {beam: {model: net, end_table: 6, width: 10_000}}

report:
  title: The ready network for face turns
  metric: htm
