// The Deck view's panels for looking after a deck: which one is in use, its record, and its file.

import { h } from "./dom.js";
import { download } from "./download.js";
import { deckFrom, knowledgeFrom, summary } from "./engine/knowledge.js";
import { readDeckFile } from "./engine/reading.js";
import { capital, counted, MARK } from "./engine/words.js";
import { LEARNED } from "./facts.js";
import { attempt, panel } from "./parts.js";
import {
  entriesOf,
  knownFrom,
  originOf,
  recordNow,
  recordOf,
  startAgain,
  takeOut,
  withJokerRuling,
} from "./records.js";
import { real, tell } from "./store.js";
import { deckInBrief, symbols } from "./wording.js";

const MOST_BYTES = 1 << 20; // A larger file is not read. A long record has a tenth of this.

export function decksPanel() {
  const { records, using } = real.now;
  function choice(record, number) {
    const { deck } = originOf(record);
    const limit = deck.max_pools ? `, at most ${counted(deck.max_pools, "Pool")}` : "";
    const name = number ? `Link: ${deckInBrief(deck) || "standard"}${limit}` : "Your own";
    const onclick = () => real.change("choosing a deck", { using: number });
    return h("button.tool", { "aria-pressed": number === using, onclick }, symbols(name));
  }
  return (
    records.length > 1 && panel("The next game's deck", h("div.presets", null, records.map(choice)))
  );
}

export function recordPanel() {
  const number = recordNow();
  const later = number === null ? [] : real.now.records[number].slice(1);
  const row = (observation) =>
    h(
      "li.line",
      null,
      h("span.said", null, symbols(capital(observation.did))),
      h("button.tool", { onclick: () => takeOut(number, observation) }, "Take back"),
    );
  return (
    later.length > 0 &&
    h(
      "details.panel.record",
      null,
      h("summary", null, "What you have observed, newest first"),
      h("ol.lines", null, later.reverse().map(row)),
    )
  );
}

/** The deck in use, as the text of a deck file. */
export function savedDeck() {
  const record = recordOf(recordNow() ?? real.now.using);
  // A deck file has no entry for starting again, so the record up to the last of those is summed up.
  const later = 1 + record.findLastIndex((each) => entriesOf(each).some((e) => e.kind === "deck"));
  const spelled = ({ kind, text }) => `${kind} ${text}`.trim();
  const start = summary(knownFrom(record.slice(0, later))).map(spelled);
  const learned = record
    .slice(later)
    .flatMap(({ did, entries }) => entries.map((each) => `${spelled(each)}  # ${did}`));
  return ["standard", ...start, "", LEARNED, ...learned, ""].join("\n").replaceAll(MARK, "");
}

async function loadDeck({ target: input }) {
  const [file] = input.files;
  if (!file) return;
  const text = file.size <= MOST_BYTES && (await file.text());
  input.value = ""; // so that the same file can be chosen again
  if (text === false) return tell({ notice: "That file is too large to be a deck." });
  const read = attempt(() => readDeckFile(text), "notice");
  const entries = read && (await withJokerRuling(read));
  const deck = entries && deckFrom(knowledgeFrom(entries));
  if (deck) await startAgain({ did: "loading a deck file", deck, entries }, 0);
}

export const filesPanel = () =>
  panel(
    "Keeping your deck",
    h(
      "p.quiet",
      null,
      "A browser may clear what it holds: Safari does after a week without a visit. Add this page to your home screen, or save the deck as a file.",
    ),
    h(
      "div.presets",
      null,
      h("button.tool", { onclick: () => download("my.deck", savedDeck()) }, "Save the deck"),
      h("label.tool", null, "Load a deck", h("input.unseen", { type: "file", onchange: loadDeck })),
    ),
  );
