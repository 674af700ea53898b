// The Deck view's panels for looking after a deck: which one is in use, its record, and its file.

import { h } from "./dom.js";
import { download } from "./download.js";
import { deckFrom, knowledgeFrom } from "./engine/knowledge.js";
import { readDeckFile } from "./engine/reading.js";
import { capital } from "./engine/words.js";
import { attempt, panel } from "./parts.js";
import { entriesOf, originOf, recordNow, recordOf, ruled, startAgain, takeOut } from "./records.js";
import { deckText } from "./saved.js";
import { real, tell } from "./store.js";
import { deckInBrief, symbols } from "./wording.js";

const MOST_BYTES = 1 << 20; // A larger file is not read. A long record has a tenth of this.

export function decksPanel() {
  const { records, using } = real.now;
  function choice(record, number) {
    const name = number ? `Link: ${deckInBrief(originOf(record).deck) || "standard"}` : "Your own";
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

function saveDeck() {
  const record = recordOf(recordNow() ?? real.now.using);
  const since = record.slice(record.lastIndexOf(originOf(record)));
  download("my.deck", deckText(since.map((each) => ({ ...each, entries: entriesOf(each) }))));
}

async function loadDeck({ target: input }) {
  const [file] = input.files;
  if (!file) return;
  const text = file.size <= MOST_BYTES && (await file.text());
  input.value = ""; // so that the same file can be chosen again
  if (text === false) return tell({ notice: "That file is too large to be a deck." });
  const read = attempt(() => readDeckFile(text), "notice");
  const entries = read && (await ruled(read));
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
      h("button.tool", { onclick: saveDeck }, "Save the deck"),
      h("label.tool", null, "Load a deck", h("input.unseen", { type: "file", onchange: loadDeck })),
    ),
  );
