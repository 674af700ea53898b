"""Deciding what to do: the ways to play, the simulator that plays them, and the advisor.

Start with simulator.py, which says what a strategy and a player are. docs/glossary.md has the other
terms.

- habit.py says what a habit is: a model of how people might play. skills.py has the main one, which
  judges moves as closest.py or counting.py does. commit.py, instinct.py, careless.py and
  misinformed.py have the others.
- sheet/ plays the cheat sheet's rules, learned/ plays by neural networks, and optimal.py plays the
  best swap. plain.py adapts a researcher's own Python function.
- methods.py lists the ways to value a position. The exact ones are in solver/, and estimates/
  answers where they cannot.
- regret.py measures what a player's swaps give up against the best ones.
- variants.py says which player the estimates rest on under house rules.
- inference/ fits the habits to a real player's games.
- advisor/ turns values into hints, odds and reviews.
"""
