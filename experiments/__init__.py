"""The research kit: the code that plays many games to find something out.

- runner/ runs a config into a folder of results. kinds/ has a module for each sort of question that
  a config can ask, and comparison/ does the work of the commonest, which compares strategies.
- names.py turns a strategy's name into a strategy, and own_code.py loads a researcher's own
  strategy or kind. play_styles.py gives the odds for a way of playing.
- intervals.py, effects.py, figures.py, dealing.py and sampling.py serve several kinds, with
  statistics, paired games, drawing, special deals and random positions. solved_cases.py has
  positions whose values are known.
- designer/ searches for decks, sheets/ for a cheat sheet's rules, learning/ trains the learned
  player, and straight_flush/ fits values to the tablebase.
- environment.py offers the game to outside reinforcement learning libraries.
- benchmarks/ measures speed and memory, and precompute.py remakes the shipped data.
"""
