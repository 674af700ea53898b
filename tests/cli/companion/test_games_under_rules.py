"""Random games under random house rules, against a plain model of the table.

The model knows the true shuffle. The player may be wrong about the deck and about the rules, and
puts each right as the cards or the GM show it, with slips and undos on the way.
"""

import random
from collections import Counter

import oracle
import pytest
from drawing import drawn_rules

from stackpool import Game, InputError, Swap, make_deck
from stackpool.solver.game_file import game_text, parse_game

FULL = make_deck("twos threes fours fives sixes sevens").cards
STRANGERS = make_deck("nines tens").cards  # The GM may slip these in.
SLIP = make_deck("aces kings").cards[-1]  # It is never really there.


def read_back(game):
    return parse_game(Game, game_text(game).encode(), "game.txt")


def lay(game, cards):
    """Tell the game of the true cards, as the prompt leads a player to."""
    if game.could_lay(len(cards)) and game.surprises(cards):
        return game.deal(cards, vouched=True)
    if len(cards) < game.size_due and not game.over:
        return game.end(cards)
    return game.deal(cards)


def wrong_turn(rng, game):
    """Any correction is refused, or leaves a game that can go on, be saved and be undone."""
    corrections = [
        *({"add": [SLIP]}, {"count": rng.randint(10, 30)}, {"missing": rng.randint(0, 4)}),
        *({name: value} for name, value in vars(drawn_rules(rng)).items()),
    ]
    try:
        wrong = game.correct(**rng.choice(corrections))
    except InputError:
        return
    assert not wrong.choosing or wrong.position.pool == game.pool
    assert wrong.pools_dealt == game.pools_dealt
    assert read_back(wrong) == wrong
    assert wrong is game or wrong.undo() == game


def play_out(seed):
    rng = random.Random(seed)
    rules, target = drawn_rules(rng), rng.choice([4, 6, 6, 7, 8])
    order = rng.sample(FULL, len(FULL) - rng.choice([0, 0, 1, 3]))
    order += rng.sample(STRANGERS, rng.choice([0, 0, 1, 2]))
    rng.shuffle(order)
    sizes = oracle.pool_sizes(len(order) - 5, **rules.changes)
    hands = False, True, rules.or_better, rules.wraparound

    # The player starts on the deck that they were given, and may hear of the rules only later.
    told_late = rng.random() < 0.5
    game = Game.from_table(make_deck(FULL, **({} if told_late else rules.changes)), target)
    stack, rest, discards = order[:5], order[5:], []
    game = lay(game, stack).correct(**rules.changes)
    for number, size in enumerate(sizes, 1):
        if target in oracle.targets_made(tuple(stack), *hands):
            break
        pool, rest = rest[:size], rest[size:]
        if rng.random() < 0.2:
            game = lay(game, [SLIP, *pool[1:]]).mend(SLIP, pool[0])
            assert not game.deck.counts[SLIP]
        else:
            game = lay(game, pool)
        assert (game.position.pool, game.position.pool_number) == (tuple(pool), number)
        wrong_turn(rng, game)
        if rules.may_pass and rng.random() < 0.3:
            swap = Swap(None, None)
        else:
            place, take = rng.randrange(5), pool.pop(rng.randrange(size))
            swap, stack[place] = Swap(stack[place], take), take
            pool.append(swap.discard)
        discards += pool
        assert game.play(swap).undo() == game
        game = game.play(swap)
        wrong_turn(rng, game)
        assert (game.stack, Counter(game.discards)) == (tuple(stack), Counter(discards))
        assert (game.pools_dealt, game.deck.rules) == (number, rules)
    game = game.end()
    assert (game.over, game.won) == (True, target in oracle.targets_made(tuple(stack), *hands))
    assert read_back(game) == game
    assert game.won or len(sizes) == rules.max_pools or game.deck.pool_sizes == sizes


def test_a_game_follows_the_true_shuffle_whatever_the_player_believed():
    for seed in range(120):
        try:
            play_out(seed)
        except (AssertionError, InputError) as error:
            error.add_note(f"Seed {seed}")
            raise


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ({"pool_size": 4}, "Pool 1 had 5 cards"),
        ({"max_pools": 1}, "2 Pools have been dealt"),
        ({"short_last_pool": False}, "Pool 2 was short"),
        ({"add": "As"}, "Pool 2 was short, so the deck has 12 cards"),
        ({"ace_low": False, "wraparound": True}, "cannot go with no low ace"),
    ],
)
def test_a_correction_must_fit_the_pools_dealt(correction, cause):
    game = Game.from_seed(make_deck("twos fives nines", short_last_pool=True), "royal", 0)
    table = Game.from_table(game.deck, "royal").deal(game.stack).deal(game.pool)
    table = table.play(game.position.swaps[0]).deal(game.order[10:])
    with pytest.raises(InputError, match=cause):
        table.correct(**correction)
