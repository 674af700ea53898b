"""The deck designer: from the odds that a GM wants to the cards that give them."""
