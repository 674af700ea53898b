// Everything that the player has entered, saved after each change. Nothing solved is saved.

import { redraw } from "./dom.js";
import { HOUSE_DECK } from "./facts.js";

const KEY = "stackpool";
const FORMAT = 1;
const UNDO_STEPS = 200;

// The real table and the practice table each have an undo of their own.
const fresh = () => ({
  format: FORMAT,
  view: "play",
  task: { text: "", rank: "", crystals: "" },
  real: { now: { deck: null, game: null }, past: [] },
  practice: { now: { deck: null, game: null }, past: [] },
});

function load() {
  try {
    const found = JSON.parse(localStorage.getItem(KEY));
    if (found.format === FORMAT && found.real.now && found.practice.now) return found;
  } catch {
    // Nothing is saved, or storage is off, which `save` reports.
  }
  return fresh();
}

export let saved = load();

/** What is not worth keeping over a reload. */
export const passing = { notice: null, correcting: false };

export function notify(notice) {
  passing.notice = notice;
  redraw();
}

export function save(changes) {
  saved = { ...saved, ...changes };
  Object.assign(passing, { notice: null, correcting: false });
  try {
    localStorage.setItem(KEY, JSON.stringify(saved));
  } catch {
    passing.notice = "This browser will not save the game, so a reload would lose it.";
  }
  redraw();
}

function table(name) {
  return {
    get game() {
      return saved[name].now.game;
    },
    /** The server's deck, until the player changes it. */
    get deck() {
      return saved[name].now.deck ?? HOUSE_DECK;
    },
    get canUndo() {
      return saved[name].past.length > 0;
    },
    /** A step that `undo` takes back. */
    change(changes) {
      const { now, past } = saved[name];
      save({ [name]: { now: { ...now, ...changes }, past: [...past, now].slice(-UNDO_STEPS) } });
    },
    /** Mark cards for a swap, which is not yet a step. */
    choose(choice) {
      const { now, past } = saved[name];
      save({ [name]: { now: { ...now, game: { ...now.game, choice } }, past } });
    },
    undo() {
      const { past } = saved[name];
      if (past.length) save({ [name]: { now: past.at(-1), past: past.slice(0, -1) } });
    },
  };
}

export const real = table("real");
export const practice = table("practice");

// Every tab shows the same game, so that a stale one cannot save over it.
for (const event of ["storage", "pageshow"]) {
  addEventListener(event, ({ type, persisted }) => {
    if (type === "pageshow" && !persisted) return;
    saved = { ...load(), view: saved.view };
    redraw();
  });
}
