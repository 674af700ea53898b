"""What crews do by habit, for the studies of what that costs.

A habit takes the choices that are open and returns those that such a crew would consider. The
planner picks the best of them, so a habit's cost is measured with all else played well.
"""

from collections.abc import Sequence

from stackpool.bridge.moves import Choice
from stackpool.bridge.planner import Habit


def never_buy(choices: Sequence[Choice]) -> Sequence[Choice]:
    return [choice for choice in choices if not choice.bought]


def always_buy(choices: Sequence[Choice]) -> Sequence[Choice]:
    most = {c.order: c.bought for c in sorted(choices, key=lambda choice: choice.bought)}
    return [choice for choice in choices if choice.bought == most[choice.order]]


def rally_first(choices: Sequence[Choice]) -> Sequence[Choice]:
    return [c for c in choices if c.entry == "rally" and c.order.opens_turn] or choices


def fire_at_once(choices: Sequence[Choice]) -> Sequence[Choice]:
    return [choice for choice in choices if choice.serves_goal] or choices


HABITS: dict[str, Habit] = {
    "never-buy": never_buy,
    "always-buy": always_buy,
    "rally-first": rally_first,
    "fire-at-once": fire_at_once,
}
