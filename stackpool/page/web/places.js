// Where the player is: a view, and a screen within it. Each is in the history, so Back works.

import { save, saved } from "./store.js";

let closing = false; // whether a screen has been left, though the history has yet to go back

/** "targets", "mend" or "rest" in place of a game, or "" for the view itself. */
export const screen = () => (closing ? "" : (history.state?.screen ?? ""));

export function go(view, inner = "") {
  if (view !== saved.view || inner !== screen()) {
    history.replaceState({ view: saved.view, screen: screen() }, "");
    history.pushState({ view, screen: inner }, "");
  }
  save({ view });
}

/** Show a game that has just begun. Back then leads to the targets, and not off the site. */
export function showGame() {
  history.replaceState({ view: saved.view, screen: "targets" }, "");
  go(saved.view);
}

/** Return to the game, and leave no step in the history that Back would seem to ignore. */
export function closeScreen() {
  // The targets lie before their game in the history, and any other screen just after it.
  if (screen() === "targets") return go(saved.view);
  if (!screen()) return;
  history.back();
  closing = true;
  save({});
}

addEventListener("popstate", ({ state }) => {
  if (!closing) document.querySelector("dialog").close();
  closing = false;
  save({ view: state?.view ?? saved.view });
});
