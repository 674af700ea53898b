// The player of the rollouts, after strategies/counting.py. A plan is one way to make the hand, and
// a gap is a card that it still lacks. The player weighs each plan by how easily the unseen cards
// can fill its gaps, and makes the swap that leaves the greatest sum of weights.

/** @import { Goal } from "./rules.js" */

import { MAX_CARDS, POOL_SIZE, STACK_SIZE, TARGETS } from "../facts.js";
import { JOKER, KINDS, plansFor, winsWith } from "./rules.js";

export const WIN = 1e9; // the score of a swap that wins, above any sum of weights
// The most that a gap multiplies a weight by. It is below 1, by judgement, since a card still to
// come is never as good as one held.
const EASIEST = 0.8;

export class Player {
  /** @param {Goal} goal */
  constructor(goal, { base, pull } = TARGETS[goal.target - 1].player) {
    const { groupOf, plans } = plansFor(goal);
    this.goal = goal;
    this.groupOf = groupOf;
    this.plans = plans.map((plan) => Int32Array.from(plan.flat()));
    // By the unseen cards that could fill a gap: what it multiplies a plan's weight by.
    this.eases = Float64Array.from({ length: MAX_CARDS + 2 }, (_, n) =>
      Math.min(EASIEST, (base * n ** (1 + pull)) / (n + 1)),
    );
    this.held = new Int32Array(KINDS); // by group
    this.left = new Float64Array(KINDS); // by group. A card that may be missing counts in part.
    this.places = new Int32Array(KINDS); // by group: a bit for each place, the Stack's first
    this.ways = new Float64Array(STACK_SIZE + 1);
    this.scores = new Float64Array(STACK_SIZE * POOL_SIZE);
    this.poolsLeft = 0;
    this.gaps = 0; // in the plan last weighed
    this.nearMiss = false; // whether a Pool card could fill a plan, in the position last scored
  }

  /** What a gap multiplies a weight by, if `supply` unseen cards could fill it. @param {number} supply */
  ease(supply) {
    if (supply <= 0) return 0;
    const whole = supply | 0;
    return this.eases[whole] + (supply - whole) * (this.eases[whole + 1] - this.eases[whole]);
  }

  /** The weight of a plan, which lists each group and then the cards needed. @param {Int32Array} plan */
  weigh(plan) {
    const { held, left } = this;
    const jokers = this.goal.wild ? held[JOKER] : 0;
    let weight = 1;
    this.gaps = -jokers;
    for (let at = 0; at < plan.length; at += 2) {
      for (let gap = 0; gap < plan[at + 1] - held[plan[at]]; gap++) {
        weight *= this.ease(left[plan[at]] - gap);
        this.gaps++;
      }
    }
    if (this.gaps <= 0 || this.gaps > this.poolsLeft) return Number(this.gaps <= 0);
    return this.goal.wild && jokers + left[JOKER] > 0 ? this.weighWithJokers(plan) : weight;
  }

  /** Each choice of the gaps that wild jokers fill counts as a plan of its own. @param {Int32Array} plan */
  weighWithJokers(plan) {
    const { held, left, ways } = this; // ways: by the number of gaps left to jokers
    const most = Math.min(STACK_SIZE, held[JOKER] + Math.ceil(left[JOKER]));
    for (let jokers = 0; jokers <= most; jokers++) ways[jokers] = jokers ? 0 : 1;
    for (let at = 0; at < plan.length; at += 2) {
      const gaps = plan[at + 1] - held[plan[at]];
      for (let jokers = gaps > 0 ? most : -1; jokers >= 0; jokers--) {
        let total = 0;
        let filled = 1;
        for (let cards = 0; cards <= gaps; cards++) {
          if (jokers >= gaps - cards) total += filled * ways[jokers - gaps + cards];
          filled *= this.ease(left[plan[at]] - cards);
        }
        ways[jokers] = total;
      }
    }
    let weight = 0;
    let drawn = 1;
    for (let more = 0; held[JOKER] + more <= most; more++) {
      weight += drawn * ways[held[JOKER] + more];
      drawn *= this.ease(left[JOKER] - more);
    }
    return weight;
  }

  /** @param {Int32Array} plan @param {number} group @param {number} cards */
  weighWith(plan, group, cards) {
    this.held[group] += cards;
    const weight = this.weigh(plan);
    this.held[group] -= cards;
    return weight;
  }

  /**
   * The sum of weights after each move, or WIN. A move is POOL_SIZE × its place in the Stack + that
   * in the Pool. Unless `whole`, plans that no move touches are left out. The next call reuses
   * the list.
   * @param {number[]} stack @param {number[]} pool @param {number[]} unseen @param {number} poolsLeft
   */
  score(stack, pool, unseen, poolsLeft, whole = false) {
    const { goal, groupOf, held, left, places, scores } = this;
    this.poolsLeft = poolsLeft;
    for (let group = 0; group < KINDS; group++) held[group] = left[group] = places[group] = 0;
    for (let card = 0; card < KINDS; card++) left[groupOf[card]] += unseen[card];
    for (let place = 0; place < STACK_SIZE; place++) {
      held[groupOf[stack[place]]]++;
      places[groupOf[stack[place]]] |= 1 << place;
      places[groupOf[pool[place]]] |= 1 << (STACK_SIZE + place);
    }
    scores.fill(0);
    this.nearMiss = false;
    let before = 0;
    let near = false;
    const wilds = goal.wild ? held[JOKER] + left[JOKER] + places[JOKER] : 0;
    // Each plan adds only what a swap changes in its weight, so most are soon passed over.
    for (const plan of this.plans) {
      let touched = goal.wild ? places[JOKER] : 0;
      let open = true;
      for (let at = 0; open && at < plan.length; at += 2) {
        touched |= places[plan[at]];
        open = wilds > 0 || places[plan[at]] > 0 || left[plan[at]] > plan[at + 1] - 1;
      }
      if (!open || !(touched || whole)) continue;
      const now = this.weigh(plan);
      before += now;
      near ||= this.gaps <= 1;
      if (this.gaps > poolsLeft + 1) continue;
      const takers = touched >> STACK_SIZE;
      for (let give = 0; now > 0 && give < STACK_SIZE; give++) {
        if (!((touched >> give) & 1)) continue;
        const change = this.weighWith(plan, groupOf[stack[give]], -1) - now;
        for (let take = 0; take < POOL_SIZE; take++) {
          if (!((takers >> take) & 1)) scores[POOL_SIZE * give + take] += change;
        }
      }
      for (let take = 0; takers >> take; take++) {
        if (!((takers >> take) & 1)) continue;
        held[groupOf[pool[take]]]++;
        const best = this.weigh(plan);
        this.nearMiss ||= this.gaps <= 0;
        for (let give = 0; best > 0 && give < STACK_SIZE; give++) {
          const inPlan = (touched >> give) & 1;
          const weight = inPlan ? this.weighWith(plan, groupOf[stack[give]], -1) : best;
          scores[POOL_SIZE * give + take] += weight - now;
        }
        held[groupOf[pool[take]]]--;
      }
    }
    for (let move = 0; move < scores.length; move++) {
      const won =
        near && winsWith(goal, stack, Math.floor(move / POOL_SIZE), pool[move % POOL_SIZE]);
      scores[move] = won ? WIN : scores[move] + before;
    }
    return scores;
  }
}
