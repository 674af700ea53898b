"""`stackpool fit`: which habit best explains each player's swaps, as tables or as JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stackpool.cli.options import Tablebase
from stackpool.solver.wording import counted, listed
from stackpool.terminal import AsJson, out, print_json, print_table, tell

if TYPE_CHECKING:
    from stackpool.strategies.inference.verdict import Model, PlayerFit

_KEY = (
    "Score: how well a habit predicts held-out games, in bits a swap. Chance scores 0.\n"
    "Slips: the share of swaps made at random. In brackets are 95% intervals, which assume that "
    "the player has that habit."
)


def _standing(model: "Model", player: "PlayerFit") -> str:
    if model.ruled_out:
        return "ruled out"
    # Only `memory` can be neither, when a long one would be `counting` by another name.
    return "possible" if model.strategy in player.candidates else "if long"


def _row(model: "Model", player: "PlayerFit") -> tuple[str, ...]:
    from stackpool.strategies.inference.verdict import k_text, slip_text

    values, intervals = model.parameters, model.intervals
    return (
        model.strategy,
        _standing(model, player),
        slip_text(values["slip"], *intervals["slip"]) if "slip" in values else "",
        k_text(values["k"], *intervals["k"]) if "k" in values else "",
        f"{round(model.held_out_bits, 2) + 0.0:.2f}",
    )


def _show(player: "PlayerFit") -> None:
    amount = f"{counted(player.games, 'game')}, {counted(player.decisions, 'swap')}"
    tell(f"{player.player}: {amount}", "bold")
    if player.house_rules:
        tell(f"House rules in some or all of them: {listed(player.house_rules)}.")
    tell(f"{player.verdict}\n")
    rows = (_row(model, player) for model in player.models)
    print_table(("Habit", "", "Slips", "Discards recalled", "Score"), rows, 4)
    out.print()


def command(
    source: Annotated[
        Path, typer.Argument(help="A table of recorded games, or a folder of saved games.")
    ],
    tablebase: Tablebase = None,
    as_json: AsJson = False,
) -> None:
    """Find which habit best explains each player's swaps.

    The habits are models. No human data ships with Stackpool, and they have been tested only on
    simulated players.
    """
    from stackpool.calls import fit

    answer = fit(source, tablebase)
    if as_json:
        return print_json(answer.to_dict())
    for player in answer.players:
        _show(player)
    tell(_KEY, "dim")
    for cause in answer.skipped:
        tell(f"Left out: {cause}", "yellow")
    return None
