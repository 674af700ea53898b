"""Making cheat sheets: the search for rules, their measurement, and worked examples."""
