// What hand a Stack is, as in solver/rules.py and solver/reach.py. Cards are numbers here.

/** @import { Target } from "../facts.js" */
/** @typedef {{target: number, wild: boolean, aceLow: boolean}} Goal */

import { STACK_SIZE, TARGETS } from "../facts.js";

export const [TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL] =
  TARGETS.map(({ difficulty }) => difficulty);
export const [TEN, ACE] = [8, 12];
export const JOKER = 52;
export const KINDS = 53;
export const ANY = 53; // a card still to be chosen
export const BLANK = 54; // a card that helps nothing, even where jokers are wild
const [WHEEL, BROADWAY] = [0b1_0000_0000_1111, 0b1_1111_0000_0000];

/** @param {string} name */
export const targetOf = (name) => /** @type {Target} */ (TARGETS.find((t) => t.name === name));

/** @param {Goal} goal */
export const plansFor = (goal) => TARGETS[goal.target - 1].plans[Number(goal.aceLow)];

/** Whether five cards are the target hand, and no better one. @param {Goal} goal @param {number[]} stack */
export function wins({ target, wild, aceLow }, stack) {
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

/** Whether the Stack wins with `card` in one place. @param {Goal} goal @param {number[]} stack @param {number} place @param {number} card */
export function winsWith(goal, stack, place, card) {
  const given = stack[place];
  stack[place] = card;
  const won = wins(goal, stack);
  stack[place] = given;
  return won;
}

/**
 * Whether some order of the unseen cards lets this Stack win.
 * @param {Goal} goal @param {number[]} stack @param {number[]} unseen @param {number} poolsLeft
 */
export function withinReach(goal, stack, unseen, poolsLeft) {
  const held = unseen.map((_, card) => stack.filter((other) => other === card).length);
  const hand = Array(STACK_SIZE).fill(ANY);
  /** @type {(size: number, first: number, copies: number, takes: number) => boolean} */
  const extend = (size, first, copies, takes) => {
    if (!wins(goal, hand)) return false;
    if (size === STACK_SIZE) return true;
    for (let card = first; card < KINDS; card++) {
      const used = card === first ? copies : 0;
      const needed = takes + Number(used >= held[card]);
      if (used >= held[card] + unseen[card] || needed > poolsLeft) continue;
      hand[size] = card;
      if (extend(size + 1, card, used + 1, needed)) return true;
      hand[size] = ANY;
    }
    return false;
  };
  return extend(0, 0, 0, 0);
}
