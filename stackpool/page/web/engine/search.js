// The exact search, which is expectimax with a table of the positions already solved:
//     fail(position) = the mean, over Pools, of the least fail(position after a swap).
// A position is the cards held and unseen in each group. Pools that differ only by alike groups are
// visited once, and a Pool that holds a winning card is not visited at all.

/** @import { Group } from "./groups.js" */
/** @import { Goal } from "./rules.js" */

import { MAX_CARDS, POOL_SIZE, STACK_SIZE, TIE } from "../facts.js";
import { livePlans } from "./groups.js";
import { seeded, sum } from "./position.js";
import { BLANK, JOKER, KINDS, plansFor, QUADS, wins, winsWith } from "./rules.js";

const JUNK = 0; // the group of the cards that can only ever fill a place in the Stack
const ROW = MAX_CARDS + 1; // the stride of any array that is indexed by a number of cards
const SLOT = 3; // numbers in a slot of the hash table: a key, the chance of failing and the expected Pools
const VISIT_WORK = 250; // what it costs to begin on a position, in look-ups, by judgement

const PAUSE = Symbol("pause");

/** Ways to choose up to five cards: CHOOSE[n][k]. */
export const CHOOSE = Array.from({ length: ROW }, (_, n) => {
  const ways = [1];
  for (let k = 1; k <= POOL_SIZE; k++) ways.push((ways[k - 1] * Math.max(0, n - k + 1)) / k);
  return ways;
});

/** Zobrist hashing: a key is a sum of these, so a swap changes it by two subtractions. 47 bits keep sums exact. @param {number} seed @param {number} length */
function randomKeys(seed, length) {
  const random = seeded(Math.imul(seed + 1, 0x2c1b3c6d));
  return Float64Array.from({ length }, () => random() * 2 ** 47 + Math.floor(random() * 2 ** 15));
}

const STAGE_KEYS = randomKeys(-2, ROW * 32); // by cards unseen and Pools left
/** @type {Map<number, Float64Array>} */
const groupKeys = new Map();

/** By ROW × cards held + cards unseen. @param {Group} group */
function keysOf({ kind, least }) {
  const keys =
    groupKeys.get(kind + ROW * least) ??
    randomKeys(kind, (STACK_SIZE + 2) * ROW).map((key, at) =>
      Math.floor(at / ROW) + (at % ROW) < least ? 0 : key,
    );
  groupKeys.set(kind + ROW * least, keys);
  return keys;
}

export class Search {
  /**
   * @param {Goal} goal @param {Group[]} named
   * @param {number[][][] | null} plans If given, a card in none that is still live becomes junk.
   */
  constructor(goal, named, plans = null) {
    const junk = { kind: 0, least: 2 * ROW, members: [], standIns: Array(STACK_SIZE).fill(BLANK) };
    this.goal = goal;
    this.plans = plans;
    this.groups = [junk, ...named];
    this.keys = this.groups.map(keysOf);
    this.groupOf = Array(KINDS).fill(JUNK);
    for (const [at, { members }] of this.groups.entries()) {
      for (const card of members) this.groupOf[card] = at;
    }
    // Where any other card would do as well as junk, it is the first to give up and the last to take.
    this.junkIsWorst = plans !== null || goal.target >= QUADS;
    this.slots = new Float64Array(SLOT << 10);
    this.size = 0;
    this.work = 0; // look-ups so far
    this.pauseAt = Infinity;
  }

  /** @param {number[]} counts By card. */
  byGroup(counts) {
    const totals = this.groups.map(() => 0);
    for (let card = 0; card < KINDS; card++) totals[this.groupOf[card]] += counts[card];
    return totals;
  }

  /** The slot that holds `key`, or the empty one where it belongs. @param {number} key */
  find(key) {
    const { slots } = this;
    let at = SLOT * (key & (slots.length / SLOT - 1));
    while (slots[at] !== key && slots[at] !== 0) at = at + SLOT === slots.length ? 0 : at + SLOT;
    return at;
  }

  /** @param {number} key @param {number} fail @param {number} pools */
  store(key, fail, pools) {
    if (2 * SLOT * ++this.size > this.slots.length) {
      const old = this.slots;
      this.slots = new Float64Array(2 * old.length);
      for (let at = 0; at < old.length; at += SLOT) {
        if (old[at]) this.put(old[at], old[at + 1], old[at + 2]);
      }
    }
    return this.put(key, fail, pools);
  }

  /** @param {number} key @param {number} fail @param {number} pools */
  put(key, fail, pools) {
    const at = this.find(key);
    this.slots[at] = key;
    this.slots[at + 1] = fail;
    this.slots[at + 2] = pools;
    return at;
  }

  /** Move the groups that no longer matter into junk. @param {number[]} held @param {number[]} unseen @param {number} poolsLeft */
  settle(held, unseen, poolsLeft) {
    const { groups, plans } = this;
    const { groupOf } = plansFor(this.goal);
    const live = Array(KINDS).fill(!plans);
    if (plans) {
      const [has, left] = [Array(KINDS).fill(0), Array(KINDS).fill(0)];
      for (let at = 1; at < groups.length; at++) {
        has[groupOf[groups[at].members[0]]] += held[at];
        left[groupOf[groups[at].members[0]]] += unseen[at];
      }
      for (const plan of livePlans(plans, has, left, poolsLeft)) {
        for (const part of plan) live[part[0]] = live[JOKER] = true;
      }
    }
    for (let at = 1; at < groups.length; at++) {
      if (held[at] + unseen[at] < groups[at].least || !live[groupOf[groups[at].members[0]]]) {
        held[JUNK] += held[at];
        unseen[JUNK] += unseen[at];
        held[at] = unseen[at] = 0;
      }
    }
  }

  /**
   * The chance of failing and the expected Pools. It may change `held` and `unseen`.
   * @param {number[]} held @param {number[]} unseen @param {number} poolsLeft
   */
  value(held, unseen, poolsLeft) {
    this.settle(held, unseen, poolsLeft);
    let key = STAGE_KEYS[32 * sum(unseen) + poolsLeft];
    for (let at = 1; at < held.length; at++) key += this.keys[at][ROW * held[at] + unseen[at]];
    let slot = this.find(key);
    this.work += VISIT_WORK;
    if (!this.slots[slot]) {
      const [fail, pools] = this.visit(held, unseen, poolsLeft, key);
      slot = this.store(key, fail, pools);
      if (this.work > this.pauseAt) throw PAUSE;
    }
    return [this.slots[slot + 1], this.slots[slot + 2]];
  }

  /**
   * `value`, or null once `work` passes `pauseAt`. What was solved is kept, so ask again.
   * @param {number[]} held @param {number[]} unseen @param {number} poolsLeft
   */
  valueOrPause(held, unseen, poolsLeft) {
    try {
      return this.value(held, unseen, poolsLeft);
    } catch (thrown) {
      if (thrown === PAUSE) return null;
      throw thrown;
    }
  }

  /**
   * The chance of failing and the expected Pools, for a position that is not in the table yet.
   * @param {number[]} held @param {number[]} unseen @param {number} poolsLeft @param {number} key
   */
  visit(held, unseen, poolsLeft, key) {
    const { goal, groups, keys } = this;
    // `holders` are the groups with a card in the Stack, and `places` says where one such card is.
    // `order` lists the groups that a Pool may draw on without winning at once.
    /** @type {number[][]} */
    const [stack, holders, places, order] = [[], [], [], []];
    for (let at = 0; at < held.length; at++) {
      for (let copy = 0; copy < held[at]; copy++) stack.push(groups[at].standIns[copy]);
      if (held[at]) {
        holders.push(at);
        places.push(stack.length - 1);
      }
    }
    if (wins(goal, stack)) return [0, 0];
    if (!poolsLeft) return [1, 0];
    let others = 0; // unseen cards that do not win at once
    for (let at = 0; at < held.length; at++) {
      const card = groups[at].standIns[held[at]];
      const isOut = (/** @type {number} */ place, /** @type {number} */ n) =>
        holders[n] !== at && winsWith(goal, stack, place, card);
      if (unseen[at] && !places.some(isOut)) {
        order.push(at);
        others += unseen[at];
      }
    }
    const count = sum(unseen);
    const all = CHOOSE[count][POOL_SIZE];
    if (poolsLeft === 1) return [CHOOSE[others][POOL_SIZE] / all, 1];

    const trait = (/** @type {number} */ at) => (8 * groups[at].kind + held[at]) * ROW + unseen[at];
    order.sort((a, b) => trait(a) - trait(b));
    // By place in the order: where its run of alike groups ends.
    const ends = order.map((at) => 1 + order.findLastIndex((other) => trait(other) === trait(at)));
    const givers = this.junkIsWorst && held[JUNK] ? [JUNK] : holders;
    // For the Pool being dealt: the cards that it leaves, the groups to take from, and each swap's
    // chance of failing and Pools. `total` sums those two for the best swap, over all Pools.
    const left = [...unseen];
    const takers = Array(POOL_SIZE).fill(JUNK);
    const options = new Float64Array(2 * POOL_SIZE * STACK_SIZE);
    const total = new Float64Array(2);

    /** Add the best swap for the Pool at hand. @param {number} takes @param {number} ways @param {number} dealtKey */
    const choose = (takes, ways, dealtKey) => {
      let found = 0;
      let least = 2;
      let fewest = Infinity;
      for (let n = 0; n < takes; n++) {
        const taken = takers[n];
        if (taken === JUNK && takes > 1 && this.junkIsWorst) continue;
        const now = ROW * held[taken] + left[taken];
        const gain = keys[taken][now + ROW] - keys[taken][now];
        for (const given of givers) {
          const was = ROW * held[given] + left[given];
          const change = given === taken ? 0 : gain + keys[given][was - ROW] - keys[given][was];
          let slot = this.find(dealtKey + change);
          if (!this.slots[slot]) {
            const after = [...held];
            after[taken]++;
            after[given]--;
            const [fail, pools] = this.value(after, [...left], poolsLeft - 1);
            slot = this.find(dealtKey + change); // which differs from its key once settled
            if (!this.slots[slot]) slot = this.store(dealtKey + change, fail, pools);
          }
          least = Math.min(least, this.slots[slot + 1]);
          options[found++] = this.slots[slot + 1];
          options[found++] = this.slots[slot + 2];
        }
      }
      for (let at = 0; at < found; at += 2) {
        if (options[at] <= least + TIE) fewest = Math.min(fewest, options[at + 1]);
      }
      this.work += found / 2;
      total[0] += ways * least;
      total[1] += ways * fewest;
    };

    /**
     * Deal `need` more cards from `first` on. Along a run of alike groups, each gives no more than
     * the `most` of the one before, which `repeats` of them gave.
     * @type {(first: number, need: number, most: number, repeats: number, takes: number,
     *   ways: number, dealtKey: number) => void}
     */
    const deal = (first, need, most, repeats, takes, ways, dealtKey) => {
      for (let place = first; place < order.length; place = ends[place]) {
        const at = order[place];
        const follows = place === first && place > 0 && ends[place - 1] === ends[place];
        const now = ROW * held[at] + unseen[at];
        for (let drawn = 1; drawn <= Math.min(unseen[at], need, follows ? most : need); drawn++) {
          const same = follows && drawn === most ? repeats + 1 : 1;
          const more = (ways * CHOOSE[unseen[at]][drawn] * (ends[place] - place)) / same;
          const next = dealtKey + keys[at][now - drawn] - keys[at][now];
          const taking = same > 1 ? takes : takes + 1;
          if (same === 1) takers[takes] = at;
          left[at] = unseen[at] - drawn;
          if (drawn < need) deal(place + 1, need - drawn, drawn, same, taking, more, next);
          else choose(taking, more, next);
        }
        left[at] = unseen[at];
      }
    };

    const stage = STAGE_KEYS[32 * (count - POOL_SIZE) + poolsLeft - 1];
    deal(0, POOL_SIZE, 0, 0, 0, 1, key - STAGE_KEYS[32 * count + poolsLeft] + stage);
    return [total[0] / all, 1 + total[1] / all];
  }
}
