"""Comparing strategies: playing and grading their games, and reporting how they did."""
