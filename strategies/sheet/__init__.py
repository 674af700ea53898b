"""The cheat sheet's rules: what they say, how they play, and those of the standard deck."""
