"""The 2d20 starship Tasks: exact odds for every bridge action, the plan for a Round, and fights.

Each call takes a scenario: the path of a crew file, a mapping with the same tables, or what `load`
returns. Further keywords change it for the call: `power=2`, `range="long"`, `goal="breaches"`.

Words with a capital, such as Task, Turn and Momentum, are the game's own, and docs/bridge-rules.md
explains them. To read the code, go in this order:

- The game: catalogue, dice, damage, breaches, scene, tasks, effects.
- The crew file: reading, rules, scenario, changes.
- One Round, solved exactly: turns, moves, relevance, enemy, planner, size, steps, plan.
- At the table: instructions, play, rulings, typed, working, lookahead, fight.
- What users call: questions, odds, sheets.
"""

from stackpool.bridge.catalogue import ENTRIES, Entry
from stackpool.bridge.damage import HitOdds
from stackpool.bridge.dice import Pair, RollOdds
from stackpool.bridge.fight import Fight, FightOdds
from stackpool.bridge.moves import Choice
from stackpool.bridge.odds import Odds
from stackpool.bridge.plan import Plan
from stackpool.bridge.planner import Habit
from stackpool.bridge.play import Play
from stackpool.bridge.questions import entry, fight, hit, load, odds, plan, roll
from stackpool.bridge.scenario import Scenario
from stackpool.bridge.sheets import Sheets, sheet

__all__ = [
    "ENTRIES",
    "Choice",
    "Entry",
    "Fight",
    "FightOdds",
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
    "fight",
    "hit",
    "load",
    "odds",
    "plan",
    "roll",
    "sheet",
]
