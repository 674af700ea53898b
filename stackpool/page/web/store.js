// Everything that the player has entered, saved after each change. Nothing solved is saved.
//
// The real table and the practice table each have an undo of their own. A step of either holds its
// `game`, and `did` says what led to it. A step of the real table also holds the `records` of the
// player's decks, and the number of the one that they are `using`.

import { redraw } from "./dom.js";
import { fresh, fromText, toText } from "./formats.js";

const KEY = "stackpool";
const UNDO_STEPS = 200; // about three games, chosen by judgement

function load() {
  let text = null;
  try {
    text = localStorage.getItem(KEY);
    return fromText(text);
  } catch {
    // Nothing is saved, or it is damaged, or storage is off, which `save` reports.
    if (text) write(`${KEY}-unread`, text);
    return fresh();
  }
}

function write(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

export let saved = load();

/**
 * What is not worth keeping over a reload. `fault` is about what was last typed, `countedAt` is the
 * time of the last step if that was a count, `flight` says whether the page would open with no
 * network, and `update` whether a new version waits.
 */
export const transient = { notice: null, fault: null, countedAt: 0, flight: null, update: false };

export function tell(changes) {
  Object.assign(transient, changes);
  redraw();
}

export function save(changes, notice = null) {
  saved = { ...saved, ...changes };
  const unsaved = "This browser will not save the game, so a reload would lose it.";
  tell({ notice: write(KEY, toText(saved)) ? notice : unsaved, fault: null, countedAt: 0 });
}

function table(name) {
  return {
    get now() {
      return saved[name].now;
    },
    get game() {
      return saved[name].now.game;
    },
    get canUndo() {
      return saved[name].past.length > 0;
    },
    get canRedo() {
      return saved[name].future.length > 0;
    },
    /** A step that `undo` takes back. `did` names it. */
    change(did, changes) {
      const { now, past } = saved[name];
      const steps = [...past, now].slice(-UNDO_STEPS);
      save({ [name]: { now: { ...now, ...changes, did }, past: steps, future: [] } });
    },
    /** Mark cards for a swap, which is not yet a step. */
    choose(choice) {
      const { now } = saved[name];
      save({ [name]: { ...saved[name], now: { ...now, game: { ...now.game, choice } } } });
    },
    undo() {
      const { now, past, future } = saved[name];
      if (!past.length) return;
      const steps = { now: past.at(-1), past: past.slice(0, -1), future: [...future, now] };
      save({ [name]: steps }, `Undone: ${now.did ?? "the last step"}`);
    },
    redo() {
      const { now, past, future } = saved[name];
      if (!future.length) return;
      const steps = { now: future.at(-1), past: [...past, now], future: future.slice(0, -1) };
      save({ [name]: steps }, `Redone: ${steps.now.did ?? "the next step"}`);
    },
  };
}

export const real = table("real");
export const practice = table("practice");

// Every tab shows the same game, so that a stale one cannot save over it.
function reload() {
  saved = { ...load(), view: saved.view };
  redraw();
}
addEventListener("storage", ({ key }) => (key ?? KEY) === KEY && reload());
addEventListener("pageshow", ({ persisted }) => persisted && reload());
