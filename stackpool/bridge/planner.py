"""The exact optimum of a Round, by expectimax with memoisation.

A standing is all that the rest of the Round depends on: a stage (turns.py), a scene (scene.py) and
the Momentum in the pool. Its value is what the goal will still score under the best play:

    value(standing) = max over choices of the mean, over the dice, of
                      max over spends of (gain + value(next standing))

An enemy's Turn is one more mean, over what its policy and its dice can do.

All seven sizes of the pool are solved together. Their values are called a row, and `row[n]` is the
value with n Momentum. A row for the moment after a roll is longer, since more than a full pool may
then be in hand. Values are whole multiples of 1 / `unit`, a denominator that the chance of any
sequence of rolls divides, so no fraction is ever reduced.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain
from operator import mul
from typing import NamedTuple

from stackpool.bridge.damage import CHALLENGE_FACES, Attack, Challenge, Spend, Wound
from stackpool.bridge.dice import FACES, Ways
from stackpool.bridge.enemy import Enemy
from stackpool.bridge.moves import Blow, Choice, Moves, Payoff, Stake, Wish
from stackpool.bridge.reading import read_each
from stackpool.bridge.rules import FULL_POOL, MOST_DICE, MOST_TASKS, SWIFT_PRICE
from stackpool.bridge.scenario import RoundGoal, Scenario
from stackpool.bridge.scene import BREACHED, COLLIDED, HULL, Scene
from stackpool.bridge.turns import Crew, Order, RoundStage
from stackpool.solver.errors import InputError
from stackpool.solver.progress import Advance

Row = tuple[int, ...]
# Each item is a number of ways for the Challenge Dice to fall, and the blows that they all offer. A
# blow is given as its price, its gain, and the place of its wound in `Moves.wounds`.
AlikeDice = list[tuple[int, list[tuple[int, int, int]]]]

POOLS = range(FULL_POOL + 1)
_NO_LIMIT = 1000  # No attack scores this much.
_NOTHING: Row = (0,) * len(POOLS)


class Standing(NamedTuple):
    stage: RoundStage
    scene: Scene
    pool: int

    @property
    def countdown(self) -> tuple[int, int, int]:
        """A key that sorts standings: every planned step leads to a lower one."""
        return self.stage.countdown, self.scene.other.turns, self.scene.level(COLLIDED)


class Sequel(NamedTuple):
    """How a roll is settled. `standing` is None when the goal's Task has passed.

    `gain` is what it scores. `words`, `swift` and `spend` say what its Momentum buys, for `price`.
    """

    standing: Standing | None
    gain: int = 0
    words: str = ""
    swift: bool = False
    spend: Spend | None = None
    price: int = 0


# A habit narrows the choices that are open. It must leave at least one.
Habit = Callable[[Sequence[Choice]], Sequence[Choice]]


class Planner:
    """Solves one scenario for one goal, as far as it is asked. A `habit` narrows every choice."""

    def __init__(self, scenario: Scenario, goal: RoundGoal, habit: Habit | None = None) -> None:
        self.scenario, self.goal, self.habit = scenario, goal, habit
        self.crew, self.moves = Crew(scenario, goal), Moves(scenario, goal)
        # Making each roll once finds every rating that the file lacks.
        read_each(lambda task: task.roll(scenario.scene, 0), chain(*self.crew.rolled))
        self.enemy = Enemy(scenario, goal) if scenario.target.crew else None
        self.unit = self._unit()
        self._point = 0 if goal.is_chance else self.unit  # One damage or Breach is worth this.
        self.advance: Advance = lambda steps: None
        # This stands for what cannot be paid for, and stays negative whatever is added to it.
        self._never = -(self.unit << 32)
        self._values: dict[tuple[RoundStage, Scene], Row] = {}
        self._settled = cache(self._settle_all)
        # Many standings differ only in what turns out not to matter, and so share their rows.
        self._rolled = lru_cache(maxsize=1 << 17)(_rolled)
        self._struck = lru_cache(maxsize=1 << 16)(self._strike_all)
        self._alike = cache(self._alike_challenges)
        self._decided = cache(self._decide)
        self._sequel = lru_cache(maxsize=1 << 18)(self._best_sequel)

    def _unit(self) -> int:
        """The number of ways that all the dice of the longest possible Round can fall."""
        d20s = challenge_dice = 0
        scanned = self.scenario.scene.with_effect("scan-for-weakness")
        for tasks, duty in zip(self.crew.rolled, self.scenario.duties, strict=True):
            rolls = [task.roll(scanned, 0) for task in tasks]
            opposing = max((roll.opposition.dice for roll in rolls if roll.opposition), default=0)
            # Beside the leader's: the ship's die. A helper's or commander's uses up their Task.
            d20s += MOST_TASKS * (MOST_DICE + 1 + opposing) + len(duty.helpers)
            attacks = [task.attack(scanned, MOST_DICE) for task in tasks]
            challenge_dice += MOST_TASKS * max((a.dice for a in attacks if a), default=0)
        if self.enemy:
            # Each of its Turns, and each ram, may be three hits with a roll for the place of each.
            hits = self.scenario.scene.other.turns + MOST_TASKS * len(self.scenario.officers) + 1
            target = self.scenario.target
            d20s += hits * (MOST_DICE + 1 + 3)
            challenge_dice += hits * (
                max(target.scale, *(w.dice for w in target.weapons)) + MOST_DICE
            )
        return int(len(FACES) ** d20s * len(CHALLENGE_FACES) ** challenge_dice)

    def caveats(self) -> tuple[str, ...]:
        """Sentences on how rams and weapons were read, and what in the file plays no part."""
        tasks = chain(*self.crew.rolled, self.enemy.shots if self.enemy else ())
        notes = (note for task in tasks for note in task.notes)
        return tuple(dict.fromkeys((*notes, *self.scenario.notes)))

    def standing(self, stage: RoundStage, scene: Scene, momentum: int) -> Standing:
        """The standing with its scene trimmed and its pool capped, as the planner keys it."""
        return Standing(stage, self.moves.trim(stage.needs, scene), min(momentum, FULL_POOL))

    def value(self, standing: Standing) -> Fraction:
        return Fraction(self._row(standing.stage, standing.scene)[standing.pool], self.unit)

    def verdict(self, stage: RoundStage, scene: Scene) -> int | None:
        """What is still to be scored, if the Round can no longer change that."""
        kind, enemy, scale = self.goal.kind, scene.enemy, self.scenario.target.scale
        if enemy:
            if kind == "no-breach":
                safe = not (enemy.turns or scene.level(COLLIDED))
                return 0 if scene.level(BREACHED) else 1 if safe else None
            if kind == "disable" and enemy.is_lost(scale):
                return 1
            destroyed = enemy.fault(HULL).breaches > scale and not self.goal.is_chance
            if destroyed or (self.enemy and scene.is_lost(self.scenario.ship.scale)):
                return 0
        return 0 if stage.hopeless else None

    def open_orders(self, stage: RoundStage, scene: Scene) -> tuple[Choice | None, list[Order]]:
        """What comes from the enemy's side unless the crew steps in, and what the crew can do."""
        if self.enemy is None:
            return None, stage.orders
        if scene.level(COLLIDED):
            return self.enemy.collision(stage, scene), []
        if not scene.other.turns:
            return None, (stage.answered if stage.enemy_next else stage).orders
        due = stage.enemy_next or not stage.orders
        return self.enemy.choose(stage.answered, scene) if due else None, stage.orders

    def _row(self, stage: RoundStage, scene: Scene) -> Row:
        """The value of a stage and scene, for each size of the pool."""
        row = self._values.get((stage, scene))
        if row is None:
            if (score := self.verdict(stage, scene)) is not None:
                return (score * self.unit,) * len(POOLS)
            choices = list(self._choices(stage, scene))
            if self.habit:
                row = tuple(self._best(choices, pool)[1] for pool in POOLS)
            else:
                row = tuple(map(max, _NOTHING, _NOTHING, *[row for _, _, row in choices]))
            self._values[stage, scene] = row
            self.advance(len(choices))
        return row

    def _choices(self, stage: RoundStage, scene: Scene) -> Iterator[tuple[Order, Stake, Row]]:
        """Each choice with its value from every pool, negative where the pool cannot pay."""
        moves, settled = self.moves, self._settled
        from_pool = self.scenario.rules.swift_from_pool
        forced, orders = self.open_orders(stage, scene)
        if forced and self.enemy:
            scenes, total = self.enemy.chances(forced)
            then = forced.order.then
            rows = [self._row(then, moves.trim(then.needs, after)) for after in scenes]
            cells = zip(*rows, strict=True)
            yield *forced, tuple(sum(map(mul, scenes.values(), cell)) // total for cell in cells)
        for order in orders:
            then, hurried = order.then, order.hurried
            stakes = moves.stakes(order, scene)
            if not stakes:
                continue
            if stakes[0].roll is None:
                row = settled(stakes[0].passed, then, None, len(POOLS))
                yield order, stakes[0], self._paying(stakes[0].momentum, 0, row, len(POOLS))
                continue
            assert order.task is not None
            wins = order.task.entry is self.goal.entry
            rolls = [(stake, moves.outcomes(stake, order.helpers)) for stake in stakes]
            length = max(len(POOLS) - s.momentum + len(ways.passes) for s, ways in rolls)
            for stake, ways in rolls:
                failed = settled(stake.failed, then, None, len(POOLS))
                if wins:
                    passed = unhurried = (self.unit,) * length
                else:
                    passed = unhurried = settled(stake.passed, then, hurried, length)
                short = 0 if from_pool or wins else max(0, SWIFT_PRICE - stake.passed.bonus)
                if short:
                    unhurried = settled(stake.passed, then, None, length)
                row = self._rolled(ways, stake.momentum, failed, passed, short and unhurried, short)
                yield order, stake, row

    def _best(
        self, choices: list[tuple[Order, Stake, Row]], pool: int
    ) -> tuple[Choice | None, int]:
        """The best choice that the habit allows from this pool, with its value."""
        worth = {Choice(order, stake): row[pool] for order, stake, row in choices if row[pool] >= 0}
        own = all(choice.order.kind == "own" for choice in worth)
        allowed = self.habit(list(worth)) if self.habit and worth and own else worth
        choice = max(allowed, key=worth.__getitem__, default=None)
        return (choice, worth[choice]) if choice and worth[choice] else (None, 0)

    def _settle_all(
        self, payoff: Payoff, then: RoundStage, hurried: RoundStage | None, length: int
    ) -> Row:
        """The value of a payoff with 0, 1, 2... Momentum in hand, pooled and fresh together."""
        if payoff.attack:
            target = payoff.scene.target_shields, self._room(payoff.scene)
            aftermath = self._aftermath(payoff, then, hurried)
            return self._struck(payoff.attack, payoff.bonus, *target, aftermath, length)
        rows = [
            self._paying(result.price + fee, payoff.bonus, self._row(stage, result.scene), length)
            for stage, fee in exits(then, hurried)
            for result in self.moves.results(payoff, stage.needs)
        ]
        return tuple(map(max, *rows)) if len(rows) > 1 else rows[0]

    def _paying(self, price: int, bonus: int, row: Row, length: int) -> Row:
        """A row over pools, as a row over the Momentum in hand before `price` is paid."""
        padded = (self._never,) * (price - bonus) + row + row[-1:] * (length - len(row))
        return padded[:length]

    def _aftermath(
        self, payoff: Payoff, then: RoundStage, hurried: RoundStage | None
    ) -> tuple[tuple[tuple[int, Row], ...], ...]:
        """What may follow an attack.

        There is an item for each wound that it may make. That holds the price and row of going on
        without a Swift Task, and then with one if that is open.
        """
        assert payoff.attack is not None
        return tuple(
            tuple(
                (fee, self._row(stage, self.moves.after_attack(payoff, stage.needs, wound)))
                for stage, fee in exits(then, hurried)
            )
            for wound in self.moves.wounds(payoff.attack, payoff.scene.target_shields)
        )

    def _room(self, scene: Scene) -> int:
        """The most that one attack can add to the score: a ship is destroyed only once."""
        if scene.enemy and self.goal.kind == "breaches":
            return self.scenario.target.scale + 1 - scene.enemy.fault(HULL).breaches
        return _NO_LIMIT

    def _terms(self, blow: Blow, wounds: Sequence[Wound], room: int) -> tuple[int, int, int]:
        return blow.price, min(blow.gain, room) * self._point, wounds.index(blow.wound)

    def _alike_challenges(self, attack: Attack, shields: int, room: int) -> AlikeDice:
        """The Challenge Dice, grouped by the price, gain and wound of the blows they offer."""
        ways: Counter[tuple[tuple[int, int, int], ...]] = Counter()
        wounds = self.moves.wounds(attack, shields)
        for shown, count in attack.challenges().items():
            blows = self.moves.blows(attack, shown, shields)
            ways[tuple(self._terms(blow, wounds, room) for blow in blows)] += count
        return [(count, list(blows)) for blows, count in ways.items()]

    def _strike_all(
        self,
        attack: Attack,
        bonus: int,
        shields: int,
        room: int,
        aftermath: tuple[tuple[tuple[int, Row], ...], ...],
        length: int,
    ) -> Row:
        """An attack's value by the Momentum in hand: the mean, over its dice, of the best blow."""
        momentum = min(length - 1 + bonus, self.moves.most_momentum)

        @cache
        def going_on(price: int, left: int) -> Row:
            rows = [self._paying(price + fee, bonus, row, length) for fee, row in aftermath[left]]
            return tuple(map(max, rows[0], rows[-1]))

        def mean(weighted: list[tuple[int, list[int]]]) -> list[int]:
            counts, rows = zip(*weighted, strict=True)
            return [sum(map(mul, counts, cell)) // attack.ways for cell in zip(*rows, strict=True)]

        @cache
        def blow_row(price: int, gain: int, left: int) -> list[int]:
            return [gain + value for value in going_on(price, left)]

        if not attack.rules.spends_after_dice:
            blind, wounds = [], self.moves.wounds(attack, shields)
            for spend in attack.spends(momentum):
                blows = [
                    (count, self.moves.blow(attack, shown, spend, shields))
                    for shown, count in attack.challenges().items()
                ]
                blind.append(mean([(n, blow_row(*self._terms(b, wounds, room))) for n, b in blows]))
            return tuple(map(max, blind[0], *blind))

        best = []
        for count, offered in self._alike(attack, shields, room):
            rows = [blow_row(*blow) for blow in offered if blow[0] <= momentum]
            best.append((count, list(map(max, rows[0], *rows))))
        return tuple(mean(best))

    def choose(self, standing: Standing) -> Choice | None:
        """The best choice, or None when nothing is left to gain."""
        return self._decided(standing.stage, standing.scene)[standing.pool]

    def resume(self, standing: Standing) -> Standing:
        """The standing itself, or the next if the best choice is just to end the Turn."""
        choice = self.choose(standing)
        if choice is None or not choice.order.ends_turn:
            return standing
        return self.resume(self.standing(choice.order.then, standing.scene, standing.pool))

    def _decide(self, stage: RoundStage, scene: Scene) -> list[Choice | None]:
        choices = (
            [] if self.verdict(stage, scene) is not None else list(self._choices(stage, scene))
        )
        return [self._best(choices, pool)[0] for pool in POOLS]

    def worth(self, standing: Standing) -> list[tuple[Choice, Fraction]]:
        """Every choice that is open, with its value."""
        return [
            (Choice(order, stake), Fraction(row[standing.pool], self.unit))
            for order, stake, row in self._choices(standing.stage, standing.scene)
            if row[standing.pool] >= 0
        ]

    def settle(
        self,
        choice: Choice,
        pool: int,
        fresh: int | None,
        shown: Challenge | None = None,
        wish: Wish | None = None,
    ) -> Sequel:
        """The best use of a roll. `pool` is what the stake left, and `fresh` None for a failure."""
        order, stake = choice
        if fresh is not None and order.task and order.task.entry is self.goal.entry:
            return Sequel(None, gain=1)
        payoff = stake.failed if fresh is None else stake.passed
        earned = (fresh or 0) + payoff.bonus
        may_hurry = self.scenario.rules.swift_from_pool or earned >= SWIFT_PRICE
        hurried = order.hurried if fresh is not None and may_hurry else None
        shown = payoff.attack.seen(shown) if payoff.attack and shown else None
        sequel = self._sequel(payoff, order.then, hurried, pool + (fresh or 0), shown, wish)
        if wish and sequel.standing is None:
            message = "There is too little Momentum for that, or no Swift Task is open."
            raise InputError("bad-spend", "spend", message)
        return sequel

    def _best_sequel(
        self,
        payoff: Payoff,
        then: RoundStage,
        hurried: RoundStage | None,
        momentum: int,
        shown: Challenge | None,
        wish: Wish | None,
    ) -> Sequel:
        """The best way to spend `momentum`, or the one wished. It has no standing if too dear."""
        ways_on, room = exits(then, hurried), self._room(payoff.scene)
        if wish:
            ways_on = ways_on[1:] if wish.swift else ways_on[:1]

        def best(blows: Sequence[Blow]) -> tuple[int, Sequel]:
            found = (self._never, Sequel(None))
            for stage, fee in ways_on:
                offers: list[tuple[int, Scene, str, int, Spend | None]] = [
                    (price, self.moves.after_attack(payoff, stage.needs, wound), "", gain, spend)
                    for price, gain, wound, spend in blows
                    if price <= momentum + payoff.bonus
                ]
                if not blows:
                    offers = [
                        (*result, 0, None) for result in self.moves.results(payoff, stage.needs)
                    ]
                    offers = [offers[wish.result]] if wish else offers
                for price, scene, words, gain, spend in offers:
                    left = min(momentum - max(0, price + fee - payoff.bonus), FULL_POOL)
                    if left >= 0:
                        gain = min(gain, room) if self._point else 0
                        value = gain * self._point + self._row(stage, scene)[left]
                        if value > found[0]:
                            after = Standing(stage, scene, left)
                            found = value, Sequel(after, gain, words, bool(fee), spend, price + fee)
            return found

        attack, shields = payoff.attack, payoff.scene.target_shields
        if attack is None or shown is None:
            return best([])[1]
        if wish:
            return best([self.moves.blow(attack, shown, wish.spend, shields)])[1]
        if attack.rules.spends_after_dice:
            return best(self.moves.blows(attack, shown, shields))[1]

        def blind(spend: Spend) -> int:
            return sum(
                count * best([self.moves.blow(attack, dice, spend, shields)])[0]
                for dice, count in attack.challenges().items()
            )

        spend = max(attack.spends(momentum + payoff.bonus), key=blind)
        return best([self.moves.blow(attack, shown, spend, shields)])[1]


def exits(then: RoundStage, hurried: RoundStage | None) -> list[tuple[RoundStage, int]]:
    """Each stage that may follow a roll, with the Momentum that it costs."""
    return [(then, 0), (hurried, SWIFT_PRICE)] if hurried else [(then, 0)]


def _rolled(ways: Ways, price: int, failed: Row, passed: Row, unhurried: Row, short: int) -> Row:
    """A roll's value from each pool, given the rows that follow a failure and a pass.

    `price` is paid from the pool first, and the value is −1 where it cannot be. With less than
    `short` fresh Momentum no Swift Task can be bought, so `unhurried` stands in for `passed`.
    """
    failures, passes, total = ways
    row = [-1] * price
    for left in range(len(POOLS) - price):
        after = unhurried[left : left + short] + passed[left + short :] if short else passed[left:]
        row.append((failures * failed[left] + sum(map(mul, passes, after))) // total)
    return tuple(row)
