// The page's `hint` and `odds`. Each is a generator, so that the worker can put it aside for a more
// urgent question. It yields a first answer soon, then better ones, and returns the best that it
// can reach. In between it yields only its progress.

/** @import { Chance, Deck, Hint, Position, RankedSwap, Swap } from "../facts.js" */
/** @import { State } from "./position.js" */
/** @template T @typedef {Generator<{value?: T, progress: number}, T>} Work */

import { POOLS_TIE, TIE } from "../facts.js";
import { numbered, spread, tally } from "./cards.js";
import { presetOf } from "./deck.js";
import { estimateOpening, fittedChances, Race } from "./estimates.js";
import { cardSearchFor, exactly, ifTold, smallTableFor, solve, tableFor } from "./exact.js";
import { Playouts } from "./playouts.js";
import { stackAfter, stateOf } from "./position.js";
import { whyImpossible, worded } from "./reasons.js";
import { targetOf, wins, withinReach } from "./rules.js";

// These budgets trade waiting against accuracy, and were chosen by judgement. `stackpool benchmark
// page` measures both.
export const FIRST_SEARCH = 150_000; // look-ups that an exact search gets before the first answer
const LONG_SEARCH = 20_000_000; // and before the second
// Rollouts for the first answer and for the second. `Race.run` explains the names.
export const ROUNDS = [
  { few: 4, many: 50, finalists: 1, ifSure: 1 },
  { few: 300, many: 3000, finalists: 3, ifSure: 9 },
];
// The fewest and the most rollouts after that, for a swap whose grade is in doubt. The most gives a
// standard error of about a quarter of a point, so that a mistake of one point can be seen.
const GRADING_GAMES = /** @type {const} */ ([600, 19_200]);
const OPENING_GAMES = [400, 20_000]; // rollouts from a fresh shuffle, for each of the two answers

/**
 * Run `work`, and report its progress as the stretch `from` to `to` of the whole.
 * @template T @param {Generator<number, T>} work @param {number} from @param {number} to
 */
function* reporting(work, from, to) {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    yield { progress: from + (to - from) * step.value };
  }
}

/**
 * The steps that hints and odds share: a short search, a rough estimate, then each at length.
 * @template T
 * @param {State} state @param {Deck} deck @param {number[][]} stacks
 * @param {(chances: Chance[]) => T} solved @param {(round: number) => Generator<number, T>} estimate
 * @returns {Work<T>}
 */
function* answer(state, deck, stacks, solved, estimate) {
  const table = tableFor(state, tally(deck.cards));
  const search = table ?? cardSearchFor(state);
  let chances = search && (yield* reporting(solve(search, state, stacks, FIRST_SEARCH), 0, 0));
  if (chances) return solved(chances);
  yield { value: yield* reporting(estimate(0), 0, 0), progress: 0 };
  const small = smallTableFor(state, tally(deck.cards));
  const split = small ? 0.1 : search ? 0.4 : 0;
  const second = small?.table ?? search;
  chances = second && (yield* reporting(solve(second, state, stacks, LONG_SEARCH), 0, split));
  if (chances) return solved(chances);
  const value = yield* reporting(estimate(1), split, small ? 0.2 : 1);
  if (!small) return value;
  yield { value, progress: 0.2 };
  chances = yield* reporting(solve(small.table, state, stacks, Infinity, small.positions), 0.2, 1);
  return chances ? solved(chances) : value;
}

/** Solve a deck's table, so that its hints need not wait. @param {{target: string, deck: Deck}} game */
export function* prepare(game) {
  yield { value: null, progress: 0 }; // so that it waits behind any question with no answer yet
  const state = stateOf(game);
  const small = smallTableFor(state, tally(game.deck.cards));
  if (small) yield* reporting(solve(small.table, state, [[]], Infinity), 0, 0);
  yield* reporting(ifTold(state, tally(game.deck.cards), [[]], LONG_SEARCH), 0, 0);
}

/** Each value's level: the first of the sorted values that it ties with. @param {number[]} values @param {number} tie */
function levels(values, tie) {
  const found = new Map();
  let level = -2;
  for (const value of [...values].sort((a, b) => a - b)) {
    if (value > level + tie) level = value;
    found.set(value, level);
  }
  return values.map((value) => found.get(value));
}

/** By chance, then by fewest Pools. Ties keep their order. @param {RankedSwap[]} swaps */
export function ranked(swaps) {
  const chances = levels(
    swaps.map(({ win }) => -win),
    TIE,
  );
  const pools = levels(
    swaps.map((swap) => swap.pools),
    POOLS_TIE,
  );
  const order = [...swaps.keys()].sort((a, b) => chances[a] - chances[b] || pools[a] - pools[b]);
  return order.map((at) => swaps[at]);
}

/** Every different swap, in card order. @param {Position} position @returns {Swap[]} */
export function swapsOf({ stack, pool }) {
  const [discards, takes] = [stack, pool].map((cards) => spread(tally([...new Set(cards)])));
  return discards.flatMap((discard) => takes.map((take) => ({ discard, take })));
}

/** @param {Position} position @returns {Work<Hint>} */
export function* hint(position) {
  const state = stateOf(position);
  const { goal, poolsLeft } = state;
  if (wins(goal, position.stack.map(numbered))) return worded(position, []);
  const swaps = swapsOf(position);
  const stacks = swaps.map((swap) => stackAfter(state, swap));
  // A swap that wins, or leaves no hope, needs no search. The others are `open`.
  const plain = stacks.map((stack) => {
    if (wins(goal, stack)) return exactly(0, 0);
    return withinReach(state, stack) ? null : exactly(1, poolsLeft);
  });
  const open = [...swaps.keys()].filter((at) => !plain[at]);
  const openStacks = open.map((at) => stacks[at]);
  const solved = (/** @type {Chance[]} */ chances) => {
    const all = swaps.map((swap, at) => ({ ...swap, ...(plain[at] ?? chances[open.indexOf(at)]) }));
    return worded(position, ranked(all));
  };
  if (!open.length) return solved([]);
  /** @type {Race | undefined} */
  let race;
  /** @param {number} round */
  function* estimate(round) {
    const fitted = fittedChances(state, openStacks);
    if (fitted) return solved(fitted);
    race ??= new Race(state, openStacks);
    const told = yield* ifTold(
      state,
      tally(position.deck.cards),
      openStacks,
      round ? LONG_SEARCH : FIRST_SEARCH,
    );
    if (told) race.rankBy(told);
    const found = yield* race.run(ROUNDS[round]);
    return raced(found);
  }
  /** @param {{at: number, chance: Chance}[]} found */
  function raced(found) {
    const settled = swaps.flatMap((swap, at) => (plain[at] ? { ...swap, ...plain[at] } : []));
    const estimated = found.map(({ at, chance }) => ({ ...swaps[open[at]], ...chance }));
    return worded(position, ranked([...settled, ...estimated]));
  }
  const value = yield* answer(state, position.deck, openStacks, solved, estimate);
  if (!race || !value.swaps[0].behind) return value;
  yield { value, progress: 0 };
  return raced(yield* reporting(race.settle(...GRADING_GAMES), 0, 1));
}

/**
 * @param {{target: string, deck: Deck}} game
 * @returns {Work<Chance & {reason: string | null, standard: Chance | null}>}
 */
export function* odds(game) {
  const { standard } = targetOf(game.target);
  if (presetOf(game.deck) === "standard") return { ...standard, reason: null, standard: null };
  const state = stateOf(game);
  const reason = whyImpossible(game);
  const beside = (/** @type {Chance} */ chance) => ({ ...chance, reason, standard });
  if (reason) return beside(exactly(1, state.poolsLeft));
  const playouts = new Playouts(state, [[]]);
  /** @param {number} round */
  function* estimate(round) {
    return beside(yield* estimateOpening(playouts, OPENING_GAMES[round]));
  }
  return yield* answer(state, game.deck, [[]], ([chance]) => beside(chance), estimate);
}
