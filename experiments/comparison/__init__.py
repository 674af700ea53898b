"""Comparing strategies: playing and grading their games, and reporting how they did.

This is the work behind kinds/strategies.py. The *grid* is every combination of deck, target and
strategy, and each is a *cell*. To *grade* a decision is to find its *regret*: what it gives up
against the best swap, in chance and in Pools. A decision is *solved* if its regret in chance is
known, and not merely forecast. docs/experiment-output.md explains the statistics.

- grading.py plays and grades one shard of a cell's games.
- players.py does the same for real players' recorded games.
- scores.py adds a cell's shards up, and compares cells deal by deal. measures.py chooses between
  counting wins and working from regret.
- data.py makes the rows of the CSV files, page.py the report's text, and charts.py its figures.
  rule_charts.py draws the effect of each house rule that the decks vary.
"""
