// Runs a built site's engine under Node, for engine.py. Each line of input is a list of calls,
// [module, function, ...arguments], and each line of output the list of their results.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const folder = pathToFileURL(`${process.argv[2]}/`);
const load = (name) => import(new URL(`${name}.js`, folder));
const { loadNetworks } = await load("engine/network");
const { stateOf, stackAfter } = await load("engine/position");
const { appeal, Race } = await load("engine/estimates");
const { cardSearchFor, solve } = await load("engine/exact");
const { FIRST_SEARCH, hint, odds, ranked, ROUNDS, swapsOf } = await load("engine/advisor");
const { MARK } = await load("engine/words");
const { wins, withinReach } = await load("engine/rules");
loadNetworks(new Uint8Array(readFileSync(new URL("networks.bin", folder))).buffer);

/** The first answer, or the `last`. */
function worked(work, last) {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
    if (value.value && !last) return value.value;
  }
}

const own = {
  hint: (position, last) => worked(hint(position), last),
  odds: (game, last) => worked(odds(game), last),
  /** What the page would say of each open swap, had it no search. */
  estimates(position) {
    const state = stateOf(position);
    const swaps = swapsOf(position).filter((swap) => {
      const stack = stackAfter(state, swap);
      return !wins(state.goal, stack) && withinReach(state, stack);
    });
    if (!swaps.length) return [];
    const race = new Race(
      state,
      swaps.map((swap) => stackAfter(state, swap)),
    );
    return worked(race.run(ROUNDS[1])).map(({ at, chance }) => ({ ...swaps[at], ...chance }));
  },
  /** The first answer's swap, but quickly: with no table, and no sampled game. */
  choice(position) {
    const [state, swaps] = [stateOf(position), swapsOf(position)];
    const stacks = swaps.map((swap) => stackAfter(state, swap));
    const winner = stacks.findIndex((stack) => wins(state.goal, stack));
    if (winner >= 0) return swaps[winner];
    const search = cardSearchFor(state);
    const solved = search && worked(solve(search, state, stacks, FIRST_SEARCH));
    if (solved) return ranked(swaps.map((swap, at) => ({ ...swap, ...solved[at] })))[0];
    const scores = appeal(state, stacks);
    return swaps[scores.indexOf(Math.max(...scores))];
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const calls = JSON.parse(line);
  const modules = { "": own };
  for (const [name] of calls) modules[name] ??= await load(name);
  const results = calls.map(([module, name, ...given]) => {
    try {
      return modules[module][name](...given) ?? null;
    } catch (error) {
      if (error.constructor.name !== "BadInput") throw error;
      return { refused: error.message };
    }
  });
  // The engine marks the cards in its sentences, and Python does not.
  console.log(JSON.stringify(results).replaceAll(MARK, ""));
}
