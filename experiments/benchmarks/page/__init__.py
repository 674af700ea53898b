"""The page alone: its size, how soon it advises, what its advice loses, its intervals and grades.

The page's engine runs under Node, or in Chromium for the timings, and is held against `hint`.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from stackpool.experiments.benchmarks import Baseline, Measurement, whole_command
from stackpool.experiments.benchmarks.page.decks import AWKWARD, typical_deck
from stackpool.experiments.benchmarks.page.engine import Engine, engine_of, position_json
from stackpool.experiments.benchmarks.page.grades import agreement
from stackpool.solver.batch import Batch, CardArray, Floats, Ints, best_moves
from stackpool.solver.cards import parse_cards
from stackpool.solver.deck import Deck
from stackpool.solver.deck_options import make_deck
from stackpool.solver.game import Game
from stackpool.solver.position import Position, Swap
from stackpool.solver.targets import Target
from stackpool.strategies.advisor.hints import advise
from stackpool.strategies.counting import Counting
from stackpool.strategies.methods import appraise
from stackpool.strategies.optimal import optimal_moves
from stackpool.strategies.simulator import Player, play, shuffles

# The sizes were chosen by judgement, to finish in minutes.
DECKS = 20  # The changed decks on which the loss is measured.
GAMES = 30  # The games on each of those decks, for each target.
PAIRED_GAMES = 400  # The same for the straight flush, whose measure is noisier.
SLOWDOWN = 4  # How many times slower than this machine a phone is taken to be.
ESTIMATED = [t for t in Target if t not in (Target.FOUR_OF_A_KIND, Target.ROYAL_FLUSH)]

# A worker cannot be slowed, so the engine is timed on the page's own thread.
_TIMED = """async ([folder, positions]) => {
    const { loadNetworks } = await import(`${folder}/engine/network.js`);
    const { hint } = await import(`${folder}/engine/advisor.js`);
    loadNetworks(await (await fetch(`${folder}/networks.bin`)).arrayBuffer());
    return positions.map((position) => {
        const [start, work] = [performance.now(), hint(position)];
        for (let step = work.next(); !step.done && !step.value.value; ) step = work.next();
        return performance.now() - start;
    });
}"""


def _swap(found: dict[str, str]) -> Swap:
    return Swap(*parse_cards([found["discard"], found["take"]]))


def _page_player(engine: Engine) -> Player:
    def player(batch: Batch) -> Ints:
        positions = list(map(batch.position, range(len(batch))))
        chosen = engine("choice", zip(map(position_json, positions)))
        return np.array([p.move(_swap(c)) for p, c in zip(positions, chosen, strict=True)])

    return player


def scored(player: Player, deck: Deck, target: Target, orders: CardArray) -> tuple[Floats, Floats]:
    """Two measures of each game, each in points of chance and in Pools.

    The first is its regret by `hint`'s values. The second is its outcome, with the luck of the
    cards taken out from its first solved position on.
    """
    regrets, outcomes = np.zeros((2, 2, len(orders)))
    entered = np.zeros(len(orders), np.bool_)

    def graded(batch: Batch) -> Ints:
        moves, rows, games = player(batch), np.arange(len(batch)), batch.games
        fail, pools, solved = appraise(batch, guess=True)
        values = np.array([100 * fail, pools + deck.pools - batch.pools_left])
        best = values[:, rows, best_moves(batch, fail, pools)]
        lost = values[:, rows, moves] - best
        regrets[:, games] += lost
        outcomes[:, games] += solved * (lost + best * ~entered[games])
        entered[games] |= solved
        return moves

    won, dealt = play(graded, deck, target, orders)
    return regrets, np.where(entered, outcomes, [100 * ~won, dealt])


def losses(player: Player, target: Target, seed: int, games: int) -> Floats:
    """What each game on a typical deck gives up against `hint`'s play."""
    deck = typical_deck(seed)
    orders = shuffles(deck.cards, games, np.random.default_rng(seed))
    regrets, outcomes = scored(player, deck, target, orders)
    if target != Target.STRAIGHT_FLUSH:
        return regrets
    # Its early values are too rough to judge by: any swap but their own would seem to lose.
    return outcomes - scored(optimal_moves, deck, target, orders)[1]


def _losses(engine: Engine, target: Target) -> Iterator[Measurement]:
    games = PAIRED_GAMES if target == Target.STRAIGHT_FLUSH else GAMES
    page, counting = [], []
    for seed in range(DECKS):
        peer = Counting().start(typical_deck(seed), target, games, np.random.default_rng(seed))
        page.append(losses(_page_player(engine), target, seed, games))
        counting.append(losses(peer, target, seed, games))
    for unit, own, other in zip(
        ("points", "Pools"), np.hstack(page), np.hstack(counting), strict=True
    ):
        name = f"Loss a game, {target}, ± {1.96 * own.std() / len(own) ** 0.5:.2g}"
        yield Measurement(name, own.mean(), unit, Baseline("counting", other.mean()))


def played(engine: Engine, deck: Deck, target: Target, seed: int) -> Iterator[Position]:
    """The positions of a game that follows the page."""
    game = Game.from_seed(deck, target, seed)
    while not game.over:
        yield game.position
        game = game.play(_swap(*engine("choice", [[position_json(game.position)]])))


def covered(engine: Engine, positions: list[Position]) -> list[bool]:
    """For each swap that `hint` solves, whether the page's estimate would have held its chance."""
    held = []
    for position in positions:
        truth = {swap.swap: swap for swap in advise(position).swaps}
        if all(swap.basis == "exact" for swap in truth.values()):
            (estimates,) = engine("estimates", [[position_json(position)]])
            held += [e["low"] <= truth[_swap(e)].win <= e["high"] for e in estimates]
    return held


def _times(folder: Path, games: list[list[Position]]) -> Iterator[Measurement]:
    from playwright.sync_api import sync_playwright

    (version,) = folder.glob("page-*")
    times: dict[int, list[float]] = {SLOWDOWN: [], 1: []}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for rate, taken in times.items():
            page = browser.new_page()
            page.route("**/*", lambda r: r.fulfill(path=folder / r.request.url.split("/", 3)[3]))
            page.goto("http://localhost/manifest.json")
            page.context.new_cdp_session(page).send(
                "Emulation.setCPUThrottlingRate", {"rate": rate}
            )
            for game in games:
                taken += page.evaluate(_TIMED, [f"/{version.name}", list(map(position_json, game))])
    for name, share in (("median", 50), ("95th percentile", 95), ("slowest", 100)):
        slowed, full = (float(np.percentile(taken, share)) for taken in times.values())
        name = f"First advice, Chromium slowed {SLOWDOWN} times, {name} of {len(times[1])}"
        yield Measurement(name, slowed, "ms", Baseline("at full speed", full))


def measure() -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as name:
        whole_command("site", "--out", folder := Path(name))
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        yield Measurement("The site", size / 1e6, "MB")
        with engine_of(folder) as engine:
            games = [list(played(engine, typical_deck(n), t, n)) for n in range(5) for t in Target]
            yield from _times(folder, games)
            for target in ESTIMATED:
                yield from _losses(engine, target)
            yield from agreement(engine)
            decks = {
                "typical": [typical_deck(seed) for seed in range(3)],
                "awkward": [make_deck(cards) for cards in AWKWARD] * 2,
            }
            for kind, some in decks.items():
                starts = [(deck, t, seed) for seed, deck in enumerate(some) for t in Target]
                held = covered(engine, [p for each in starts for p in played(engine, *each)])
                name = f"Intervals that hold the exact chance, {kind} decks, of {len(held):,}"
                yield Measurement(name, 100 * float(np.mean(held)), "%")
