"""What is made from the straight flush's tablebase: the shipped fits, and a summary of openings.

- fitting.py samples positions and remakes the shipped files.
- descent.py fits the values of strategies/run_values.py by gradient descent, and lengths.py fits
  the network of strategies/game_length.py.
- openings.py divides the opening Stacks into kinds, for the study in kinds/straight_flush.py.
"""
