"""The starship Tasks in a terminal: how answers are printed, and the prompts at the table."""
