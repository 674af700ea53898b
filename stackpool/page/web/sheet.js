// The view that opens a cheat sheet. The page holds some, and a server can make one for any deck.

import { h, redraw } from "./dom.js";
import { JOKER } from "./engine/cards.js";
import { deckOptions, sameDeck } from "./engine/deck.js";
import { PRESETS, SERVED, SHEETS, TARGETS } from "./facts.js";
import { heading, waiting } from "./parts.js";
import { ownDeck } from "./records.js";
import { makeSheet } from "./server.js";
import { deckSummary } from "./wording.js";

let target = "";
const orders = new Map(); // by path: {} while it is made, then {made} or {error}

async function order(path) {
  orders.set(path, {});
  redraw();
  const error = await makeSheet(path);
  orders.set(path, { error, made: !error });
  redraw();
}

function held(deck) {
  const name = Object.keys(SHEETS).find((each) => sameDeck(SHEETS[each], deck));
  return name && new URL(`sheets/${name}-${target || "all"}.html`, import.meta.url).href;
}

function choice(name, label) {
  function onclick() {
    target = name;
    redraw();
  }
  return h("button.tool", { "aria-pressed": target === name, onclick }, label);
}

export function sheetView() {
  const deck = ownDeck();
  const path = `sheet?${new URLSearchParams({ ...deckOptions(deck), ...(target && { target }) })}`;
  const ordered = orders.get(path);
  const own = held(deck) || (ordered?.made && path);
  const making = ordered && !ordered.made && !ordered.error;
  return {
    heading: heading("Cheat sheet", deckSummary(deck)),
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
        !own &&
          h(
            "p.quiet",
            null,
            "The page holds no sheet for this deck. ",
            deck.cards.includes(JOKER)
              ? "The standard sheet has no rule for jokers, so use the Play view."
              : `The standard rules can still be followed, but their figures are the standard deck's${deck.max_pools ? ", with no limit on the Pools" : ""}.`,
            SERVED &&
              !deck.unknown &&
              " The computer can search for your deck's own, in up to two minutes.",
          ),
        !own &&
          SERVED &&
          !deck.unknown &&
          (making
            ? waiting("Searching for rules. You can play meanwhile", {})
            : h("button.tool", { onclick: () => order(path) }, "Make the sheet")),
        ordered?.error && h("p.fault", null, ordered.error),
      ),
    ],
    actions: h(
      "a.primary",
      { href: own || held(PRESETS.standard), "data-focus": true },
      own ? "Open the cheat sheet" : "Open the standard sheet",
    ),
    spoken: ordered?.made && "The cheat sheet is ready.",
  };
}
