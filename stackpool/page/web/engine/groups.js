// Which cards a target cannot tell apart. For four of a kind, say, suits do not matter, so each rank
// is one group and a position is only a count for each. That makes an exact search small enough.
// "Junk" is any card that can no longer help. The twin is solver/methods/tables/grouping.py.

/** @import { Goal } from "./rules.js" */
/**
 * Groups of one `kind` are interchangeable. One with fewer than `least` cards in play is junk.
 * `standIns` are what its first, second, ... card in a Stack is judged as.
 * @typedef {{kind: number, least: number, members: number[], standIns: number[]}} Group
 */

import { POOL_SIZE, STACK_SIZE } from "../facts.js";
import { sum } from "./position.js";
import {
  ACE,
  FLUSH,
  FULL_HOUSE,
  JOKER,
  KINDS,
  plansFor,
  QUADS,
  ROYAL,
  TEN,
  TRIPS,
  TWO_PAIR,
} from "./rules.js";

// Kinds of group.
const ALIKE = 1; // any of the ranks or suits that the target treats alike
const ROYAL_PART = 2; // plus a suit: the single royal cards of a suit that also has duplicates
const LONE = 6; // plus a card: that card alone

/** @param {number} length @param {number} first @param {number} step */
const range = (length, first = 0, step = 1) => Array.from({ length }, (_, at) => first + step * at);

/** @param {number} kind @param {number} least @param {number[]} members @returns {Group} */
const group = (kind, least, members, step = 1) => ({
  kind,
  least: Math.max(1, least),
  members,
  standIns: range(STACK_SIZE).map((copy) => members[(copy * step) % members.length]),
});

/** @param {number} card */
const lone = (card) => group(LONE + card, 1, [card]);

/** The groups of one suit, for the royal flush. @param {number} suit @param {number[]} counts @param {number} wilds */
function royal(suit, counts, wilds) {
  const cards = range(STACK_SIZE, 4 * TEN + suit, 4);
  const single = cards.filter((card) => counts[card] < 2);
  const groups = cards.filter((card) => counts[card] > 1).map(lone);
  const kind = groups.length ? ROYAL_PART + suit : ALIKE;
  return single.length ? [...groups, group(kind, single.length - wilds, single)] : groups;
}

/** The groups for a game with these cards, or null if none are true to the rules. @param {Goal} goal @param {number[]} counts */
export function tableGroups({ target, wild, aceLow }, counts) {
  const wilds = wild ? counts[JOKER] : 0;
  const suits = range(4).map((suit) => range(13, suit, 4));
  const copies = suits.map((cards) => cards.map((card) => counts[card]).sort((a, b) => b - a));
  const ranks = (/** @type {number} */ least) =>
    range(13).map((rank) => group(ALIKE, least - wilds, range(4, 4 * rank)));
  const holdsRun = (/** @type {number[]} */ cards) =>
    /x{5}/.test(
      [...(aceLow ? [cards[ACE]] : []), ...cards].map((c) => (counts[c] ? "x" : " ")).join(""),
    );
  let groups = null;
  // With duplicates, two pair and three of a kind can be a flush, and a flush a full house.
  if (target === TWO_PAIR && !copies.some((n) => n[1] > 1 && n[2])) groups = ranks(2);
  if (target === TRIPS && !copies.some((n) => n[0] > 2 && n[2])) groups = ranks(2);
  if (
    target === FLUSH &&
    !copies.some((n) => n[0] > 3 || n[0] + n[1] > 4) &&
    !suits.some(holdsRun)
  ) {
    groups = suits.map((cards) => group(ALIKE, STACK_SIZE - wilds, cards, 2));
  }
  if (target === FULL_HOUSE) groups = ranks(2);
  if (target === QUADS) groups = ranks(4);
  if (target === ROYAL) groups = range(4).flatMap((suit) => royal(suit, counts, wilds));
  return groups && wilds ? [...groups, lone(JOKER)] : groups;
}

/**
 * The plans that can still be filled, given the cards held and unseen in each of their groups.
 * @param {number[][][]} plans @param {number[]} held @param {number[]} left @param {number} poolsLeft
 */
export const livePlans = (plans, held, left, poolsLeft) =>
  plans.filter((plan) => {
    let [gaps, short] = [-held[JOKER], -held[JOKER] - left[JOKER]];
    for (const part of plan) {
      const gap = Math.max(0, part[1] - held[part[0]]);
      gaps += gap;
      short += Math.max(0, gap - left[part[0]]);
    }
    return short <= 0 && gaps <= poolsLeft;
  });

/** Counts of cards, as counts of the plans' groups. A blank joker is in none. @param {Goal} goal @param {number[]} counts */
export function byPlanGroup(goal, counts) {
  const { groupOf } = plansFor(goal);
  const totals = Array(KINDS).fill(0);
  for (let card = 0; card < (goal.wild ? KINDS : JOKER); card++)
    totals[groupOf[card]] += counts[card];
  return totals;
}

/** @param {number[]} counts @returns {number[]} */
export const cardsOf = (counts) => counts.flatMap((count, card) => Array(count).fill(card));

/** @param {number[]} cards */
export function countsOf(cards) {
  const counts = Array(KINDS).fill(0);
  for (const card of cards) counts[card]++;
  return counts;
}

/**
 * A group for each card that matters, which is true for any deck. Where a plan is a whole hand,
 * `plans` are those still live, and a card in none of them is junk.
 * @param {Goal} goal @param {number[]} counts
 */
export function cardGroups(goal, counts) {
  const { groupOf, plans: all } = plansFor(goal);
  const whole = ![TWO_PAIR, TRIPS, QUADS].includes(goal.target);
  const plans = whole ? livePlans(all, countsOf([]), byPlanGroup(goal, counts), STACK_SIZE) : null;
  const live = new Set([...(plans ?? []).flat().map(([part]) => part), goal.wild && JOKER]);
  const cards = range(KINDS).filter((card) => counts[card] && (!whole || live.has(groupOf[card])));
  return { groups: cards.map(lone), plans };
}

/**
 * At most how many positions a table holds, from `unseen` cards and `pools` Pools left onward.
 * @param {Group[]} groups @param {number[]} counts @param {number} unseen @param {number} pools
 */
export function countPositions(groups, counts, unseen, pools) {
  const sized = groups.map((each) => ({ ...each, size: sum(each.members.map((c) => counts[c])) }));
  const asJunk = sum(sized.map(({ size, least }) => size - Math.min(size, least - 1)));
  const spare = sum(counts) - asJunk;
  // By the cards held and unseen in groups that are not junk, and the junk that those rule out.
  const [ROW, PLANE] = [spare + 1, (spare + 1) * (unseen + 1)];
  let ways = new Float64Array(PLANE * (STACK_SIZE + 1));
  ways[0] = 1;
  for (const kind of new Set(groups.map((each) => each.kind))) {
    const room = sized.filter((each) => each.kind === kind && each.size >= each.least);
    const placed = [ways, ...room.map(() => new Float64Array(ways.length))];
    // Larger groups are placed first, so that each multiset is counted once.
    for (let size = Math.max(...room.map((each) => each.size)); size >= room[0]?.least; size--) {
      const fit = room.filter((each) => each.size >= size).length;
      for (let held = 0; held <= Math.min(size, STACK_SIZE); held++) {
        const shift = PLANE * held + ROW * (size - held) + room[0].least - 1;
        const last = ROW * (unseen + 1 - size + held);
        for (let count = 0; count < fit; count++) {
          for (let at = 0; at + shift < ways.length; at++) {
            if (placed[count][at] && at % PLANE < last)
              placed[count + 1][at + shift] += placed[count][at];
          }
        }
      }
    }
    ways = placed.reduce((total, each) => total.map((count, at) => count + each[at]));
  }
  return ways.reduce((total, count, at) => {
    const [held, left] = [Math.floor(at / PLANE), Math.floor((at % PLANE) / ROW)];
    const fits = (/** @type {number} */ n) =>
      left <= n && n + STACK_SIZE - held - left <= spare - (at % ROW);
    return count ? total + count * range(pools, unseen, -POOL_SIZE).filter(fits).length : total;
  }, 0);
}
