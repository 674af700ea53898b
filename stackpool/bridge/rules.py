"""The game's fixed names and numbers, and settings for the rules that sources disagree on.

Every number here is a rule of the game, and none is tuned. docs/bridge-rules.md explains them.
"""

from typing import Annotated

from pydantic import Field

from stackpool.bridge.reading import FileTable, Flag, by, read_keys, read_number, within
from stackpool.solver.errors import InputError

ATTRIBUTES = ("control", "daring", "fitness", "insight", "presence", "reason")
DISCIPLINES = ("command", "conn", "engineering", "medicine", "science", "security")
SYSTEMS = ("communications", "computers", "engines", "sensors", "structure", "weapons")
RANGES = ("close", "medium", "long", "extreme")
STATIONS = (
    "command",
    "helm",
    "navigator",
    "tactical",
    "sensors",
    "systems",
    "communications",
    "security",
    "medical",  # It has no Tasks of its own.
    "transporter-room",
)

FREE_DICE = 2  # The leader of a roll has this many d20s without buying any.
MOST_DICE = 5
MOST_TASKS = 2  # This is for one officer in one Round.
MOST_DETERMINATION = 3
MOST_EXTRA_POWER = 2  # This is for one shot of an energy weapon.
FULL_POOL = 6  # The crew can keep this much Momentum.
SWIFT_PRICE = 2  # This is the Momentum for a Swift Task.
INITIATIVE_PRICE = 2  # This is the Momentum to keep the initiative.
COMPLICATION_THREAT = 2  # A complication can be traded for this much Threat.
THREAT_A_PLAYER = 2  # The Gamemaster starts with this much for each player.

# A ship is lost when one of these is Destroyed.
VITAL_SYSTEMS = ("engines", "structure", "weapons")
# Whose Turn is next. The crew may pay to go from "enemy" to "kept", which is a Turn of its own. At
# "enemy-after-kept" it may not pay again.
INITIATIVES = ("crew", "enemy", "kept", "enemy-after-kept")
CREW_QUALITIES = {"basic": "8+1", "proficient": "9+2", "talented": "10+3", "exceptional": "11+4"}


_Digit = Annotated[int, within(0, 9)]
BySystem = by(read_keys, "system", SYSTEMS)


def _read_locations(value: object, field: str) -> tuple[str, ...]:
    """From the number of faces for each system to the system for each face of a d20."""
    faces = tuple(
        system
        for system, count in read_keys(value, field, "system", SYSTEMS).items()
        for _ in range(read_number(count, f"{field}.{system}", 0, 20))
    )
    if len(faces) != 20:
        raise InputError("bad-number", field, f"{field} must add up to 20, not {len(faces)}.")
    return faces


_USUAL_LOCATIONS = _read_locations(
    {"communications": 1, "computers": 1, "engines": 4, "sensors": 3, "structure": 8, "weapons": 3},
    "",
)


class Rules(FileTable):
    """The unconfirmed rules. docs/bridge-rules.md says what each one changes."""

    kind_of_key = "setting"

    max_complication_range: Annotated[int, within(1, 19)] = 5
    scoring_face_complicates: Flag = True
    determination_raises_price: Flag = False
    difficulty_floor: _Digit = 0
    cost_complications: _Digit = 1
    spend_at_cost: Flag = False
    defender_sets_difficulty: Flag = False
    acting_side_wins_ties: Flag = True
    power_spent_on_failure: Flag = True
    spends_after_dice: Flag = True
    halving_counts_extras: Flag = True
    halve_before_resistance: Flag = True
    piercing_covers_every_hit: Flag = True
    spread_before_devastating: Flag = True
    repair_modifier: Annotated[dict[str, Annotated[int, within(-4, 9)]], BySystem] = Field({})
    advantage_reduction: _Digit = 1
    swift_from_pool: Flag = True
    ramming_rolls_dice: Flag = True
    shields_capped: Flag = True
    jamming_lasts_scene: Flag = True
    scan_adds_dice: Flag = False
    scan_any_target: Flag = False
    communications_repairs: Flag = False
    hit_locations: Annotated[tuple[str, ...], by(_read_locations)] = _USUAL_LOCATIONS

    def prices(self, determination: bool) -> list[int]:
        """The total price of no bought die, of one, and so on up to the cap."""
        first = 2 if determination and self.determination_raises_price else 1
        room = MOST_DICE - FREE_DICE - determination
        return [sum(range(first, first + bought)) for bought in range(room + 1)]


USUAL_RULES = Rules.model_construct()
