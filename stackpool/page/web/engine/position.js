// A position in numbers, for the solvers. A card is its number, and a list of counts has the
// copies of each of the 53 kinds of card.

/** @import { Deck, Position, Swap } from "../facts.js" */
/** @import { Goal } from "./rules.js" */
/**
 * `unseen` is by card, and includes the `missing` cards and any forgotten discards. `candidates`
 * are those of them that could be missing. `unknown` more cards are in the deck, though nobody has
 * seen what they are. An opening has no Stack or Pool yet.
 * @typedef {{goal: Goal, stack: number[], pool: number[], unseen: number[], poolsLeft: number,
 *   missing: number, candidates: number[], unknown: number}} State
 */

import { POOL_SIZE } from "../facts.js";
import { JOKER, numbered, tally } from "./cards.js";
import { havingDealt, poolsIn, settled, without } from "./deck.js";
import { betterHand, targetOf, wins } from "./rules.js";

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {{target: string, deck: Deck}} game @returns {Goal} */
const goalOf = ({ target, deck }) => ({
  target: targetOf(target).difficulty,
  wild: deck.jokers === "wild" && deck.cards.includes(JOKER),
  aceLow: deck.ace_low,
});

/** @param {Position} position */
export const isTarget = (position) => wins(goalOf(position), position.stack.map(numbered));

/** @param {{target: string, deck: Deck} & Partial<Position>} position @returns {State} */
export function stateOf({ target, deck: given, stack = [], pool = [], discards = [], ...rest }) {
  const dealt = [...stack, ...pool, ...discards];
  const deck = settled(havingDealt(given, dealt));
  const unseen = without(deck.cards, dealt);
  const doubtful = deck.missing ? without(deck.cards, deck.seen) : [];
  // Where any unseen card could be missing, the missing ones are just like forgotten discards.
  const missing = doubtful.length < unseen.length ? deck.missing : 0;
  const played = (pool.length + discards.length + (rest.forgotten ?? 0)) / POOL_SIZE;
  return {
    goal: goalOf({ target, deck }),
    stack: stack.map(numbered),
    pool: pool.map(numbered),
    unseen: tally(unseen),
    poolsLeft: poolsIn(deck) - played,
    missing,
    candidates: tally(missing ? doubtful : []),
    unknown: deck.unknown,
  };
}

/** The better hand that these cards make in place of the target, if any. @param {Position} position @param {string[]} stack */
export const overshoot = (position, stack) =>
  isTarget({ ...position, stack }) ? undefined : betterHand(goalOf(position), stack.map(numbered));

/** @param {State} state @param {Swap} swap */
export function stackAfter({ stack }, { discard, take }) {
  const given = stack.indexOf(numbered(discard));
  return stack.map((card, place) => (place === given ? numbered(take) : card));
}

/** A stream of numbers from 0 to 1 that is the same in every browser. @param {number} seed */
export function seeded(seed) {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}
