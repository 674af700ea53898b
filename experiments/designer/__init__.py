"""The deck designer: from the odds that a GM wants to the cards that give them.

It searches among changed decks, and then confirms the best on deals that the search never saw.
docs/design.md is the GM's guide. Read the modules in this order:

- wishes.py reads what the GM asks for, and judges whether some chances meet it.
- changes.py makes the decks to try.
- shapes.py says which decks have the same odds, so that they are measured only once.
- known_odds.py measures decks, roughly at first, and keeps the measurements.
- search.py decides which deck to try next, and how well to measure it.
- design.py runs the search, confirms its deck, and holds the result.
"""
