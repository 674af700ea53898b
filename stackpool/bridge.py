"""The 2d20 starship Tasks: exact odds for every bridge action, and the best plan for a Round.

A scenario is the path of a TOML file, a mapping with the same tables, or what `load` returns.
Further keywords change it for the call: `power=2`, `range="long"`, `goal="breaches"`.
"""

from stackpool.app.bridge.sheets import Sheets, sheet
from stackpool.solver.bridge.catalogue import ENTRIES, Entry
from stackpool.solver.bridge.dice import Pair, RollOdds
from stackpool.solver.bridge.hits import HitOdds
from stackpool.solver.bridge.odds import Odds
from stackpool.solver.bridge.plan import Plan
from stackpool.solver.bridge.play import Play
from stackpool.solver.bridge.questions import entry, hit, load, odds, plan, roll
from stackpool.solver.bridge.scenario import Scenario
from stackpool.solver.bridge.search import Choice, Habit

__all__ = [
    "ENTRIES",
    "Choice",
    "Entry",
    "Habit",
    "HitOdds",
    "Odds",
    "Pair",
    "Plan",
    "Play",
    "RollOdds",
    "Scenario",
    "Sheets",
    "entry",
    "hit",
    "load",
    "odds",
    "plan",
    "roll",
    "sheet",
]
