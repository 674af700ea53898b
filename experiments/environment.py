"""The game as a Gymnasium environment, for training outside agents. It needs the `gym` extra.

Importing this module registers it as Stackpool-v0. `observe` and `swap_for` translate between
Stackpool's positions and swaps and the environment's arrays and actions, so a trained agent can
also be graded as a strategy. docs/gymnasium.md is its manual.
"""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium import spaces

from stackpool.solver.cards import KINDS, spell
from stackpool.solver.deck_options import DeckOptions, make_deck
from stackpool.solver.errors import InputError, quote, whole_number
from stackpool.solver.game import Game
from stackpool.solver.position import PASS, Position, Swap
from stackpool.solver.rules import STACK_SIZE, Rules
from stackpool.solver.targets import parse_target

Observation = dict[str, Any]
# If this many opening Stacks in a row already win, the deck is taken to have no decisions.
_MOST_DEALS = 10_000


def observe(position: Position) -> Observation:
    """A position as an agent sees it. A card is 4 × rank + suit, and 52 is the joker.

    `stack` has shape (5,). `pool` has the rules' Pool size, and a short last Pool is repeated to
    fill it. `unseen` has shape (53,), with a count for each card. `pools_left` does not count the
    Pool on the table.
    """
    return {
        "stack": np.array(position.stack, np.int64),
        "pool": np.resize(np.array(position.pool, np.int64), position.deck.rules.pool_size),
        "unseen": np.array(position.unseen, np.float32),
        "pools_left": np.int64(position.pools_left),
    }


def _actions(rules: Rules) -> int:
    """The number of actions. It is the same at every Pool, even a short one."""
    return STACK_SIZE * rules.pool_size + rules.may_pass


def swap_for(position: Position, action: Any) -> Swap:
    """The swap that an action means. Raises InputError if there is no such action.

    With Pools of n cards, an action is n × the discard's place in the Stack + the taken card's
    place in the observed Pool. Where the rules allow a pass, it is 5 × n.
    """
    number, rules = np.asarray(action), position.deck.rules
    last = _actions(rules) - 1
    if number.dtype.kind not in "iu" or number.size != 1 or not 0 <= number.item() <= last:
        message = f"An action is 0 to {last}, not {quote(number.tolist())}."
        raise InputError("illegal-swap", "action", message)
    give, take = divmod(number.item(), rules.pool_size)
    if give == STACK_SIZE:
        return PASS
    return Swap(position.stack[give], position.pool[take % len(position.pool)])


class TaskEnv(gymnasium.Env[Observation, np.int64]):
    """Each episode is one attempt at the target, with a reward of 1 for success.

    An opening Stack that already wins leaves nothing to decide, so it is dealt again.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012
    position: Position

    def __init__(
        self,
        target: str | int = "four-of-a-kind",
        *,
        most_cards: int | None = None,
        render_mode: str | None = None,
        **deck_options: Unpack[DeckOptions],
    ) -> None:
        """`most_cards` gives every deck of up to so many cards the same observation space.

        Raises InputError for a deck that has unknown cards, or is too small to deal a Pool.
        """
        self.target, self.render_mode = parse_target(target), render_mode
        self.deck = make_deck(**deck_options)
        self.deck.check_identified("the environment")
        rules = self.deck.rules
        if not self.deck.pools:
            least = STACK_SIZE + (1 if rules.short_last_pool else rules.pool_size)
            message = f"A deck needs {least} cards to deal a Pool."
            raise InputError("deck-too-small", "deck", message)
        copies, pools = max(self.deck.counts), self.deck.pools
        if most_cards is not None:
            copies = whole_number(most_cards, "most_cards", self.deck.real_size)
            pools = len(rules.pool_sizes(copies - STACK_SIZE))
        self.action_space = spaces.Discrete(_actions(rules))
        self.observation_space = spaces.Dict(
            stack=spaces.MultiDiscrete([KINDS] * STACK_SIZE),
            pool=spaces.MultiDiscrete([KINDS] * rules.pool_size),
            unseen=spaces.Box(0, copies, (KINDS,)),
            pools_left=spaces.Discrete(pools),
        )
        self._game: Game | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(_MOST_DEALS):
            self._game = Game.from_seed(self.deck, self.target, int(self.np_random.integers(2**63)))
            if not self._game.won:
                self.position = self._game.position
                return observe(self.position), {}
        raise InputError("no-decisions", "deck", "Every opening Stack of this deck already wins.")

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._game is None or self._game.over:
            raise gymnasium.error.ResetNeeded("No attempt is under way. Call reset().")
        game = self._game = self._game.play(swap_for(self.position, action))
        if not game.over:
            self.position = game.position
        # Once the attempt is over, the last Pool stays in view beside the final Stack.
        observation = observe(self.position) | {"stack": np.array(game.stack, np.int64)}
        return observation, float(game.won), game.over, False, {"pools": game.pools_dealt}

    def render(self) -> Any:
        if self.render_mode != "ansi" or self._game is None:
            return None
        ending = "Won" if self._game.won else "Lost"
        below = ending if self._game.over else f"Pool  {spell(self.position.pool)}"
        return f"Stack {spell(self._game.stack)}\n{below}\n"


gymnasium.register("Stackpool-v0", f"{__name__}:TaskEnv")
