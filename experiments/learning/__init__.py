"""Training the `learned` player's networks from simulated play alone. docs/learning.md is the
guide.

train.py is the way in, and recipe.py reads its config. training.py has the method, for which
exploring.py finds Stacks to learn from, and fitting.py fits one network to them.
"""
