// Views `ask` for what they need each time they are drawn, most urgent first. The engine works on
// another thread, answers at once, and then improves its answer for as long as someone still asks.

import { redraw } from "./dom.js";
import { betterAnswer } from "./server.js";

const KEPT = 400; // answers in memory, chosen by judgement

const engine = new Worker(new URL("engine/worker.js", import.meta.url), { type: "module" });
const answers = new Map();
let asked = new Map(); // the questions of the view being drawn
let told = ""; // the questions that the engine is working on
let broken = null; // the answer to every question, if the engine failed to load

function keep(key, answer) {
  if (answers.get(key)?.served) return;
  answers.set(key, { ...answers.get(key), ...answer });
  if (answers.size > KEPT) answers.delete(answers.keys().next().value);
  redraw();
}

engine.onmessage = ({ data: { key, ...answer } }) => keep(key, answer);
engine.onerror = ({ message }) => {
  if (message) return; // a fault in one question, which the engine reports itself
  broken = { error: "The page did not load whole. Reload it: your game is kept.", done: true };
  redraw();
};

/** Gives the best `value` so far, if any, the `progress` toward a better one, and whether `done`. */
export function ask(kind, question) {
  const key = JSON.stringify([kind, question]);
  asked.set(key, { key, kind, question });
  return answers.get(key) ?? broken ?? {};
}

const isOwnEstimate = ({ value, served } = {}) =>
  !served && (value?.swaps ?? [value]).some((chance) => chance?.basis === "estimated");

/** Call after drawing, to act on what was asked. */
export function sendQuestions() {
  const all = [...asked.values()];
  asked = new Map();
  const jobs = all.filter(({ key }) => !answers.get(key)?.done);
  const keys = jobs.map(({ key }) => key).join();
  if (keys !== told) engine.postMessage(jobs);
  told = keys;
  const estimated = all.find(({ key }) => isOwnEstimate(answers.get(key)));
  betterAnswer(estimated, (value) => keep(estimated.key, { value, done: true, served: true }));
}
