// Exact chances: choosing a search, and running it a little at a time.
//
// A "table" is a search whose groups hold for a whole deck, so it is kept and serves every later
// position. A "card search" tells every live card apart, and is made afresh for one position.

/** @import { Chance } from "../facts.js" */
/** @import { Group } from "./groups.js" */
/** @import { State } from "./position.js" */

import { MOST_TABLED, STACK_SIZE } from "../facts.js";
import { shuffle } from "./deck.js";
import { cardGroups, cardsOf, countPositions, countsOf, tableGroups } from "./groups.js";
import { seeded, sum } from "./position.js";
import { QUADS, ROYAL } from "./rules.js";
import { CHOOSE, Search } from "./search.js";

// These four were chosen by judgement.
const SLICE = 150_000; // look-ups between pauses: a few milliseconds
const TOLD_DECKS = 48; // the fewest decks that `ifTold` averages over
const TABLES_KEPT = 8; // in memory: one for each target
const MOST_LIVE = 20; // different unseen cards, past which a search card by card is not tried

/** @type {Map<string, Search>} */
const tables = new Map();

/** An exact chance. A risk too small to show beside 1 must still not read as certainty. @param {number} fail @param {number} pools @returns {Chance} */
export function exactly(fail, pools) {
  const win = fail > 0 ? Math.min(1 - fail, 1 - 2 ** -53) : 1;
  return { win, low: win, high: win, basis: "exact", pools };
}

/** Whether every unseen card is as likely as the next to be dealt, which a search needs. @param {State} state */
export const isKnown = ({ missing, unknown }) => !missing && !unknown;

/** The counts of the cards that are not yet discarded. @param {State} state */
const inPlay = ({ stack, pool, unseen }) =>
  countsOf([...stack, ...pool]).map((count, card) => count + unseen[card]);

/** The table for the whole deck, or else for the cards in play. @param {State} state @param {number[]} deck */
export function tableFor(state, deck) {
  const groups = tableGroups(state.goal, deck) ?? tableGroups(state.goal, inPlay(state));
  return groups && isKnown(state) ? keptTable(state, groups) : null;
}

/** The same, if it is small enough to finish, with its size. @param {State} state @param {number[]} deck */
export function smallTableFor(state, deck) {
  const { goal, stack, unseen, poolsLeft } = state;
  // The easy targets are all but certain, so a table of theirs is not worth a long wait.
  const most = goal.target >= QUADS ? MOST_TABLED : MOST_TABLED / 3;
  const [counts, left] = [inPlay(state), sum(unseen) + stack.length - STACK_SIZE];
  for (const groups of [deck, counts].map((cards) => tableGroups(goal, cards))) {
    const positions = groups ? countPositions(groups, counts, left, poolsLeft) : Infinity;
    if (groups && positions <= most && isKnown(state))
      return { table: keptTable(state, groups), positions };
  }
  return null;
}

/** @param {State} state @param {Group[]} groups */
function keptTable(state, groups) {
  const name = JSON.stringify([state.goal, groups]);
  const kept = tables.get(name);
  const table = kept && kept.size <= 2 * MOST_TABLED ? kept : new Search(state.goal, groups);
  tables.delete(name);
  tables.set(name, table);
  if (tables.size > TABLES_KEPT) tables.delete([...tables.keys()][0]);
  return table;
}

/** A search card by card, if that has any hope of finishing. @param {State} state */
export function cardSearchFor(state) {
  const { groups, plans } = cardGroups(state.goal, inPlay(state));
  const live = groups.filter(({ members }) => state.unseen[members[0]]).length;
  const small = live <= MOST_LIVE || (state.poolsLeft <= 1 && state.stack.length);
  return small && isKnown(state) ? new Search(state.goal, groups, plans) : null;
}

/**
 * The chance from each Stack, or from a fresh shuffle for one that is empty. Null if that takes
 * more than `budget` look-ups. It yields the share used of those, or of the `positions` that there are.
 * @param {Search} search @param {State} state @param {number[][]} stacks @param {number} budget
 * @returns {Generator<number, Chance[] | null>}
 */
export function* solve(search, { unseen, poolsLeft }, stacks, budget, positions = Infinity) {
  const { size, work } = search;
  const sizes = search.byGroup(unseen);
  const used = () => Math.max((search.work - work) / budget, (search.size - size) / positions);
  const chances = [];
  search.pauseAt = work + Math.min(SLICE, budget);
  for (const stack of stacks) {
    const held = search.byGroup(countsOf(stack));
    let [fail, pools] = [0, 0];
    for (const start of stack.length ? [{ held, left: sizes, share: 1 }] : openings(sizes)) {
      const next = () => search.valueOrPause([...start.held], [...start.left], poolsLeft);
      let value = next();
      for (; !value; value = next()) {
        if (search.work - work >= budget) return null;
        yield Math.min(1, used());
        search.pauseAt = search.work + SLICE;
      }
      fail += start.share * value[0];
      pools += start.share * value[1];
    }
    chances.push(exactly(Math.min(1, fail), pools));
  }
  return chances;
}

/**
 * Each Stack's mean chance over decks that the missing cards may leave, for a player who is told
 * which. That overstates the chances, but ranks the swaps well. Null where tables cannot do it.
 * @param {State} state @param {number[]} deck @param {number[][]} stacks @param {number} budget
 */
export function* ifTold(state, deck, stacks, budget) {
  const table = tableFor({ ...state, missing: 0 }, deck);
  if (!table || !state.missing || ![QUADS, ROYAL].includes(state.goal.target)) return null;
  const [doubtful, random, end] = [cardsOf(state.candidates), seeded(0), table.work + budget];
  const decks = doubtful.length * Math.ceil(TOLD_DECKS / doubtful.length);
  const means = stacks.map(() => 0);
  for (let sample = 0; sample < decks; sample++) {
    // Going round a shuffled ring leaves out each card as often as the next.
    const first = sample % doubtful.length;
    if (!first) shuffle(doubtful, random);
    const gone = countsOf([...doubtful, ...doubtful].slice(first, first + state.missing));
    const unseen = state.unseen.map((count, card) => count - gone[card]);
    const chances = yield* solve(table, { ...state, unseen }, stacks, end - table.work);
    if (!chances) return null;
    for (const [at, { win }] of chances.entries()) means[at] += win / decks;
  }
  return means;
}

/** Each opening Stack, by group, with its chance. @param {number[]} sizes */
function* openings(sizes) {
  const held = sizes.map(() => 0);
  const all = CHOOSE[sum(sizes)][STACK_SIZE];
  /** @returns {Generator<{held: number[], left: number[], share: number}>} */
  function* from(first = 0, need = STACK_SIZE, ways = 1) {
    if (!need) yield { held, left: sizes.map((size, at) => size - held[at]), share: ways / all };
    for (let at = first; need && at < sizes.length; at++) {
      for (held[at] = 1; held[at] <= Math.min(need, sizes[at]); held[at]++) {
        yield* from(at + 1, need - held[at], ways * CHOOSE[sizes[at]][held[at]]);
      }
      held[at] = 0;
    }
  }
  yield* from();
}
