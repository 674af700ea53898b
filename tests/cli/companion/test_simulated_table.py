"""A true deck, a GM who changes it, and a player who does whatever the commands offer.

After each action, with its slips put right, the deck file must allow the true deck, and must hold
just the cards seen since the GM last had it. Set STACKPOOL_TABLES to play more sequences.
"""

import json
import os
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

import pytest

from stackpool.solver.deck_options import make_deck

SEQUENCES, ACTIONS = int(os.environ.get("STACKPOOL_TABLES", 20)), 10
# With no royal flush to be made, advice costs nothing and each game runs to the end of the deck.
CARDS = "twos threes fours fives sixes"
FULL = list(map(str, make_deck(CARDS).cards))


@dataclass
class Played:
    path: object
    order: list
    steps: list = field(default_factory=list)  # the cards of each deal, and [] for each swap
    stale: int = 0  # the steps from before the GM last had the deck
    counted: bool = False  # whether it has a count, which the model does not follow through undo
    live: bool = True  # whether its cards still lie on the table

    @property
    def dealt(self):
        return sum(map(len, self.steps))


class Table:
    def __init__(self, seed, folder, cli, play):
        self.draw, self.folder, self.cli, self.run = random.Random(seed), folder, cli, play
        folder.mkdir()
        self.file, self.games, self.listed, self.notes = folder / "my.deck", [], Counter(), []
        self.file.write_text(CARDS)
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
        assert not Counter(known["added"]) - (true - Counter(FULL)), "a phantom card"
        assert all(note in self.file.read_text() for note in self.notes)

    def typing(self, game):
        """The lines for a few more steps of a game, with some slips and their corrections."""
        lines = []
        for _ in range(self.draw.randint(1, 6)):
            if len(game.steps) > 1 and game.steps[-1]:
                held = game.order[0] if len(game.steps) == 2 else game.steps[-3][0]
                lines.append(f"give up {held}, take {game.steps[-1][0]}")
                game.steps.append([])
            elif len(cards := game.order[game.dealt :][:5]) == 5:
                lines += self.dealing(game, cards)
        return lines

    def dealing(self, game, cards):
        shown = Counter(game.order[: game.dealt + 5])
        added = Counter(json.loads(self.deck("--json"))["added"]) if max(shown.values()) > 1 else {}
        surprise = ["y"] * bool(shown - (Counter(FULL) + Counter(added) | self.seen))
        # A slip that names a card which is known to be there gets no question.
        others = [card for card in self.seen if card not in shown]
        lines, slip = [" ".join(cards), *surprise], self.draw.random()
        if others and not surprise and slip < 0.2:
            wrong = self.draw.choice(others)
            lines = [" ".join([*cards[:4], wrong]), f"fix {wrong} {cards[4]}"]
        elif slip < 0.3:
            lines = ["As Ks Qs Js 9d", "y", "undo", *lines]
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

    def new_game(self):
        self.put_away()
        order = self.draw.sample(self.true, k=len(self.true))
        self.games.append(game := Played(self.folder / f"{len(self.games)}.txt", order))
        self.play(self.typing(game), "royal", "--learn", self.file, "--save", game.path)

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


OLD = [
    *(Table.new_game, Table.new_game, Table.new_game, Table.resume_and_go_on),
    *(Table.resume_and_look, Table.resume_and_undo, Table.miscount_high),
    *(Table.go_through_the_deck, Table.gm_pulls_a_card, Table.edit_the_file),
]
NEW = [Table.gm_changes_anything, Table.slip_and_undo, Table.miscount_low, Table.add_a_game_again]


@pytest.mark.parametrize("actions", [OLD, OLD + NEW], ids=["old-commands", "every-command"])
def test_the_file_always_allows_the_true_deck(actions, tmp_path, cli, play):
    for seed in range(SEQUENCES // 2):
        table = Table(seed, tmp_path / str(seed), cli, play)
        for action in table.draw.choices(actions, k=ACTIONS):
            try:
                action(table)
                table.check()
            except AssertionError as error:
                error.add_note(f"Seed {seed}, {action.__name__}:\n{table.file.read_text()}")
                raise
