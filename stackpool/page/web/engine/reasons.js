// A hint in words. Its reason names the plan that the Stack is nearest, and what can still fill it.
// The twins are strategies/advisor/reasons.py and hints.py.

/** @import { Deck, Hint, Position, RankedSwap } from "../facts.js" */
/** @import { State } from "./position.js" */

import {
  CARDS,
  RANK_NAMES,
  RANK_PLURALS,
  RANKS,
  STACK_SIZE,
  SUIT_NAMES,
  SUIT_PLURALS,
} from "../facts.js";
import { byPlanGroup, countsOf } from "./groups.js";
import { stackAfter, stateOf, sum } from "./position.js";
import {
  JOKER,
  plansFor,
  ROYAL,
  STRAIGHT,
  TEN,
  targetOf,
  wins,
  winsWith,
  withinReach,
} from "./rules.js";
import { capital, counted, inLetters, listed, marked } from "./words.js";

/** @param {number} count @param {string} noun @param {string} plural */
export const some = (count, noun, plural) =>
  `${count ? inLetters(count) : "no"} ${count === 1 ? noun : plural}`;

/** For each group that plans draw on, the cards held and the cards unseen. */
export class Prospects {
  /** @param {State} state @param {number[]} cards */
  constructor({ goal, unseen }, cards) {
    this.held = byPlanGroup(goal, countsOf(cards));
    this.left = byPlanGroup(goal, unseen);
  }

  /** The cards that a plan can no longer get, those that it lacks, and their supply. @param {number[][]} plan */
  of(plan) {
    const { held, left } = this;
    let [short, gaps, supply] = [0, 0, 1];
    for (const [group, need] of plan.filter((part) => part[1] > held[part[0]])) {
      gaps += need - held[group];
      short += Math.max(0, need - held[group] - left[group]);
      supply *= left[group];
    }
    const gap = Math.max(0, gaps - held[JOKER]);
    return { short: Math.max(0, short - held[JOKER] - left[JOKER]), gaps, gap, supply };
  }

  /** Of those that can be filled, the nearest and then the best supplied. @param {number[][][]} plans */
  likeliest(plans) {
    const all = plans.map((plan) => ({ plan, ...this.of(plan) }));
    return all.sort((a, b) => a.short - b.short || a.gaps - b.gaps || b.supply - a.supply)[0].plan;
  }
}

/** @param {number} rank */
export const rankSign = (rank) => RANKS[rank].replace("T", "10");

/** The plan that a Stack is nearest, and what can still fill it. @param {State} state @param {number[]} stack */
function explain(state, stack) {
  const { goal, unseen } = state;
  const { unit, plans } = plansFor(goal);
  const prospects = new Prospects(state, stack);
  const { held, left } = prospects;
  const groups = prospects.likeliest(plans).map(([group]) => group);
  const [have, gaps] = [groups.filter((g) => held[g]), groups.filter((g) => !held[g])];
  const jokers = held[JOKER] ? [some(held[JOKER], "wild joker", "wild jokers")] : [];
  if (groups.length < STACK_SIZE) {
    const [one, many] = unit === "suit" ? [SUIT_NAMES, SUIT_PLURALS] : [RANK_NAMES, RANK_PLURALS];
    const named = have.length ? have : groups;
    const [own, more] = [held, left].map((n) => named.map((g) => some(n[g], one[g], many[g])));
    return named.length === 1 && !jokers.length
      ? `${own[0]} held, ${inLetters(left[named[0]])} unseen`
      : `${listed([...own, ...jokers])} held; ${listed(more)} unseen`;
  }
  const name = (/** @type {number} */ g) =>
    goal.target === STRAIGHT ? rankSign(g) : marked(CARDS[g]);
  const own = listed([...have.map(name), ...jokers]);
  if (!own) {
    return `nothing held helps yet, but ${name(gaps[0])} to ${name(gaps[gaps.length - 1])} is still open`;
  }
  if (gaps.length - held[JOKER] <= 1) {
    const outs = unseen.filter((_, card) => stack.some((_, at) => winsWith(goal, stack, at, card)));
    return `${own} held; ${some(sum(outs), "unseen card wins", "unseen cards win")}`;
  }
  const wanted = [
    ...gaps.filter((g) => left[g]).map(name),
    ...(left[JOKER] ? ["a wild joker"] : []),
  ];
  return `${own} held; ${listed(wanted)} still unseen`;
}

/** Why no shuffle of the deck can win, or null if one can. @param {{target: string, deck: Deck}} game */
export function whyImpossible({ target, deck }) {
  const state = stateOf({ target, deck });
  const { goal, unseen } = state;
  if (withinReach({ ...state, poolsLeft: STACK_SIZE }, [])) return null;
  const absent = RANK_PLURALS.filter((_, r) => r >= TEN && !sum(unseen.slice(4 * r, 4 * r + 4)));
  return goal.target === ROYAL && absent.length > (goal.wild ? unseen[JOKER] : 0)
    ? `the deck has no ${absent.join(" or ")}`
    : `the deck does not hold ${targetOf(target).lacks}`;
}

/** @param {Position} position @param {RankedSwap[]} swaps Best first. @returns {Hint} */
export function worded(position, swaps) {
  const [state, { phrase }, [best]] = [stateOf(position), targetOf(position.target), swaps];
  /** @type {(count: number, noun: string, unknown: string) => string} */
  const anyOf = (count, noun, unknown) =>
    count
      ? `The ${counted(count, noun)} could be any of the cards that you ${unknown}, each as likely as the next.`
      : "";
  const forgotten = anyOf(position.forgotten, "forgotten discard", "did not name");
  const missing = anyOf(position.deck.missing, "missing card", "have not seen");
  const added = `The deck holds ${counted(state.unknown, "added card")} that you have yet to see.`;
  const unknown = state.unknown && `${added} Each is taken to be any of the 52 standard cards.`;
  const assumption = [forgotten, missing, unknown].filter(Boolean).join(" ") || null;
  if (swaps.some(({ high }) => high > 0)) {
    const stack = stackAfter(state, best);
    const reason = wins(state.goal, stack) ? `that makes ${phrase}` : explain(state, stack);
    const advice = `Give up the ${marked(best.discard)}, take the ${marked(best.take)}: ${reason}.`;
    return { status: "open", advice, reason, assumption, swaps };
  }
  const late = state.poolsLeft
    ? `the unseen cards cannot complete it in ${counted(state.poolsLeft, "more Pool")}`
    : "this is the last Pool, and nothing in it completes the hand";
  const reason = best
    ? `no swap can make ${phrase}: ${whyImpossible(position) ?? late}`
    : `the Stack is already ${phrase}`;
  return {
    status: best ? "lost" : "won",
    advice: `${capital(reason)}.`,
    reason,
    assumption,
    swaps,
  };
}
