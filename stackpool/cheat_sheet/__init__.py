"""The cheat sheet as people read it: on paper, on a page and in a terminal."""
