name: frontier
description: >-
  How short a solution does each solver find in a given time? All meet the same uniformly random
  cubes and count quarter turns. The learned solvers end their search in a table of the states
  within 7 moves of solved.
seed: 42

datasets:
  walks: {samples: 1_000_000, depth: 1..22}

models:
  manhattan: {dataset: walks, encoder: manhattan, forest: {use: ../configs/search-forest.yaml}}
  pairs:     {dataset: walks, encoder: pairs,     forest: {use: ../configs/search-forest.yaml}}

suites:
  random: {random: 60}

solvers:
  net:              {net: {metric: qtm}}
  forest:           {forest: {metric: qtm}}
  pairs-forest:     {beam: {model: pairs, end_table: 7}}
  # It needs most of a second to solve a cube at all, so it has one budget of its own.
  manhattan-forest: {beam: {model: manhattan, end_table: 7, width: 10_000, time: 2s}}
  two-phase:        {two-phase: {metric: qtm}}
  thistlethwaite:   {thistlethwaite: {metric: qtm}}

sweep:
  solvers.*.net.time, solvers.*.forest.time, solvers.*.two-phase.time, solvers.pairs-forest.beam.time:
    [3ms, 10ms, 30ms, 100ms, 300ms, 1s]

report:
  title: Solution length against time
  metric: qtm
