// How soon a Stack can make a straight. Its plans overlap too much for a sum of their weights to
// say, so this solves a simpler game: ranks alone, with every Pool dealt from the cards now unseen.

/** @import { Goal } from "./rules.js" */

import { POOL_SIZE, STACK_SIZE } from "../facts.js";
import { byPlanGroup } from "./groups.js";
import { sum } from "./position.js";
import { JOKER, plansFor } from "./rules.js";

// These two were chosen by judgement.
const DEPTH = 4; // Pools looked ahead. Past that, a hand takes a Pool for each gap and a bit more.
const FAILURE = 20; // the Pools that running out of cards counts as
const RANKS = 13;
const WILD = 1 << RANKS; // a hand is a bit for each rank held, plus this for each wild joker

// By a set of ranks: how many it has.
const BITS = new Uint8Array(WILD);
for (let ranks = 1; ranks < WILD; ranks++) BITS[ranks] = BITS[ranks >> 1] + (ranks & 1);

/** The Pools that each Stack can expect to need. @param {Goal} goal @param {number[][]} stacks @param {number[]} unseen @param {number} poolsLeft */
export function poolsToStraight(goal, stacks, unseen, poolsLeft) {
  const left = byPlanGroup(goal, unseen);
  const supply = [...left.slice(0, RANKS), left[JOKER]];
  const total = sum(unseen);
  const windows = plansFor(goal).plans.map((plan) => sum(plan.map(([rank]) => 1 << rank)));
  const gone = sum(supply.slice(0, RANKS).map((count, rank) => (count ? 0 : 1 << rank)));
  const depth = Math.min(DEPTH, poolsLeft);
  const known = new Float32Array((depth + 1) * (STACK_SIZE + 1) * WILD);

  /** The chance that a Pool holds none of some cards. @param {number} cards */
  function misses(cards) {
    let chance = 1;
    for (let n = 0; n < POOL_SIZE; n++) chance *= Math.max(0, total - cards - n) / (total - n);
    return chance;
  }

  /** @param {number} hand */
  function gaps(hand) {
    const wilds = hand >> RANKS;
    let fewest = Infinity;
    for (const window of windows) {
      const open = BITS[window & gone & ~hand] <= wilds + left[JOKER];
      if (open) fewest = Math.min(fewest, BITS[window & ~hand] - wilds);
    }
    return fewest;
  }

  /** With a card just taken, or `junk`, one must go. @param {number} hand @param {number} junk @param {number} ahead */
  function afterDiscard(hand, junk, ahead) {
    if (BITS[hand % WILD] + (hand >> RANKS) + junk <= STACK_SIZE) return value(hand, ahead);
    let best = FAILURE;
    for (let rest = hand % WILD; rest; rest &= rest - 1) {
      best = Math.min(best, value(hand - (rest & -rest), ahead));
    }
    return best;
  }

  /** @param {number} hand @param {number} ahead @returns {number} */
  function value(hand, ahead) {
    const slot = hand * (depth + 1) + ahead;
    known[slot] ||= 1 + work(hand, ahead);
    return known[slot] - 1;
  }

  /** @param {number} hand @param {number} ahead */
  function work(hand, ahead) {
    const missing = gaps(hand);
    if (missing <= 0) return 0;
    if (missing > ahead + poolsLeft - depth) return FAILURE;
    if (!ahead) return missing + 0.8;
    // The best take is the first of these that the Pool holds.
    const takes = [];
    for (let rank = 0; rank <= RANKS; rank++) {
      if (!supply[rank] || (rank < RANKS && (hand >> rank) & 1)) continue;
      takes.push({ cards: supply[rank], pools: afterDiscard(hand + (1 << rank), 0, ahead - 1) });
    }
    let [pools, cards, none] = [1, 0, 1];
    for (const take of takes.sort((a, b) => a.pools - b.pools)) {
      cards += take.cards;
      pools += (none - misses(cards)) * take.pools;
      none = misses(cards);
    }
    return pools + none * afterDiscard(hand, 1, ahead - 1);
  }

  /** @param {number} hand @param {number} card */
  const add = (hand, card) =>
    card < JOKER ? hand | (1 << (card >> 2)) : hand + (goal.wild ? WILD : 0);
  // A hand that lacks nothing has not won, since it is a straight flush, and is a swap away.
  return stacks.map((stack) => value(stack.reduce(add, 0), depth) || 1.5);
}
