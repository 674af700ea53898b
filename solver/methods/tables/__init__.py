"""Tables: exact values for the targets that cannot tell most cards apart.

A full house sees only ranks, and a royal flush only how much of each suit's royal is left. So the
cards fall into a few *groups*, and a position is just the number of cards held and unseen in each.
Positions that differ only by exchanging alike groups are the same. That leaves few enough to solve
them all, and a *table* is the memo that holds their values.

- grouping.py sorts the cards into groups, and sizes.py counts the positions that this leaves.
- kernels.py solves positions, and lookup.py reads their values.
- store.py keeps tables in memory and on disk.
- table.py puts those together as a method.
"""
