// A game is its cards in the order dealt, and its swaps as pairs of places in that order. So a card
// can be corrected wherever it now lies. What wins, and what is best, only the server knows.

import { deckOptions, poolsIn } from "./deck.js";
import { ask } from "./server.js";

const five = (first) => [0, 1, 2, 3, 4].map((step) => first + step);

/** `discards` and `forgotten` are from before the first Stack, for a game joined under way. */
export const newGame = (target, rest) => ({
  target,
  cards: [],
  swaps: [],
  discards: [],
  forgotten: 0,
  choice: null,
  ...rest,
});

export const seenCards = (game) => [...game.discards, ...game.cards.filter(Boolean)];

export function withCard(game, place, card) {
  const length = Math.max(place + 1, game.cards.length);
  const cards = Array.from({ length }, (_, at) => (at === place ? card : (game.cards[at] ?? null)));
  return { ...game, cards, choice: null };
}

export const withSwap = (game, { give, take }) => ({
  ...game,
  swaps: [...game.swaps, [give, take]],
  choice: null,
});

/** The moment at each Pool, the last being now. `stack` and `pool` hold places in `game.cards`. */
export function moments(game, deck) {
  const names = (places) => places.map((place) => game.cards[place] ?? null);
  const earlier = (game.discards.length + game.forgotten) / 5;
  const found = [];
  let [stack, discards] = [five(0), game.discards];
  for (const [give, take] of [...game.swaps, []]) {
    const pool = five(5 + 5 * found.length);
    const hand = { target: game.target, stack: names(stack), ...deckOptions(deck) };
    const position = { ...hand, pool: names(pool), discards, forgotten: game.forgotten };
    found.push({ number: earlier + found.length + 1, stack, pool, hand, position, give, take });
    discards = [...discards, ...names([...pool.filter((place) => place !== take), give])];
    stack = stack.map((place) => (place === give ? take : place));
  }
  return found;
}

/** "won", "lost" once the deck has run out, "open", or null while that is not known. */
export function outcome(game, deck) {
  const now = moments(game, deck).at(-1);
  if (now.hand.stack.includes(null)) return "open";
  const hand = ask("v1/hand", now.hand).value;
  if (!hand) return null;
  return hand.won ? "won" : now.number > poolsIn(deck) ? "lost" : "open";
}

export const gradeOf = (game, { position, give, take }) =>
  ask("v1/grade", { ...position, discard: game.cards[give], take: game.cards[take] });

/** The places of a swap's cards, preferring those of `like` where two cards are identical. */
export function placesOf(game, { stack, pool }, swap, like) {
  const find = (places, card) => places.find((place) => game.cards[place] === card);
  return {
    give: find([like?.give, ...stack], swap.discard),
    take: find([like?.take, ...pool], swap.take),
  };
}
