"""A true deck, a GM who changes it, and a player who does whatever the commands offer.

After each action, with its slips put right, the deck file must allow the true deck, and must hold
just the cards seen since the GM last had it. At some tables the house rules change too, in the file
or for one game. Set STACKPOOL_TABLES to play more sequences.
"""

import json
import os
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from operator import or_

import oracle
import pytest
from drawing import drawn_rules

from stackpool import Game, make_deck
from stackpool.solver.rules import WRITTEN, Rules

SEQUENCES, ACTIONS = int(os.environ.get("STACKPOOL_TABLES", 20)), 10
# With no royal flush to be made, advice costs nothing and each game runs to the end of the deck.
CARDS = "twos threes fours fives sixes"
FULL = list(map(str, make_deck(CARDS).cards))
STRANGERS = ["As", "Ks", "Qs", "Js", "9d", "9h", "9c"]


@dataclass
class Played:
    path: object
    order: list
    rules: Rules
    # The cards of each deal, with [] for each swap and () for each pass.
    steps: list = field(default_factory=list)
    stale: int = 0  # the steps from before the GM last had the deck
    counted: bool = False  # whether it has a count, which the model does not follow through undo
    live: bool = True  # whether its cards still lie on the table

    @property
    def dealt(self):
        return sum(map(len, self.steps))

    @property
    def held(self):
        """A card of the Stack. Each swap gives this one up, for the first card of its Pool."""
        taken = [pool[0] for pool, step in pairwise(self.steps) if step == []]
        return taken[-1] if taken else self.order[0]

    @property
    def due(self):
        """The cards to deal next, or none if the game is over."""
        sizes = (5, *oracle.pool_sizes(len(self.order) - 5, **self.rules.changes), 0)
        return self.order[self.dealt :][: sizes[sum(map(bool, self.steps))]]


def flags(rules):
    """Options that set every rule, whatever a file says."""
    switches = ("may_pass", "short_last_pool", "or_better", "wraparound")
    off = [f"--no-{name.replace('_', '-')}" for name in switches if name not in rules.changes]
    numbers = "--pool-size", rules.pool_size, "--max-pools", rules.max_pools or "none"
    return [*numbers, *off, *replace(rules, pool_size=5, max_pools=None).flags]


class Table:
    def __init__(self, seed, folder, cli, play):
        self.draw, self.folder, self.cli, self.run = random.Random(seed), folder, cli, play
        folder.mkdir()
        self.file, self.games, self.listed, self.notes = folder / "my.deck", [], Counter(), []
        self.file.write_text(CARDS)
        self.rules = WRITTEN
        self.true = self.draw.sample(FULL, self.draw.randint(16, 19))
        self.deck("--count", len(self.true))

    def deck(self, *options):
        status, out, err = self.cli("deck", self.file, *options)
        assert (status, err) == (0, "")
        return out

    def play(self, lines, *options):
        assert self.run(lines, *options)[::2] == (0, "")

    def resume(self, game, lines):
        self.play(lines, "--resume", game.path, *self.draw.choice([(), ("--learn", self.file)]))

    @property
    def seen(self):
        shuffles = (Counter(c for step in g.steps[g.stale :] for c in step) for g in self.games)
        return reduce(or_, shuffles, self.listed)

    def check(self):
        known, true = json.loads(self.deck("--json")), Counter(self.true)
        assert known["size"] == len(self.true)
        assert not set(known["pulled"]) & set(true), "a card that is there is named as gone"
        assert Counter(known["seen"]) == self.seen
        assert known.get("rules", {}) == self.rules.changes
        assert all(Game.load(g.path).deck.rules == g.rules for g in self.games[-1:])
        assert not Counter(known["added"]) - (true - Counter(FULL)), "a phantom card"
        assert all(note in self.file.read_text() for note in self.notes)

    def typing(self, game):
        """The lines for a few more steps of a game, with some slips and their corrections."""
        lines = []
        for _ in range(self.draw.randint(1, 6)):
            if len(game.steps) > 1 and game.steps[-1]:
                passes = game.rules.may_pass and self.draw.random() < 0.4
                lines.append("pass" if passes else f"give up {game.held}, take {game.steps[-1][0]}")
                game.steps.append(() if passes else [])
            elif cards := game.due:
                lines += self.dealing(game, cards)
        return lines

    def dealing(self, game, cards):
        shown = Counter(game.order[: game.dealt + len(cards)])
        added = Counter(json.loads(self.deck("--json"))["added"]) if max(shown.values()) > 1 else {}
        surprise = ["y"] * bool(shown - (Counter(FULL) + Counter(added) | self.seen))
        # A slip that names a card which is known to be there gets no question.
        others = [card for card in self.seen if card not in shown]
        lines, slip = [" ".join(cards), *surprise], self.draw.random()
        if others and not surprise and slip < 0.2:
            wrong = self.draw.choice(others)
            lines = [" ".join([*cards[:-1], wrong]), f"fix {wrong} {cards[-1]}"]
        elif slip < 0.3:
            lines = [" ".join(STRANGERS[: len(cards)]), "y", "undo", *lines]
        elif slip < 0.4:
            lines = ["count 40", self.draw.choice(["undo", f"count {len(self.true)}"]), *lines]
            game.counted = True
        game.steps.append(cards)
        return lines

    def put_away(self):
        for game in self.games:
            game.live = False

    def forget(self):
        self.put_away()
        self.listed = Counter()
        for game in self.games:
            game.stale = len(game.steps)

    # The actions. Those down to `edit_the_file` use only what release 0.2 offered.

    def new_game(self, rules=None):
        self.put_away()
        order = self.draw.sample(self.true, k=len(self.true))
        game = Played(self.folder / f"{len(self.games)}.txt", order, rules or self.rules)
        self.games.append(game)
        options = "--learn", self.file, "--save", game.path, *(flags(rules) if rules else ())
        self.play(self.typing(game), "royal", *options)

    def resume_and_go_on(self):
        if self.games and (game := self.games[-1]).live:
            self.resume(game, self.typing(game))

    def resume_and_look(self):
        if games := self.games:
            self.resume(self.draw.choice(games), ["deck"])

    def resume_and_undo(self):
        if games := [game for game in self.games if game.steps and not game.counted]:
            (game := self.draw.choice(games)).steps.pop()
            game.stale = min(game.stale, len(game.steps))
            self.resume(game, ["undo"])

    def miscount_high(self):
        self.deck("--count", len(self.true) + self.draw.randint(1, 30))
        self.deck("--count", len(self.true))

    def go_through_the_deck(self):
        self.deck("--cards", " ".join(self.true))
        self.forget()
        self.listed = Counter(self.true)

    def gm_pulls_a_card(self):
        if len(self.true) > 11 and self.seen and len(set(self.true)) == len(self.true):
            self.true.remove(self.draw.choice(self.true))
            self.deck("--count", len(self.true), "--force")
            self.forget()

    def edit_the_file(self):
        self.notes.append(f"# note {len(self.notes)}")
        text = f"{self.file.read_text()}\n{self.notes[-1]}"
        self.file.write_text(text, newline=self.draw.choice(["\n", "\r\n"]))

    def gm_changes_anything(self):
        """The GM pulls cards, puts pulled ones back, and may slip in a second copy of one."""
        if len(set(self.true)) < len(self.true):
            return  # The model lets one secret copy be found, and then leaves the deck alone.
        self.true = self.draw.sample(FULL, self.draw.randint(12, 18))
        self.true += self.true[:1] * (self.draw.random() < 0.3)
        self.deck("--changed", "--count", len(self.true))
        self.forget()

    def slip_and_undo(self):
        slips = [("--changed",), ("--cards", "As Kd Qh Jc Th 2c"), ("--count", 7, "--force")]
        self.deck(*self.draw.choice(slips))
        self.deck("--undo")

    def miscount_low(self):
        if self.seen.total() < len(self.true) - 1:
            self.deck("--count", len(self.true) - 1, "--miscounted")
            self.deck("--count", len(self.true))

    def add_a_game_again(self):
        if games := self.games:
            self.deck("--game", self.draw.choice(games).path)

    def gm_changes_the_rules(self):
        self.rules = drawn_rules(self.draw)
        self.deck(*flags(self.rules))

    def game_under_its_own_rules(self):
        self.new_game(drawn_rules(self.draw))


OLD = [
    *(Table.new_game, Table.new_game, Table.new_game, Table.resume_and_go_on),
    *(Table.resume_and_look, Table.resume_and_undo, Table.miscount_high),
    *(Table.go_through_the_deck, Table.gm_pulls_a_card, Table.edit_the_file),
]
NEW = [Table.gm_changes_anything, Table.slip_and_undo, Table.miscount_low, Table.add_a_game_again]
RULES = [Table.gm_changes_the_rules, Table.game_under_its_own_rules] * 3


@pytest.mark.parametrize(
    "actions",
    [OLD, OLD + NEW, OLD + NEW + RULES],
    ids=["old-commands", "every-command", "house-rules"],
)
def test_the_file_always_allows_the_true_deck(actions, tmp_path, cli, play, monkeypatch):
    # Standard error must hold no complaint, so a slow machine must not put progress there.
    monkeypatch.setattr("stackpool.terminal.QUIET_SECONDS", 3600)
    for seed in range(SEQUENCES // 2):
        table = Table(seed, tmp_path / str(seed), cli, play)
        for action in table.draw.choices(actions, k=ACTIONS):
            try:
                action(table)
                table.check()
            except AssertionError as error:
                error.add_note(f"Seed {seed}, {action.__name__}:\n{table.file.read_text()}")
                raise
