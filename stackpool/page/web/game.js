// A game is its cards in the order dealt, and its swaps as pairs of places in that order. The
// present is the first Pool that lacks a card or a swap. So anything earlier can be taken back and
// entered again, and all that came after it still stands.

import { poolsIn } from "./engine/deck.js";
import { deckFrom, entry, isComplete, knowledgeFrom } from "./engine/knowledge.js";
import { isTarget } from "./engine/position.js";
import { POOL_SIZE, STACK_SIZE } from "./facts.js";

const places = (first, length) => Array.from({ length }, (_, step) => first + step);

/** A game with no cards yet. `rest` overrules any of its fields. */
export const newGame = (target, start, rest) => ({
  target,
  began: Date.now(),
  start, // what was known of the deck as the game began
  record: null, // the number of the record that it adds to; null for practice or a linked position
  notes: [], // `entries` about the deck, each made at some `turn`, when `at` cards had been dealt
  cards: [], // A card's index here is its "place". One that was taken back is null.
  swaps: [], // for each turn, the places of the card given up and the card taken
  discards: [], // For a game joined late: the earlier discards that the player can name,
  recalled: [], // the turn at which each of those was named,
  forgotten: 0, // and the number that they cannot name.
  choice: null, // a swap that is marked, but not yet confirmed
  ...rest,
});

const namedBy = (game, turn) => game.discards.filter((_, at) => game.recalled[at] <= turn);

/** The cards named by some turn, among the first `most` dealt. By default, all of them. */
export const seenCards = (game, turn = Infinity, most = Infinity) => [
  ...namedBy(game, turn),
  ...game.cards.slice(0, most).filter(Boolean),
];

export const poolsBefore = (game) => (game.discards.length + game.forgotten) / POOL_SIZE;

/** The size of a deck that has `left` cards when the Pool of this turn is due. */
export const sizeWith = (game, turn, left) =>
  STACK_SIZE + POOL_SIZE * (poolsBefore(game) + turn) + left;

/**
 * The game with a note of `entries`. If `left` is given, the deck ran out with that many cards left.
 * That is kept in place of a count, which would go wrong if the Pools before it were corrected.
 */
export const noting = (game, entries, left) => ({
  ...game,
  notes: [...game.notes, { turn: game.swaps.length, at: game.cards.length, entries, left }],
});

/** The entries that the game adds to its deck's record, up to a `turn` and its first `most` cards. */
export function observations(game, turn = Infinity, most = Infinity) {
  const seen = (dealt) => entry("seen", seenCards(game, turn, Math.min(dealt, most)));
  const noted = (note) => [
    seen(note.at),
    ...note.entries,
    ...(note.left >= 0 ? [entry("count", sizeWith(game, note.turn, note.left))] : []),
  ];
  const entries = [...game.notes.filter((note) => note.turn <= turn).flatMap(noted), seen(most)];
  return entries.filter(({ kind, text }) => kind !== "seen" || text);
}

/** What was known of the deck at that point in the game, or by default now. */
export const knownIn = (game, turn, most) =>
  knowledgeFrom(observations(game, turn, most), game.start);

export const deckOf = (game) => deckFrom(knownIn(game));

/** Whether the deck has proved wrong or is being learned, and may hold more surprises. */
export function inDoubt(game) {
  const known = knownIn(game);
  const grown = known.possible.length > knownIn(game, Infinity, 0).possible.length;
  return (grown || known.unchecked || known.count !== null) && !isComplete(known);
}

/** A copy of `list` with `item` at one index. Any gap before it is filled with null. */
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

/** The game with one of its named discards forgotten again. */
export function withoutDiscard(game, card) {
  const kept = (_, at) => at !== game.discards.lastIndexOf(card);
  const [discards, recalled] = [game.discards.filter(kept), game.recalled.filter(kept)];
  return { ...game, discards, recalled, forgotten: game.forgotten + 1 };
}

export const poolPlaces = (turn) => places(STACK_SIZE + POOL_SIZE * turn, POOL_SIZE);
export const turnOf = (place) => Math.floor((place - STACK_SIZE) / POOL_SIZE);
export const FIRST_STACK = places(0, STACK_SIZE);

/**
 * The moment at each Pool, the last being the present. `stack`, `pool` and `empty` hold places,
 * and `known` is what was known of the deck then. `ending` is "won", "lost" or null.
 */
export function moments(game) {
  const names = (some) => some.map((place) => game.cards[place] ?? null);
  const { jokers } = knownIn(game); // A ruling holds from the start, once it is known.
  const found = [];
  let [stack, swappedOut] = [FIRST_STACK, []];
  for (let turn = 0; ; turn++) {
    const [pool, number] = [poolPlaces(turn), poolsBefore(game) + turn + 1];
    const then = knownIn(game, turn, pool.at(-1) + 1);
    const known = { ...then, jokers: then.jokers ?? jokers };
    const [deck, named] = [deckFrom(known), namedBy(game, turn)];
    const position = {
      target: game.target,
      deck,
      stack: names(stack),
      pool: names(pool),
      discards: [...named, ...swappedOut],
      forgotten: POOL_SIZE * poolsBefore(game) - named.length,
    };
    const spent = number > poolsIn(deck);
    const empty = [...stack, ...(spent ? [] : pool)].filter((place) => !game.cards[place]);
    let ending = null;
    if (!position.stack.includes(null)) ending = isTarget(position) ? "won" : spent ? "lost" : null;
    const [give, take] = game.swaps[turn] ?? [];
    const mending = !ending && turn < game.swaps.length;
    found.push({ turn, number, stack, pool, empty, position, known, ending, mending, give, take });
    if (ending || empty.length || !stack.includes(give)) return found;
    swappedOut = [...swappedOut, ...names([...pool.filter((place) => place !== take), give])];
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
