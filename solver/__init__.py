"""What is true: cards, decks, hands, the game and its exact values."""
