"""A game master's event: reading it, planning it, and writing its report and handouts.

An *event* is a cast of characters, each with skills, a deck and a purse of crystals, and a list of
Tasks, some of which come after others. The modules are in the order of the work:

- `reading` turns the GM's files into the `Event` of `model`, with its `house_rules`.
- `chances` and `attempts` give the chance of one try, for each character at each Task.
- `purse`, `sharing` and `weekends` hold the mathematics, and know nothing about cards.
- `plan` gives each open Task to one character. `problems` and `cures` judge that plan.
- `chains` gives the figures that look at one Task or one chain of Tasks by itself.
- `analysis` gathers all of those. `tables`, `picture`, `handouts` and `folder` show them.
"""
