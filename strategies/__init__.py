"""Deciding what to do: the ways to play, the simulator that plays them, and the advisor.

Start with simulator.py, which says what a strategy and a player are. docs/glossary.md has the other
terms.

- careless.py, instinct.py, closest.py, counting.py and misinformed.py model habits that people
  might have. sheet/ plays the cheat sheet's rules, learned/ plays by neural networks, and
  optimal.py plays the best swap. plain.py adapts a researcher's own Python function.
- methods.py lists the ways to value a position. The exact ones are in solver/, and estimates/
  answers where they cannot.
- regret.py measures what a player's swaps give up against the best ones.
- advisor/ turns values into hints, odds and reviews.
"""
