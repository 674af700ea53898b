// Rollouts: seeded games from a position, played to the end by the player of player.js.

/** @import { State } from "./position.js" */
/**
 * By game: 1 for a loss, and the Pools dealt. `spoilt` counts the losses in which a plan was filled
 * but made a better hand, which the player does not see coming and the best play may.
 * @typedef {{lost: number[], pools: number[], spoilt: number}} Outcomes
 */

import { POOL_SIZE, STACK_SIZE } from "../facts.js";
import { shuffle } from "./deck.js";
import { cardsOf } from "./groups.js";
import { Player, WIN } from "./player.js";
import { seeded, sum } from "./position.js";
import { JOKER, wins } from "./rules.js";

const SLICE = 250; // decisions between pauses: a few milliseconds, chosen by judgement

/** The unseen cards, with each that may be missing counted by its chance of being there. @param {number[]} unseen @param {number[]} candidates @param {number} missing */
export function expected(unseen, candidates, missing) {
  if (!missing) return unseen;
  const doubt = missing / sum(candidates);
  return unseen.map((count, card) => count - doubt * candidates[card]);
}

/** Games from one position. Every Stack meets the same deals, in the same order. */
export class Playouts {
  /** @param {State} state @param {number[][]} stacks An empty one is dealt afresh in each game. */
  constructor(state, stacks) {
    this.state = state;
    this.stacks = stacks.map((stack) => [...stack].sort((a, b) => a - b));
    this.player = new Player(state.goal);
    this.known = cardsOf(state.unseen.map((count, card) => count - state.candidates[card]));
    this.doubtful = cardsOf(state.candidates);
    this.seed = state.unseen.reduce((seed, count) => Math.imul(seed, 31) + count, state.poolsLeft);
    /** @type {Outcomes[]} */
    this.outcomes = stacks.map(() => ({ lost: [], pools: [], spoilt: 0 }));
  }

  /** The order of the cards in one game, and those that it gives for the unknown ones. @param {number} game */
  deal(game) {
    const random = seeded(this.seed ^ Math.imul(game + 1, 0x2c1b3c6d));
    const present = shuffle([...this.doubtful], random).slice(this.state.missing);
    const added = Array.from({ length: this.state.unknown }, () => Math.floor(random() * JOKER));
    return { order: shuffle(this.known.concat(present, added), random), added };
  }

  /**
   * Play one game, add it to `outcomes`, and give its Pools. The player is told the unknown cards.
   * @param {number[]} start @param {{order: number[], added: number[]}} deal @param {Outcomes} outcomes
   */
  play(start, { order, added }, outcomes) {
    const { goal, missing, poolsLeft } = this.state;
    const [unseen, candidates] = [[...this.state.unseen], [...this.state.candidates]];
    for (const card of added) unseen[card]++;
    let dealt = 0;
    const draw = (/** @type {number} */ count) => {
      const cards = order.slice(dealt, dealt + count);
      dealt += count;
      for (const card of cards) candidates[card] = Math.min(candidates[card], --unseen[card]);
      return cards;
    };
    const stack = start.length ? [...start] : draw(STACK_SIZE);
    let [won, spoilt, pools] = [wins(goal, stack), false, 0];
    while (!won && pools < poolsLeft) {
      const pool = draw(POOL_SIZE);
      const left = expected(unseen, candidates, missing);
      const scores = this.player.score(stack, pool, left, poolsLeft - ++pools);
      let best = 0;
      for (let move = 1; move < scores.length; move++) if (scores[move] > scores[best]) best = move;
      stack[Math.floor(best / POOL_SIZE)] = pool[best % POOL_SIZE];
      won = scores[best] === WIN;
      spoilt ||= this.player.nearMiss;
    }
    outcomes.lost.push(Number(!won));
    outcomes.pools.push(pools);
    outcomes.spoilt += Number(spoilt && !won);
    return pools;
  }

  /** Play on until each of these Stacks has had `games`. It yields the share done. @param {number[]} which @param {number} games */
  *playUpTo(which, games) {
    const first = Math.min(games, ...which.map((at) => this.outcomes[at].lost.length));
    let decisions = 0;
    for (let game = first; game < games; game++) {
      const deal = this.deal(game);
      for (const at of which) {
        const outcomes = this.outcomes[at];
        if (outcomes.lost.length > game) continue;
        decisions += 1 + this.play(this.stacks[at], deal, outcomes);
      }
      if (decisions < SLICE) continue;
      decisions = 0;
      yield (game - first) / (games - first);
    }
  }
}
