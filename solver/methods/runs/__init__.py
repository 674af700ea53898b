"""Runs: exact values for the straight flush, by a search from the position at hand.

Only some cards can still be part of a straight flush. They lie in *runs* of consecutive cards of
one suit, and every other card is junk. A position's value depends only on its runs and on how many
cards and Pools are left. So very many positions are the same, and from about the fourth Pool of the
standard deck, few enough remain to search them all.

- positions.py defines runs, and turns cards into a position and a position into a key.
- kernels.py is the search.
- values.py offers the search as a method, and says which positions it can answer.

The tablebase (../tablebase/) and the fitted values (strategies/fitted.py) use the same positions.
"""
