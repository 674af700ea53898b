"""Designing a deck: the search, and then a separate evaluation that confirms what it found.

The search tries thousands of decks, so the one that it likes best has probably been measured with
some luck. Its figures are therefore never reported. The chosen deck is measured once more, on other
deals, and the verdict rests on that alone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack, get_args

from stackpool.experiments.designer.changes import Changes, Only
from stackpool.experiments.designer.known_odds import KnownOdds
from stackpool.experiments.designer.search import Annealing
from stackpool.experiments.designer.wishes import (
    Step,
    Verdict,
    Want,
    Wish,
    judge,
    parse_wishes,
    targets_of,
)
from stackpool.experiments.play_styles import OPTIMAL, PlayStyle, parse_style
from stackpool.solver import progress
from stackpool.solver.cards import spell
from stackpool.solver.chance import Chance
from stackpool.solver.deck import STANDARD, Deck
from stackpool.solver.deck_file import deck_file_text
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.deck_words import differences
from stackpool.solver.errors import InputError, unknown_name, whole_number
from stackpool.solver.methods import Effort
from stackpool.solver.reach import why_impossible
from stackpool.solver.rules import Rules, rules_field
from stackpool.solver.targets import Target
from stackpool.solver.wording import counted
from stackpool.strategies.advisor.answers import SCHEMA
from stackpool.strategies.variants import estimate_note

MOST_CHANGES = 52  # A limit on input: as many changes as a standard deck has cards.


class Budget(NamedTuple):
    """What one design may spend."""

    work: float  # For the search, in the units of known_odds.py: about a microsecond each.
    games: int  # For each remeasurement of a deck, and to confirm a named strategy's chance.


# These are judgements of how long a GM will wait. docs/benchmarks.md has real times.
BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(1e7, 25_000),
    "normal": Budget(1e8, 100_000),
    "deep": Budget(3e8, 400_000),
}


@dataclass(frozen=True)
class Request:
    """What a GM asks for: a deck within `most` changes of `base` that meets the wishes.

    `style` is the player whose chances count. Unless `allow_impossible` is set, no target may
    become impossible that has not been asked to. A request that makes no sense raises InputError.
    """

    wishes: Sequence[Wish]
    most: int = 10
    base: Deck = STANDARD
    style: PlayStyle = OPTIMAL
    only: Only | None = None
    allow_impossible: bool = False
    seed: int = 1
    keep_size: bool = False

    def __post_init__(self) -> None:
        if self.only not in (None, *get_args(Only)):
            raise unknown_name("only", "kind of change", self.only, get_args(Only))
        if self.only and self.keep_size:
            message = (
                f"To keep its size, a deck needs cards both pulled and added, not only {self.only}."
            )
            raise InputError("contradictory-wishes", "only", message)
        self.base.check_identified("a design")
        whole_number(self.seed, "seed")
        if whole_number(self.most, "changes") > MOST_CHANGES:
            message = f"changes can be at most {MOST_CHANGES}. For more, start from another --deck."
            raise InputError("bad-number", "changes", message)

    @property
    def protected(self) -> list[Target]:
        """The targets that the base deck can make, and that must stay possible."""
        banned = {wish.target for wish in self.wishes if isinstance(wish, Want) and not wish.most}
        candidates = () if self.allow_impossible else Target
        return [t for t in candidates if t not in banned and not why_impossible(self.base, t)]


@dataclass(frozen=True)
class Design:
    """The deck that was found, with its confirmed chances and the verdict on each wish."""

    request: Request
    deck: Deck
    chances: Mapping[Target, Chance]  # These come from the confirmation, never from the search.
    tried: int  # The number of decks that the search tried.

    @property
    def changes(self) -> int:
        return len(Changes(self.request.base).made(self.deck))

    @property
    def verdicts(self) -> dict[Wish, tuple[Verdict, float]]:
        """For each wish, its verdict and the chance by which the best estimates miss it."""
        return {wish: judge(wish, self.chances) for wish in self.request.wishes}

    @property
    def verdict(self) -> Verdict:
        """The worst of the wishes' verdicts."""
        found = {verdict for verdict, _ in self.verdicts.values()}
        return "missed" if "missed" in found else "likely" if "likely" in found else "met"

    @property
    def headline(self) -> str:
        made = counted(self.changes, "change")
        if self.verdict == "missed":
            nearest = f"has {made}" if self.changes else "is the deck as it is"
            limit = counted(self.request.most, "change")
            return f"Found no deck within {limit} that fits. The nearest {nearest}."
        fits = f"This deck fits, with {made}" if self.changes else "The deck fits as it is"
        return fits + ("." if self.verdict == "met" else ", going by the best estimates.")

    @property
    def play(self) -> str:
        return f"{self.strategy} play" + ("" if self.told else " by a player who is not told")

    def file_text(self) -> str:
        """Return the text of a deck file, headed by comments that say what it was made for."""
        notes = [
            f"Designed for {self.play}. {self.headline}",
            *(f"{wish}: {verdict}" for wish, (verdict, _) in self.verdicts.items()),
        ]
        return "".join(f"# {note}\n" for note in notes) + deck_file_text(self.deck)

    def __getattr__(self, name: str) -> Any:
        """Each field of the JSON is an attribute too."""
        if name in (
            "fits",
            "seed",
            "remove",
            "add",
            "jokers",
            "ace_low",
            "decks_tried",
            "wishes",
            "odds",
        ):
            return self.to_dict()[name]
        raise AttributeError(name)

    @property
    def strategy(self) -> str:
        return self.request.style.name

    @property
    def told(self) -> bool:
        return self.request.style.told

    @property
    def rules(self) -> Rules:
        return self.deck.rules

    @property
    def assumption(self) -> str | None:
        """Under house rules, the sentence that names the player whom any estimates rest on."""
        estimated = any(chance.basis == "estimated" for chance in self.chances.values())
        return estimate_note(self.deck) if estimated and not self.request.style.strategy else None

    def to_dict(self) -> dict[str, Any]:
        add, remove = differences(self.deck, self.request.base)
        return {
            "schema": SCHEMA,
            "fits": self.verdict != "missed",
            "verdict": self.verdict,
            "strategy": self.strategy,
            "told": self.told,
            "seed": self.request.seed,
            "changes": self.changes,
            "remove": remove.split(),
            "add": add.split(),
            "deck": spell(self.deck.cards),
            "jokers": self.deck.jokers,
            "ace_low": self.deck.ace_low,
            **rules_field(self.rules.changes),
            **({"assumption": self.assumption} if self.assumption else {}),
            "decks_tried": self.tried,
            "wishes": [
                {**_limits(wish), "verdict": verdict, "miss": miss}
                for wish, (verdict, miss) in self.verdicts.items()
            ],
            "odds": [
                {"target": str(target), "difficulty": int(target), **chance.to_dict()}
                for target, chance in self.chances.items()
            ],
        }


def _limits(wish: Wish) -> dict[str, object]:
    """Return a wish as the fields of its JSON."""
    if isinstance(wish, Step):
        return {"target": str(wish.harder), "below": str(wish.easier), "by": wish.drop}
    return {"target": str(wish.target), "least": wish.least, "most": wish.most}


def find(request: Request, budget: Budget) -> tuple[Deck, int]:
    """Return the best deck that the search finds, and how many decks it tried."""
    odds = KnownOdds(request.style, request.style.games(budget.games), request.seed)
    changes = Changes(request.base, request.only, request.keep_size)
    search = Annealing(request.wishes, changes, request.most, request.protected, odds)
    return search.run(budget.work, request.seed), search.tried


def design(request: Request, budget: Budget = BUDGETS["normal"]) -> Design:
    """Find a deck and confirm it. The search never sees the confirming deals or their result."""
    deck, tried = find(request, budget)
    style, chances = request.style, {}
    # Side effects on the other targets matter too, but a strategy may not know how to play them.
    targets = targets_of(request.wishes) if style.strategy else list(Target)
    with progress.working("Confirming the odds", len(targets)) as advance:
        for target in targets:
            chances[target] = style.opening(deck, target, budget.games)
            advance(1)
    return Design(request, deck, chances, tried)


def design_deck(
    want: str | Sequence[str] = (),
    *,
    within: str | float = 1,
    harder_by: str | float | None = None,
    over: str | None = None,
    changes: int = 10,
    only: Only | None = None,
    keep_size: bool = False,
    allow_impossible: bool = False,
    strategy: str = "optimal",
    told: bool = True,
    effort: Effort = "normal",
    seed: int = 1,
    **deck_options: Unpack[DeckOptions],
) -> Design:
    """Find the fewest changes to a deck that give the odds wanted, such as "quads=80%"."""
    wishes = parse_wishes([want] if isinstance(want, str) else want, within, harder_by, over)
    base, style = make_deck(**deck_options), parse_style(strategy)
    if effort not in BUDGETS:
        raise unknown_name("effort", "effort", effort, BUDGETS)
    style = style if told else style.untold(base)
    request = Request(wishes, changes, base, style, only, allow_impossible, seed, keep_size)
    return design(request, BUDGETS[effort])
