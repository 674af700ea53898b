"""The 36 things that an officer on the bridge can do, as data.

Each is called an entry, and not a Task, because some have no roll and some are only ways to take
another. An entry holds what is the same for every crew. tasks.py applies one to an officer and a
situation, and effects.py says what a pass does.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Offer(NamedTuple):
    """A Momentum spend. Each purchase adds `step` to the entry's `amount`."""

    price: int
    text: str
    step: int = 0
    repeats: bool = True

    def __str__(self) -> str:
        return f"{self.price} Momentum: {self.text}{' (repeatable)' if self.repeats else ''}"


@dataclass(frozen=True, eq=False)
class Entry:
    """One bridge action.

    `leader` names the ratings of the officer who rolls: an attribute, or several to take the best
    of, and then a discipline. `ship` names the system and department of the ship's die.
    `difficulty` is the base, or None if there is no roll, and `varies` says in words what changes
    it. `needs` is the precondition in words, and `inputs` are the keys of [tasks.ENTRY] that are
    special to this entry.

    A pass adds `amount` to what `raises` names: Power, Shields, or the lasting effect that bears
    the entry's id. Effects do not add up, so the larger of old and new stays.
    """

    id: str
    station: str
    effect: str
    leader: tuple[str, ...] = ()
    ship: tuple[str, ...] = ()
    difficulty: int | None = None
    varies: str = ""
    power: int = 0
    needs: str = ""
    offers: tuple[Offer, ...] = ()
    inputs: tuple[str, ...] = ()
    raises: Literal["effect", "power", "shields", "nothing"] = "effect"
    amount: int = 1
    reach: int | None = None  # This is the longest range, in steps from Close.
    moves: int = 0  # This is how many zones it flies.
    attack: bool = False
    at_cost: bool = False  # A failed roll may Succeed at Cost.
    carries: bool = False  # It is a way to take another entry, as Direct is.

    @property
    def name(self) -> str:
        return self.id.replace("-", " ").title().replace(" To ", " to ").replace(" For ", " for ")

    @property
    def rolled(self) -> bool:
        return self.difficulty is not None

    @property
    def accepted_inputs(self) -> tuple[str, ...]:
        """Every key that a crew file may give under [tasks.ENTRY] for this entry."""
        common = ("difficulty", "modifier", "complication_range", "advantages", "avoids_hazard")
        pairs = ("attribute", "discipline", "system", "department")
        keys = common + pairs + self.inputs if self.rolled else self.inputs
        return (*keys, "possible") if self.needs else keys

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "station": self.station,
            "attributes": list(self.leader[:-1]),
            "discipline": self.leader[-1] if self.leader else None,
            "ship": list(self.ship),
            "difficulty": self.difficulty,
            "varies": self.varies,
            "power": self.power,
            "needs": self.needs,
            "effect": self.effect,
            "spends": [
                {"price": offer.price, "text": offer.text, "repeats": offer.repeats}
                for offer in self.offers
            ],
            "inputs": list(self.accepted_inputs),
        }


_ATTACK_OFFERS = (
    Offer(1, "+1 damage"),
    Offer(1, "Penetration, −2 Resistance"),
    Offer(1, "reroll any Challenge Dice", repeats=False),
    Offer(1, "drain 1 Power"),
    Offer(2, "Devastating Attack, another hit at half damage", repeats=False),
)
_QUESTION = (Offer(1, "ask a question"),)
_FLYING: dict[str, Any] = {
    "leader": ("control", "conn"),
    "ship": ("engines", "conn"),
    "difficulty": 0,
    "varies": "+1 for each complication in play",
    "raises": "nothing",
}
_HAILING: dict[str, Any] = {
    "leader": ("control", "engineering"),
    "ship": ("communications", "engineering"),
    "difficulty": 0,
    "varies": "plus interference, encryption and jamming",
    "inputs": ("interference", "encryption", "jamming"),
}

_ENTRIES = (
    Entry(
        "assist",
        "any",
        "Roll one d20 of your own beside an ally's next roll. It counts if the ally scores.",
        needs="an ally in contact",
        carries=True,
    ),
    Entry(
        "create-advantage",
        "any",
        "Gain one Advantage, which makes a named Task easier.",
        difficulty=2,
    ),
    Entry(
        "determination-task",
        "any",
        "Take a second Task at its usual Difficulty, even if the first one failed.",
        needs="1 Determination, on your own Turn",
        carries=True,
    ),
    Entry(
        "granted-task",
        "any",
        "A subordinate takes an extra Task now, with your assist, and keeps their own Turn.",
        needs="an ability that grants it, such as Direct",
        carries=True,
    ),
    Entry(
        "swift-task",
        "any",
        "Take a second Task at +1 Difficulty.",
        needs="a Task of your own that has just passed",
        offers=(Offer(2, "the second Task", repeats=False),),
        carries=True,
    ),
    Entry(
        "override",
        "any",
        "Take another station's Task at +1 Difficulty.",
        needs="a Task that is not a command one",
        carries=True,
    ),
    Entry("pass", "any", "Take no Task. With no Minor Action either, your Turn is still to come."),
    Entry(
        "ready",
        "any",
        "Hold a Task until its trigger, then interrupt play with it. It lapses at your next Turn.",
        needs="the Task and its trigger, both named now",
        carries=True,
    ),
    Entry(
        "attack-pattern",
        "helm",
        "Until the helm's next Turn your attacks are 1 easier. One already at Difficulty 1 or"
        " less earns 1 bonus Momentum instead.",
        leader=("daring", "conn"),
        ship=("weapons", "conn"),
        difficulty=2,
        power=1,
    ),
    Entry(
        "evasive-action",
        "helm",
        "Until the helm's next Turn every attack on the ship, or by it, is 1 harder.",
        leader=("daring", "conn"),
        ship=("structure", "conn"),
        difficulty=1,
        power=1,
    ),
    Entry("impulse", "helm", "Fly up to 2 zones.", power=1, moves=2, **_FLYING),
    Entry("maneuver", "helm", "Fly up to 1 zone.", moves=1, **_FLYING),
    Entry(
        "ramming-speed",
        "helm",
        "Close and collide. The target takes your Scale + 2 in Challenge Dice and you take its"
        " Scale, both with Spread, Vicious 1 and Devastating.",
        leader=("daring", "conn"),
        ship=("engines", "conn"),
        difficulty=2,
        varies="+1 for each range step beyond Close",
        power=1,
        needs="a target at Long range or nearer",
        offers=_ATTACK_OFFERS,
        raises="nothing",
        reach=2,
        attack=True,
    ),
    Entry("warp", "helm", "Fly 2 zones or more, for 1 Power each.", power=2, moves=2, **_FLYING),
    Entry(
        "chart-hazard",
        "navigator",
        "Every roll to avoid that hazard is 2 easier.",
        leader=("reason", "conn"),
        ship=("sensors", "conn"),
        difficulty=3,
        needs="a hazard nearby",
        offers=(Offer(2, "chart another hazard", step=1),),
    ),
    Entry(
        "plot-course",
        "navigator",
        "The helm officer's next Task is 1 easier.",
        leader=("reason", "conn"),
        ship=("computers", "conn"),
        difficulty=3,
        offers=(Offer(2, "1 easier again", step=1),),
    ),
    Entry(
        "damage-control",
        "systems",
        "One system's penalties end. Its Breaches remain.",
        leader=("presence", "engineering"),
        difficulty=3,
        varies="more if the system or the Structure is Disabled; +1 after a Devastating hit",
        needs="a Damaged or Disabled system",
        raises="nothing",
    ),
    Entry(
        "power-management",
        "systems",
        "Gain 1 Power, even above the maximum. It may Succeed at Cost. A complication leaves some"
        " system short of power.",
        leader=("daring", "control", "engineering"),
        difficulty=2,
        offers=(Offer(1, "+1 Power", step=1),),
        raises="power",
        at_cost=True,
    ),
    Entry(
        "regenerate-shields",
        "systems",
        "Restore 2 Shields.",
        leader=("control", "engineering"),
        ship=("structure", "engineering"),
        difficulty=1,
        varies="+1 with Shields at 0",
        power=1,
        offers=(Offer(1, "+2 Shields", step=2),),
        raises="shields",
        amount=2,
    ),
    Entry(
        "transporters",
        "systems",
        "Beam one object, or one group of people or small things.",
        leader=("control", "engineering"),
        ship=("sensors", "engineering"),
        difficulty=2,
        varies="+1 for each end off a pad, plus interference, −1 from a transporter room",
        power=1,
        needs="both ends Close or aboard, with Shields at 0",
        inputs=("origin_pad", "destination_pad", "aboard", "interference"),
        reach=0,
    ),
    Entry(
        "damage-report",
        "communications",
        "One repair is 1 easier.",
        leader=("insight", "command"),
        ship=("communications", "engineering"),
        difficulty=1,
        offers=(Offer(1, "cover another repair"), Offer(2, "one repair is 1 easier again")),
        raises="nothing",
    ),
    Entry(
        "hail",
        "communications",
        "Open a channel and send a message. Nobody has to answer.",
        needs="someone able to receive it",
        **_HAILING,
    ),
    Entry(
        "intercept",
        "communications",
        "Read a vessel's message.",
        leader=("insight", "engineering"),
        ship=("communications", "security"),
        difficulty=2,
        varies="set by the Gamemaster; with current codes, roll Control instead at −1",
        needs="a vessel at Long range or nearer",
        inputs=("codes",),
        reach=2,
    ),
    Entry(
        "respond-to-hail",
        "communications",
        "Open picture, sound and data both ways. A complication may cut some of them.",
        needs="a hail to answer",
        **_HAILING,
    ),
    Entry(
        "signals-jamming",
        "communications",
        "The target's hails and replies are harder by the strength of the jamming.",
        leader=("control", "engineering"),
        ship=("communications", "security"),
        difficulty=1,
        varies="the strength that you choose, 1 to 3",
        power=1,
        needs="a target at Medium range or nearer",
        inputs=("strength",),
        reach=1,
    ),
    Entry(
        "deploy-security",
        "security",
        "Security teams contain the intruders.",
        leader=("presence", "security"),
        difficulty=1,
        varies="opposed by the intruders",
        needs="a place aboard",
        inputs=("intruders", "intruder_dice", "intruder_difficulty"),
    ),
    Entry(
        "containment-fields",
        "security",
        "Force fields hold the intruders until they pass a Difficulty 1 Task.",
        leader=("reason", "security"),
        ship=("structure", "security"),
        difficulty=2,
        varies="set by the Gamemaster",
        needs="a section aboard",
        offers=(Offer(1, "escape is 1 harder", step=1),),
    ),
    Entry(
        "internal-sensors",
        "security",
        "Learn whether anyone is in the areas that you choose.",
        leader=("reason", "security"),
        ship=("sensors", "security"),
        difficulty=1,
        offers=_QUESTION,
    ),
    Entry(
        "direct",
        "command",
        "Another officer takes a Task of your choice now, and you assist with Command. It counts"
        " as a Task for you both.",
        needs="another officer on the bridge; once a scene for each commander",
        inputs=("attribute",),
        carries=True,
    ),
    Entry(
        "rally",
        "command",
        "Every success is Momentum.",
        leader=("presence", "command"),
        difficulty=0,
        raises="nothing",
    ),
    Entry(
        "fire-weapon",
        "tactical",
        "Roll the weapon's Challenge Dice. An energy weapon takes up to 2 extra Power, for a die"
        " each. A torpedo adds 1 Threat, or 3 for a salvo with one more die and Spread.",
        leader=("control", "security"),
        ship=("weapons", "security"),
        difficulty=2,
        varies="+1 for a torpedo, +1 for each step off best range, +1 to choose the system hit",
        power=1,
        needs="a working weapon and a target",
        offers=_ATTACK_OFFERS,
        inputs=("choose_system",),
        raises="nothing",
        attack=True,
    ),
    Entry(
        "modulate-shields",
        "tactical",
        "Gain 1 Resistance until a hit gets through it.",
        leader=("control", "security"),
        ship=("structure", "engineering"),
        difficulty=2,
        power=1,
        needs="Shields above 0",
        offers=(Offer(1, "+1 Resistance", step=1),),
    ),
    Entry(
        "tractor-beam",
        "tactical",
        "The target is held until it passes a Task as hard as the beam is strong.",
        leader=("control", "security"),
        ship=("structure", "security"),
        difficulty=2,
        needs="a target at Close range",
        inputs=("strength",),
        reach=0,
    ),
    Entry(
        "launch-probe",
        "sensors",
        "Sweeps near the probe are 2 easier, scans measure their range from it, and it sets off"
        " proximity hazards in the ship's place. It has Resistance 1, and any net damage ends it.",
        inputs=("probe_range",),
    ),
    Entry(
        "scan-for-weakness",
        "sensors",
        "Your next attack has Piercing 2, and +1 damage for each d20 bought for it. It lapses when"
        " the sensor operator's next Turn ends.",
        leader=("control", "science"),
        ship=("sensors", "security"),
        difficulty=1,
        varies="+1 for each range step beyond Close",
        needs="a target that the sensors can find",
        inputs=("other_target",),
    ),
    Entry(
        "sensor-sweep",
        "sensors",
        "Learn about what is outside the ship.",
        leader=("reason", "science"),
        ship=("sensors", "science"),
        difficulty=0,
        varies="plus interference",
        offers=_QUESTION,
        inputs=("interference",),
    ),
)

ENTRIES = {entry.id: entry for entry in _ENTRIES}

# Their base Difficulty in the table above only stands in until the Gamemaster names one.
GAMEMASTER_SETS = ("intercept", "containment-fields")

# This is the Task of a ship that is held in a Tractor Beam, and is as hard as the beam is strong.
# It is not among the 36. The rules name no ratings for it, so it borrows those of flying.
BREAK_FREE = Entry(
    "break-free",
    "helm",
    "The Tractor Beam no longer holds the ship.",
    leader=("control", "conn"),
    ship=("engines", "conn"),
    difficulty=0,
    needs="a Tractor Beam that holds the ship",
    raises="nothing",
)
