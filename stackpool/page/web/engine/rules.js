// What hand a Stack is, as in solver/rules.py and solver/reach.py. Cards are numbers here.

/** @import { Target } from "../facts.js" */
/** @import { State } from "./position.js" */
/** @typedef {{target: number, wild: boolean, aceLow: boolean}} Goal */

import { STACK_SIZE, TARGETS } from "../facts.js";

export const [TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL] =
  TARGETS.map(({ difficulty }) => difficulty);
export const [TEN, ACE] = [8, 12];
export const JOKER = 52;
export const KINDS = 53;
export const ANY = 53; // a card still to be chosen
export const BLANK = 54; // a card that helps nothing, even where jokers are wild
// Sets of ranks, with a bit for each from the two upward.
const WHEEL = 0b1_0000_0000_1111; // A-2-3-4-5
const BROADWAY = 0b1_1111_0000_0000; // ten to ace

/** @param {string} name */
export const targetOf = (name) => /** @type {Target} */ (TARGETS.find((t) => t.name === name));

/**
 * A plan is one way to make the hand, such as four kings: so many cards from each of some groups.
 * @param {Goal} goal
 */
export const plansFor = (goal) => TARGETS[goal.target - 1].plans[Number(goal.aceLow)];

/** Whether five cards are the target hand, and no better one. @param {Goal} goal @param {number[]} stack */
export function wins({ target, wild, aceLow }, stack) {
  // `once` to `five` are the sets of ranks held at least that often. `suits` is a set too.
  let once = 0;
  let twice = 0;
  let thrice = 0;
  let four = 0;
  let five = 0;
  let suits = 0;
  let ranks = 0;
  let wilds = 0;
  for (const card of stack) {
    if (card < JOKER) {
      const bit = 1 << (card >> 2);
      if (!(once & bit)) ranks++;
      five |= four & bit;
      four |= thrice & bit;
      thrice |= twice & bit;
      twice |= once & bit;
      once |= bit;
      suits |= 1 << (card & 3);
    } else if (card === ANY || (card === JOKER && wild)) wilds++;
    else {
      // A blank pairs with nothing, and spoils every flush and straight.
      ranks++;
      suits |= 0b110000;
    }
  }
  const suited = !(suits & (suits - 1));
  const mayMix = !suited || wilds > 0;
  const oneRepeats = !(twice & (twice - 1));
  if (target === TWO_PAIR) return ranks <= 3 && !thrice && mayMix;
  if (target === TRIPS) return ranks <= 3 && !four && oneRepeats && mayMix;
  if (target === FULL_HOUSE) return ranks <= 2 && !four;
  if (target === QUADS) return ranks <= 2 && !five && oneRepeats;
  const distinct = !twice && suits < 0b10000;
  const royal = distinct && !(once & ~BROADWAY);
  const inRow = once < 1 << ACE && once <= 31 * (once & -once);
  const lower = distinct && (inRow || (aceLow && !(once & ~WHEEL)));
  if (target === STRAIGHT) return (royal || lower) && mayMix;
  if (target === FLUSH) return suited && ranks + wilds >= 3 && (wilds > 0 || !(royal || lower));
  return suited && (target === STRAIGHT_FLUSH ? lower : royal);
}

/** The hand that a Stack makes, if it is higher than the target. @param {Goal} goal @param {number[]} stack */
export const betterHand = (goal, stack) =>
  TARGETS.slice(goal.target).findLast((hand) => wins({ ...goal, target: hand.difficulty }, stack));

/** Whether the Stack wins with `card` in one place. @param {Goal} goal @param {number[]} stack @param {number} place @param {number} card */
export function winsWith(goal, stack, place, card) {
  const given = stack[place];
  stack[place] = card;
  const won = wins(goal, stack);
  stack[place] = given;
  return won;
}

/**
 * Whether some order of the unseen cards, and some choice of the missing and unknown ones, lets
 * this Stack win. It builds hands card by card, and drops any that can no longer be the target.
 * @param {State} state @param {number[]} stack
 */
export function withinReach({ goal, unseen, poolsLeft, candidates, missing, unknown }, stack) {
  const held = unseen.map((_, card) => stack.filter((other) => other === card).length);
  const hand = Array(STACK_SIZE).fill(ANY);
  /**
   * The hand has `size` cards, the last `copies` of them being the card `first`. `takes` of them
   * must come from Pools, and `spare` more candidates can still be there.
   * @type {(size: number, first: number, copies: number, takes: number, spare: number) => boolean}
   */
  const extend = (size, first, copies, takes, spare) => {
    if (!wins(goal, hand)) return false;
    // Unknown cards could be whatever the hand still lacks, at one Pool each.
    if (STACK_SIZE - size <= Math.min(unknown, poolsLeft - takes)) return true;
    for (let card = first; card < KINDS; card++) {
      const [used, most] = [card === first ? copies : 0, held[card] + unseen[card]];
      const needed = takes + Number(used >= held[card]);
      const left = spare - Number(used >= most - candidates[card]);
      if (used >= most || needed > poolsLeft || left < 0) continue;
      hand[size] = card;
      if (extend(size + 1, card, used + 1, needed, left)) return true;
      hand[size] = ANY;
    }
    return false;
  };
  return extend(0, 0, 0, 0, candidates.reduce((a, b) => a + b) - missing);
}
