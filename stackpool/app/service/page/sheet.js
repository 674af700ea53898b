// The view that opens the cheat sheet. The server keeps a sheet once made, so the page has it made
// first and only then offers the link.

import { deckOptions } from "./deck.js";
import { h, redraw } from "./dom.js";
import { deckSummary } from "./editor.js";
import { TARGETS } from "./facts.js";
import { heading, waiting } from "./parts.js";
import { ask } from "./server.js";
import { real } from "./store.js";

let target = "";
let ordered = null;

/** Keeps an ordered sheet in the making, whichever view is open. */
export const orderedSheet = () => ordered && ask(ordered);

export function sheetView() {
  const options = deckOptions(real.deck);
  const changed = Object.keys(options).length > 1;
  const path = `sheet?${new URLSearchParams({ ...options, ...(target && { target }) })}`;
  const answer = changed ? ordered === path && orderedSheet() : { value: true };
  const choice = (name, label) => {
    function onclick() {
      target = name;
      redraw();
    }
    return h("button.tool", { "aria-pressed": target === name, onclick }, label);
  };
  function order() {
    ordered = path;
    redraw();
  }
  return {
    heading: heading("Cheat sheet", deckSummary(real.deck)),
    stage: [
      h(
        "section.panel.sheet",
        null,
        h("p", null, "A few ranked rules for each target, to print and play from without a phone."),
        h("h2.eyebrow", null, "For"),
        h(
          "div.presets",
          null,
          choice("", "All eight targets"),
          TARGETS.map(({ name, label }) => choice(name, label)),
        ),
        changed &&
          h(
            "p.quiet",
            null,
            "The rules are searched for afresh for your deck, which takes up to two minutes. You can play meanwhile.",
          ),
        answer.error && h("p.fault", null, answer.error),
        answer && "waited" in answer && waiting("Searching for rules", answer),
      ),
    ],
    actions: [
      answer.value
        ? h(
            "a.primary",
            { href: path, target: "_blank", "data-focus": true },
            "Open the cheat sheet",
          )
        : h(
            "button.primary",
            { onclick: order, "aria-disabled": Boolean(answer) },
            "Make the sheet",
          ),
    ],
    spoken: changed && answer.value && "The cheat sheet is ready.",
  };
}
