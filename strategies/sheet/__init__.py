"""The cheat sheet's rules: what they say, and how they play.

A *rule* is one sentence, such as "take a card of a live rank". A *list* is a few rules in order,
which together choose a swap.

- vocabulary.py holds every condition that a rule may use, with its words.
- rules.py is a list, which gives both the printed sentences and the moves.
- counts.py counts what the conditions ask about, and choosing.py picks a card by those counts.
- terms.py defines, for the reader of the sheet, the words that the rules use.
- entries.py stores a target's lists with their measured chances.

experiments/sheets/ searches for good lists, and stackpool/cheat_sheet/ prints them.
"""
