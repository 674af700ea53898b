"""The game's fixed terms, and the settings for the rules that sources disagree on."""

from dataclasses import dataclass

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
    "transporter-room",
)

FREE_DICE = 2
MOST_DICE = 5
MOST_TASKS = 2
MOST_DETERMINATION = 3
MOST_EXTRA_POWER = 2
FULL_POOL = 6
SWIFT_PRICE = 2


@dataclass(frozen=True)
class Rules:
    """The unconfirmed rules. docs/bridge-rules.md says what each one changes."""

    max_complication_range: int = 5
    scoring_face_complicates: bool = True
    determination_raises_price: bool = False
    difficulty_floor: int = 0
    cost_complications: int = 1
    spend_at_cost: bool = False
    defender_sets_difficulty: bool = False
    acting_side_wins_ties: bool = True
    power_spent_on_failure: bool = True
    spends_after_dice: bool = True
    halving_counts_extras: bool = True
    halve_before_resistance: bool = True
    piercing_covers_every_hit: bool = True
    spread_before_devastating: bool = True
    repair_modifier: tuple[tuple[str, int], ...] = ()
    advantage_reduction: int = 1
    swift_from_pool: bool = True
    ramming_rolls_dice: bool = True
    shields_capped: bool = True
    jamming_lasts_scene: bool = True
    scan_adds_dice: bool = False
    scan_any_target: bool = False

    def prices(self, determination: bool) -> list[int]:
        """The total price of no bought die, of one, and so on up to the cap."""
        first = 2 if determination and self.determination_raises_price else 1
        room = MOST_DICE - FREE_DICE - determination
        return [sum(range(first, first + bought)) for bought in range(room + 1)]
