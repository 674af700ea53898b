"""The 2d20 starship Tasks: exact odds of each roll, and the best plan for a Round."""
