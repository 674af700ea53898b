"""The advisor, which turns the values of positions into answers for people and programs.

- hints.py ranks the swaps of one position, and reasons.py says why the best is good.
- odds.py gives the chances from a fresh shuffle, for a deck or for a Task.
- answers.py holds the objects that those return.
- grading.py judges a swap that was made, and mistakes.py says what was wrong with it.
- prospects.py counts the cards that those reasons and mistakes speak of.
- review.py divides a game into luck and error, and history.py looks over many games.
"""
