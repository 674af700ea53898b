// Where the player is: a view, and a screen within it. Each is in the history, so Back works.

import { save, saved } from "./store.js";

/** "targets" or "mend" in place of a game, or "" for the view itself. */
export const screen = () => history.state?.screen ?? "";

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

/** Return at once from a screen, which `history.back` would do only a moment later. */
export function closeScreen() {
  history.replaceState({ view: saved.view, screen: "" }, "");
  save({});
}

addEventListener("popstate", ({ state }) => {
  document.querySelector("dialog").close();
  save({ view: state?.view ?? saved.view });
});
