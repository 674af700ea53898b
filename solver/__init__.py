"""What is true of the card game: its cards, decks, hands and positions, and their exact values.

To learn it, read cards.py, targets.py and rules.py, then deck.py, position.py and game.py. batch.py
turns positions into arrays, methods/ solves them, and compiled/ has what those methods share. What
a player should do where no exact answer is in reach belongs to strategies/.
"""
