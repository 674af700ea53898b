"""The questions within one step of a fight: its dice, its spends, and the rulings that follow.

A ruling for one roll is typed with its Task, and never comes here. One that lasts, such as an
Advantage, is asked for after the roll. It becomes a change to the crew file, as `set` makes.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from stackpool.bridge.catalogue import Entry
from stackpool.bridge.dice import Roll
from stackpool.bridge.fight import Fight
from stackpool.bridge.moves import Choice, Wish
from stackpool.bridge.play import ADVANTAGE, REROLL, Extra, Outcome, read_successes
from stackpool.bridge.reading import read_line, read_number
from stackpool.bridge.rules import COMPLICATION_THREAT
from stackpool.bridge.rulings import cut_reroll, read_report
from stackpool.bridge.typed import read_entry, read_wish
from stackpool.cli.bridge.at_table import Sitting, TableDice
from stackpool.solver.errors import InputError
from stackpool.terminal import out, tell


class FightDice(TableDice):
    """Also takes the table's spends and rulings.

    `rerolled` is whether the leader paid Determination to reroll. `changes` are the lasting
    rulings, as keys of the crew file with their new values, and `notes` tell of them in the log.
    """

    def __init__(self, sitting: Sitting[Fight], first: str, choice: Choice) -> None:
        super().__init__(sitting, first)
        self.fight, self.choice = sitting.play, choice
        self.complications, self.rerolled = 0, False
        self.changes: dict[str, int] = {}
        self.notes: list[str] = []

    def own_successes(self, roll: Roll) -> int:
        def read(line: str) -> int | None:
            """None asks again, for the successes after a reroll."""
            line, reroll = cut_reroll(line)
            number, complications = read_report(line) or (line, 0)
            successes = read_successes(roll, number) if line or not reroll else None
            self.complications = read_number(complications, "complications", 0, len(roll.rolled))
            if reroll:
                self._pay_for_reroll(free="free" in reroll)
            return None if reroll and "after" not in reroll else successes

        question = "Successes, with assists"
        while (successes := self.ask(question, read)) is None:
            question = "Successes after the reroll, with assists"
        return successes

    def _pay_for_reroll(self, free: bool) -> None:
        """A leader with no Determination to spend is taken to have a talent that allows it."""
        order = self.choice.order
        assert order.task is not None
        leader, officers = order.task.officer, self.fight.scenario.officers
        able = not order.from_enemy and order.then.duties[officers.index(leader)].determination
        question = f"Enter if {leader.name} pays 1 Determination for the reroll, or type free"

        def pays(line: str) -> bool:
            if line.casefold() not in ("", "y", "yes", "free", "n", "no"):
                raise InputError("bad-spend", "reroll", "Press Enter, or type free.")
            return line.casefold() in ("", "y", "yes")

        paid = bool(able) and not (free or self.rerolled) and self.ask(question, pays)
        self.rerolled |= paid
        self.notes.append(f"The d20s were rerolled, {'for 1 Determination' if paid else 'free'}.")

    def wish(
        self, outcome: Outcome, advice: str, check: Callable[[Wish], object]
    ) -> Wish | Extra | None:
        (order, stake), passed = outcome.choice, outcome.fresh is not None
        results, attack = self.fight.results(outcome), stake.passed.attack is not None
        if len(results) == 1 and not (passed and (attack or order.hurried)):
            return None
        for number, result in enumerate(results if len(results) > 1 else (), 1):
            out.print(f"  {number}. {result.words or 'spend nothing'}", style="dim")
        lead = "Expected" if order.from_enemy else "Advice"
        coin = "Momentum and Threat" if order.from_enemy else "Momentum"
        tell(f"{lead}: {advice or 'spend nothing'}. In hand: {outcome.in_hand} {coin}.", "bold")

        def read(line: str) -> Wish | Extra | None:
            if not line:
                return None
            if extra := _read_extra(line, outcome):
                return extra
            check(wish := read_wish(line, [result.words for result in results], attack))
            return wish

        return self.ask("Enter to agree, or what was spent", read)

    def settle_rulings(self, outcome: Outcome, after: Fight) -> None:
        """Ask what the step's Advantages and complications do. The answers go in `changes`."""
        order, scenario = outcome.choice.order, after.scenario
        if self.rerolled and order.task:
            leader = order.task.officer
            left = after.standing.stage.duties[scenario.officers.index(leader)].determination
            self.changes[f"officers.{leader.name}.determination"] = left - 1
        if after.result:
            return
        created = outcome.choice.entry == "create-advantage" and outcome.fresh is not None
        for _ in range(0 if order.from_enemy else created + outcome.extras.count(ADVANTAGE)):
            self._ask_advantage(outcome)
        for _ in range(self.complications):
            self._ask_complication(after.standing.scene.other.threat)

    def _add_one(self, key: str, now: int, note: str) -> None:
        self.changes[key] = self.changes.get(key, now) + 1
        self.notes.append(note)

    def _ask_advantage(self, outcome: Outcome) -> None:
        scenario, question = (
            self.fight.scenario,
            "Which Task does the Advantage help? Enter for none",
        )
        if entry := self.ask(question, lambda line: read_entry(line, scenario) if line else None):
            note = f"The Advantage makes {entry.name} easier from now on."
            self._add_one(
                f"tasks.{entry.id}.advantages", scenario.inputs(entry.id).advantages, note
            )
            # It is now on show as a ruling, and so is not listed among the effects as well.
            self.changes["effects.create-advantage"] = outcome.before.scene.level(
                "create-advantage"
            )

    def _ask_complication(self, threat: int) -> None:
        scenario, ours = self.fight.scenario, not self.choice.order.from_enemy
        # The crew is rid of a complication by adding Threat, and the enemy by spending it.
        threat = self.changes.get("target.threat", threat)
        traded = threat + COMPLICATION_THREAT if ours else max(0, threat - COMPLICATION_THREAT)
        others = "keep to leave it in play, a Task it makes harder, " if ours else ""
        question = f"Complication. Enter for Threat {threat} → {traded}, {others}or what happens"

        def read(line: str) -> Entry | str:
            """A Task of the crew's, or else the table's own words."""
            with suppress(InputError):
                if line and ours:
                    return read_entry(line, scenario)
            return read_line(line)

        answer = self.ask(question, read)
        if isinstance(answer, Entry):
            note = f"A complication makes {answer.name} 1 harder from now on."
            self._add_one(f"tasks.{answer.id}.modifier", scenario.inputs(answer.id).modifier, note)
        elif ours and answer.casefold() == "keep":
            note = "A complication stays in play, which makes flying 1 harder."
            self._add_one("complications", scenario.situation.complications, note)
        elif answer:
            self.notes.append(f"A complication, which changes no figure here: {answer}")
        else:
            self.changes["target.threat"] = traded
            self.notes.append(f"A complication is traded for Threat: {threat} → {traded}.")


def _read_extra(line: str, outcome: Outcome) -> Extra | None:
    """The reroll or the Advantage that the line asks for, or None if it names neither."""
    rest, reroll = cut_reroll(line)
    if reroll:
        extra, alone = REROLL._replace(price=0) if "free" in reroll else REROLL, not rest
    elif re.search(r"\badv", rest):
        extra, alone = ADVANTAGE, bool(re.fullmatch(r"(cre\w* )?(an |1 )?adv\w*", rest))
    else:
        return None
    if not alone:
        message = f"Ask for {extra.name} on a line of its own. The other spends come next."
    elif reroll and not outcome.shown:
        message = "To reroll the d20s, type undo, and then reroll in place of the successes."
    elif outcome.fresh is None:
        message = f"Only a pass can buy {extra.name}."
    elif extra.price > outcome.in_hand:
        message = f"There is too little Momentum: {extra.name} costs {extra.price}."
    else:
        return extra
    raise InputError("bad-spend", "spend", message)
