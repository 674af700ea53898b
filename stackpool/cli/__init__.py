"""The command line: the commands, the companion for a game, and the starship fight at a prompt."""
