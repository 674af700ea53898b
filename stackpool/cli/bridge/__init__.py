"""The starship Tasks as people read them: in a terminal, and on station sheets."""
