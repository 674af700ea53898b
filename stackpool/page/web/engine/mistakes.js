// What was wrong with a swap. It tries the possible faults from the plainest on, and words the first
// that sets this swap apart from the better one. The twin is strategies/advisor/mistakes.py.

/** @import { Position, Swap } from "../facts.js" */
/** @import { State } from "./position.js" */

import { CARDS, RANK_PLURALS, STACK_SIZE, SUIT_PLURALS } from "../facts.js";
import { numbered } from "./cards.js";
import { stackAfter, stateOf, sum } from "./position.js";
import { Prospects, rankSign, some } from "./reasons.js";
import {
  ANY,
  betterHand,
  FLUSH,
  JOKER,
  KINDS,
  plansFor,
  STRAIGHT,
  targetOf,
  wins,
} from "./rules.js";
import { counted, inLetters, listed, marked } from "./words.js";

/** The fewest swaps that could win, and the unseen cards that would make it one fewer. @param {State} state @param {number[]} stack */
function nearness({ goal, unseen }, stack) {
  const [left, outs] = [[...unseen], new Set()];
  /** @type {(hand: number[], first: number) => boolean} */
  const completes = (hand, first) => {
    const gap = hand.indexOf(ANY);
    if (!wins(goal, hand)) return false;
    let found = gap < 0;
    for (let card = first; gap >= 0 && card < KINDS; card++) {
      if (!left[card]) continue;
      [hand[gap], left[card]] = [card, left[card] - 1];
      if (completes(hand, card)) found = Boolean(outs.add(card));
      [hand[gap], left[card]] = [ANY, left[card] + 1];
    }
    return found;
  };
  for (let swaps = 1; swaps <= STACK_SIZE; swaps++) {
    for (let given = 1; given < 1 << STACK_SIZE; given++) {
      const hand = stack.map((card, place) => ((given >> place) & 1 ? ANY : card));
      if (hand.filter((card) => card === ANY).length === swaps) completes(hand, 0);
    }
    if (outs.size) return { swaps, outs: sum(unseen.filter((_, card) => outs.has(card))) };
  }
  return null;
}

/** @param {State} state @param {number[][]} plan */
function planName({ goal }, plan) {
  const [[first], [last]] = [plan[0], plan[plan.length - 1]];
  if (goal.target === FLUSH) return `a flush in ${SUIT_PLURALS[first]}`;
  if (goal.target === STRAIGHT) return `a straight from ${rankSign(first)} to ${rankSign(last)}`;
  if (plan.length === STACK_SIZE)
    return `a run from ${marked(CARDS[first])} to ${marked(CARDS[last])}`;
  return plan.map(([rank, need]) => `${inLetters(need)} ${RANK_PLURALS[rank]}`).join(" with ");
}

/** Why a plan cannot be filled after a swap. @param {Position} position @param {State} state @param {Swap} swap @param {number[][]} plan */
function closed({ pool, discards }, state, swap, plan) {
  const { held, left } = new Prospects(state, stackAfter(state, swap));
  const short = plan.filter(([group, need]) => held[group] + left[group] < need).map(([g]) => g);
  if (state.goal.wild) short.push(JOKER);
  const { groupOf } = plansFor(state.goal);
  const the = (/** @type {string[]} */ cards) =>
    listed(
      cards
        .filter((card) => short.includes(groupOf[numbered(card)]))
        .map((c) => `the ${marked(c)}`),
    );
  const name = planName(state, plan);
  const verdict = `${name} ${name.startsWith("a ") ? "is" : "are"} no longer possible`;
  if (new Prospects(state, [...state.stack, ...state.pool]).of(plan).short) {
    const gone = the(discards);
    return gone ? `${verdict}, with ${gone} already discarded` : `${verdict} with this deck`;
  }
  const [lost, given] = [
    the(pool.filter((_, at) => at !== pool.indexOf(swap.take))),
    the([swap.discard]),
  ];
  const acts = [
    lost && `taking the ${marked(swap.take)} discards ${lost}`,
    given && `you gave up ${given}`,
  ];
  return `${acts.filter(Boolean).join(", and ")}, so ${verdict}`;
}

/** The plainest way in which `played` falls short of `best`. @param {Position} position @param {Swap} played @param {Swap} best */
export function diagnose(position, played, best) {
  const [state, { phrase }] = [stateOf(position), targetOf(position.target)];
  const { goal, poolsLeft } = state;
  const stacks = [played, best].map((swap) => stackAfter(state, swap));
  if (wins(goal, stacks[1])) {
    const made = betterHand(goal, stacks[0]);
    return made
      ? `that makes ${made.phrase}, and a better hand does not count`
      : `the ${marked(best.take)} would have made ${phrase} at once`;
  }
  const { groupOf, plans } = plansFor(goal);
  const [mine, better] = stacks.map((stack) => new Prospects(state, stack));

  // What the Stack looks to be for, to a player who has not counted the cards.
  const least = Math.min(...plans.map((plan) => mine.of(plan).gap));
  const apparent = plans.filter((plan) => mine.of(plan).gap === least);
  const taken = groupOf[numbered(played.take)];
  const chosen = apparent.find(
    (plan) =>
      least < better.of(plan).gap ||
      (taken === JOKER && goal.wild) ||
      plan.some(([g]) => g === taken),
  );
  if (chosen && apparent.every((plan) => mine.of(plan).short)) {
    return closed(position, state, played, chosen);
  }
  const lost = plans.filter((plan) => mine.of(plan).short && !better.of(plan).short);
  const aim = better.likeliest(plans);
  if (lost.includes(aim)) return closed(position, state, played, aim);
  const [near, nearer] = stacks.map((stack) => nearness(state, stack));
  if (near && nearer && near.swaps > nearer.swaps) {
    const late = near.swaps > poolsLeft ? `, with ${counted(poolsLeft, "Pool")} left` : "";
    return `it leaves you ${some(near.swaps, "card", "cards")} from ${phrase}, when you could have been ${inLetters(nearer.swaps)} away${late}`;
  }
  if (near && nearer && near.outs < nearer.outs) {
    const helping = some(near.outs, "unseen card brings", "unseen cards bring");
    return `after it ${helping} ${phrase} nearer, against ${inLetters(nearer.outs)} after the better swap`;
  }
  if (lost.length) return closed(position, state, played, better.likeliest(lost));
  const weaker = plans.filter((p) => !better.of(p).short && mine.of(p).gap > better.of(p).gap);
  return weaker.length
    ? `it holds fewer cards towards ${planName(state, better.likeliest(weaker))}`
    : "no one card is to blame: it is a worse fit for the Pools that may come";
}
