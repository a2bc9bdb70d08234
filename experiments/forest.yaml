name: forest
description: >-
  Makes the model behind `--solver forest`, and shows how its solutions shorten with the budget.
  The search ends in a table of the states within 7 quarter turns of solved.
seed: 42

datasets:
  # A walk of 24 is as good as random.
  walks: {samples: 3_000_000, depth: 1..24}

models:
  # Shallow boosted trees are scored 64 states at a time.
  odds: {dataset: walks, encoder: odds, boosted: {trees: 64, max_depth: 5}}

suites:
  random: {random: 100}

solvers:
  forest: {beam: {model: odds, end_table: 7}}

sweep:
  solvers.forest.beam.nodes: [300_000, 1_000_000, 3_000_000]

report:
  title: The ready forest
  metric: qtm
