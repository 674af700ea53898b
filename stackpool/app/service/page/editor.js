// The view for editing the deck.

import { chip, grid } from "./cards.js";
import { changeDeck } from "./changes.js";
import { JOKER, copies, deckOptions, differences, poolsIn, sameDeck, without } from "./deck.js";
import { h, redraw } from "./dom.js";
import { HOUSE_DECK, PRESETS } from "./facts.js";
import { linkButton } from "./link.js";
import { heading, typedField, undoButton } from "./parts.js";
import { send } from "./server.js";
import { notify, real } from "./store.js";
import { capital, counted } from "./wording.js";

const NAMED = { ...PRESETS, ...(!sameDeck(HOUSE_DECK, PRESETS.standard) && { house: HOUSE_DECK }) };
let adding = false;

const nameOf = (deck) => Object.keys(NAMED).find((name) => sameDeck(NAMED[name], deck));
const size = (deck) => `${counted(deck.cards.length, "card")}, ${counted(poolsIn(deck), "Pool")}`;
export const deckSummary = (deck) => `${capital(nameOf(deck) ?? "changed")} deck: ${size(deck)}`;

const change = (changes) => changeDeck({ ...real.deck, ...changes });
const add = (card) => change({ cards: [...real.deck.cards, card] });
const remove = (card) =>
  real.deck.cards.includes(card) && change({ cards: without(real.deck.cards, [card]) });

async function changeTyped(text, action) {
  const { cards, jokers, ace_low } = real.deck;
  // Any ruling will do for reading the cards; `changeDeck` asks for the true one.
  const body = { deck: cards, jokers: "blank", [action.toLowerCase()]: text };
  const { value, error, trouble } = await send("v1/deck", body);
  if (value) return changeDeck({ cards: value.cards, jokers, ace_low });
  notify(error ?? trouble);
  return false;
}

const segments = (label, options) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map(([text, on, onclick]) => h("button", { "aria-pressed": on, onclick }, text)),
  );

function setAdding(value) {
  adding = value;
  redraw();
}

function rulings(deck) {
  const jokers = copies(deck.cards, JOKER);
  const setting = (label, control) => h("div.setting", null, h("span", null, label), control);
  const step = (sign, label, onclick) => h("button", { "aria-label": label, onclick }, sign);
  return h(
    "section.panel",
    null,
    h("h2.eyebrow", null, "Jokers and rulings"),
    setting(
      "Jokers",
      h(
        "div.segments",
        null,
        step("−", "Remove a joker", () => remove(JOKER)),
        h("span", null, jokers),
        step("+", "Add a joker", () => add(JOKER)),
      ),
    ),
    jokers > 0 &&
      setting(
        "A joker is",
        segments(
          "A joker is",
          ["wild", "blank"].map((kind) => [
            capital(kind),
            deck.jokers === kind,
            () => change({ jokers: kind }),
          ]),
        ),
      ),
    setting(
      "A-2-3-4-5 is a straight",
      segments("A-2-3-4-5 is a straight", [
        ["Yes", deck.ace_low, () => change({ ace_low: true })],
        ["No", !deck.ace_low, () => change({ ace_low: false })],
      ]),
    ),
  );
}

function changes(deck) {
  const { added, removed } = differences(deck);
  const list = (label, cards) =>
    cards.length > 0 && h("p.chips", null, h("span", null, label), cards.map(chip));
  const name = nameOf(deck);
  return h(
    "section.panel",
    null,
    h("h2.eyebrow", null, "Against the standard 52"),
    list("Added", added),
    list("Removed", removed),
    !added.length && !removed.length && h("p.quiet", null, "No cards added or removed."),
    h("h2.eyebrow", null, "Start again from"),
    h(
      "div.presets",
      null,
      Object.entries(NAMED).map(([each, preset]) =>
        h(
          "button.tool",
          { "aria-pressed": each === name, onclick: () => changeDeck(preset) },
          capital(each),
        ),
      ),
    ),
  );
}

export function deckView() {
  const { deck, game } = real;
  const modes = [
    ["Remove", !adding, () => setAdding(false)],
    ["Add", adding, () => setAdding(true)],
  ];
  return {
    heading: heading("Your deck", deckSummary(deck), linkButton("deck", deckOptions(deck))),
    stage: [
      h(
        "section.entry",
        { "aria-label": "Cards" },
        h(
          "p.intro",
          null,
          "Tap a grey card to put it back.",
          game && " Changes apply to your game too.",
        ),
        h(
          "div.bar",
          null,
          h("h2", null, "Tap to"),
          segments("A tap will", modes),
          undoButton(real),
        ),
        grid({
          label: "The deck",
          cards: deck.cards,
          state: (card, count) => `${count} in the deck`,
          noun: "cards",
          onTap: (card) => (adding || !deck.cards.includes(card) ? add(card) : remove(card)),
        }),
        typedField("Or type cards, ranks or suits", "9c, twos, hearts", changeTyped, {
          actions: ["Remove", "Add"],
        }),
      ),
    ],
    aside: [rulings(deck), changes(deck)],
    spoken: size(deck),
  };
}
