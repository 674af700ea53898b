"""Which habit best explains a player's swaps. This is what `stackpool fit` runs.

A *habit* is one of the project's models of how people play, such as `closest`. Each is allowed to
*slip*: at every Pool it has some chance of swapping at random instead. docs/real-players.md
explains the method to users. It has three steps:

- `evidence` works out how likely each game's swaps are, for each habit and any rate of slips.
- `models` fits a habit's parameters by maximum likelihood, and scores it on held-out games.
- `verdict` ranks the habits, and says how much that ranking shows.
"""

from dataclasses import dataclass

from stackpool.solver import progress
from stackpool.solver.cards import Card
from stackpool.solver.recorded import Recorded, RecordedGame
from stackpool.solver.recorded.batches import decision_batches
from stackpool.strategies.advisor.answers import Answer
from stackpool.strategies.inference.evidence import weigh
from stackpool.strategies.inference.verdict import PlayerFit


@dataclass(frozen=True)
class Fit(Answer):
    """The habits that were fitted to each player of some recorded games."""

    JSON = ("schema", "players", "skipped")

    players: tuple[PlayerFit, ...]
    skipped: tuple[str, ...]  # Why each other file in a folder was left out.


def _first_cards(each: RecordedGame) -> tuple[list[Card], list[Card], int, str]:
    position = each.decisions[0].position
    return sorted(position.pool), sorted(position.stack), each.target, each.name


def fit_players(recorded: Recorded) -> Fit:
    players = []
    swaps = sum(len(each.decisions) for each in recorded.games)
    with progress.working("Fitting habits", swaps) as advance:
        for player, games in recorded.by_player.items():
            # Games are held out in the order of their first cards. That owes nothing to the player,
            # and it means that sorting a table another way cannot change a verdict.
            dealt = sorted(games, key=_first_cards)
            evidence = weigh(decision_batches(dealt), len(dealt), advance)
            rules = {rule for each in games for rule in each.game.deck.rules.words}
            players.append(PlayerFit(player, evidence, tuple(sorted(rules))))
    return Fit(tuple(players), recorded.skipped)
