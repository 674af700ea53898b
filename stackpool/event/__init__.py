"""A game master's event: reading it, working out its chances, and its report and handouts."""
