// A game is its cards in the order dealt, and its swaps as pairs of places in that order. The
// present is the first Pool that lacks a card or a swap. So anything earlier can be taken back and
// entered again, and all that came after it still stands.

import { learn, poolsIn, settled } from "./engine/deck.js";
import { isTarget } from "./engine/position.js";
import { POOL_SIZE, STACK_SIZE } from "./facts.js";

const places = (first, length) => Array.from({ length }, (_, step) => first + step);

/**
 * `decks` holds the deck at the start and each correction of it. Cards that the GM slipped in are
 * not there: they follow from the cards dealt, and so go when those are taken back.
 * `discards` and `forgotten` are from before the first Stack, for a game joined under way.
 */
export const newGame = (target, deck, rest) => ({
  target,
  decks: [{ turn: 0, deck }],
  cards: [],
  swaps: [],
  discards: [],
  forgotten: 0,
  choice: null,
  ...rest,
});

export const seenCards = (game, most) => [
  ...game.discards,
  ...game.cards.slice(0, most).filter(Boolean),
];

export const poolsBefore = (game) => (game.discards.length + game.forgotten) / POOL_SIZE;

/** The deck, with all that the game has shown of it, before any conclusion is drawn. */
export const notesOf = (game) => learn(game.decks.at(-1).deck, seenCards(game));

export const deckOf = (game) => settled(notesOf(game));

export function inDoubt(game) {
  const { deck } = game.decks.at(-1);
  return Boolean(deck.counted) || notesOf(game).cards.length > deck.cards.length;
}

const put = (list, at, item) =>
  places(0, Math.max(at + 1, list.length)).map((n) => (n === at ? item : (list[n] ?? null)));

export const withCard = (game, place, card) => ({
  ...game,
  cards: put(game.cards, place, card),
  choice: null,
});

/** With no `choice`, the swap is taken back. */
export const withSwap = (game, turn, choice) => ({
  ...game,
  swaps: put(game.swaps, turn, choice && [choice.give, choice.take]),
  choice: null,
});

export const poolPlaces = (turn) => places(STACK_SIZE + POOL_SIZE * turn, POOL_SIZE);
export const turnOf = (place) => Math.floor((place - STACK_SIZE) / POOL_SIZE);
export const FIRST_STACK = places(0, STACK_SIZE);

/**
 * The moment at each Pool, the last being the present. `stack`, `pool` and `empty` hold places,
 * and `position.deck` is the deck as it was known then. `ending` is "won", "lost" or null.
 */
export function moments(game) {
  const { target, forgotten } = game;
  const names = (some) => some.map((place) => game.cards[place] ?? null);
  const found = [];
  let [stack, discards] = [FIRST_STACK, game.discards];
  for (let turn = 0; ; turn++) {
    const [pool, number] = [poolPlaces(turn), poolsBefore(game) + turn + 1];
    const noted = game.decks.findLast((each) => each.turn <= turn).deck;
    const jokers = noted.jokers ?? game.decks.at(-1).deck.jokers;
    const learned = learn({ ...noted, jokers }, seenCards(game, pool.at(-1) + 1));
    const [deck, notes] = [settled(learned), { ...learned, seen: noted.seen }];
    const position = { target, deck, stack: names(stack), pool: names(pool), discards, forgotten };
    const spent = number > poolsIn(deck);
    const empty = [...stack, ...(spent ? [] : pool)].filter((place) => !game.cards[place]);
    let ending = null;
    if (!position.stack.includes(null)) ending = isTarget(position) ? "won" : spent ? "lost" : null;
    const [give, take] = game.swaps[turn] ?? [];
    const mending = !ending && turn < game.swaps.length;
    found.push({ turn, number, stack, pool, empty, position, notes, ending, mending, give, take });
    if (ending || empty.length || !stack.includes(give)) return found;
    discards = [...discards, ...names([...pool.filter((place) => place !== take), give])];
    stack = stack.map((place) => (place === give ? take : place));
  }
}

export const present = (game) => moments(game).at(-1);

export const swapOf = (game, { give, take }) => ({
  discard: game.cards[give],
  take: game.cards[take],
});

/** The places of a swap's cards, preferring those of `like` where two cards are identical. */
export function placesOf(game, { stack, pool }, swap, like) {
  const find = (some, card, first) =>
    [...some.filter((place) => place === first), ...some].find((at) => game.cards[at] === card);
  return { give: find(stack, swap.discard, like?.give), take: find(pool, swap.take, like?.take) };
}
