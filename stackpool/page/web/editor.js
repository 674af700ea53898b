// The view for editing the deck.

import { chip, grid, withChips } from "./cards.js";
import { changeDeck, deckInUse, notesInUse, playing, recount } from "./changes.js";
import { h, redraw } from "./dom.js";
import { JOKER } from "./engine/cards.js";
import {
  candidates,
  changed,
  copies,
  describeMissing,
  differences,
  realSize,
  sameDeck,
} from "./engine/deck.js";
import { capital } from "./engine/words.js";
import { HOUSE_DECK, PRESETS } from "./facts.js";
import { linkField } from "./link.js";
import {
  attempt,
  heading,
  panel,
  question,
  segments,
  setting,
  stepper,
  tool,
  typedField,
} from "./parts.js";
import { real } from "./store.js";
import { deckSummary } from "./wording.js";

let adding = false;

function setAdding(value) {
  adding = value;
  redraw();
}

/** Add or remove cards as typed. A card that might be missing, once removed, is one fewer missing. */
function edit(text, add) {
  const before = deckInUse();
  const deck = attempt(() => changed(before, add ? { add: text } : { remove: text }));
  if (!deck) return false;
  const found = add ? 0 : candidates(before).length - candidates(deck).length;
  const missing = Math.max(0, deck.missing - found);
  const secret = missing ? { missing } : { missing, counted: false, seen: [] };
  const did = add ? `adding ${text} to the deck` : `removing ${text} from the deck`;
  return changeDeck(did, { ...deck, ...secret });
}

function secrets(deck) {
  const count = (more) => () => recount("counting the deck", realSize(deck) + more);
  const forget = () => changeDeck("forgetting the cards seen", { ...deck, seen: [] });
  return panel(
    "A deck changed in secret",
    setting(
      "Cards when you count them",
      stepper(
        realSize(deck),
        ["One card fewer", count(-1)],
        ["One card more", notesInUse().missing > 0 && count(1)],
      ),
    ),
    deck.missing
      ? h("p.reason", null, withChips(`${capital(describeMissing(deck))}.`))
      : h("p.quiet", null, "Count fewer, and each game narrows down which cards the GM pulled."),
    deck.missing > 0 &&
      deck.seen.length > 0 &&
      h("button.tool", { onclick: forget }, "The GM has changed it again"),
  );
}

function rulings(deck) {
  const jokers = copies(deck.cards, JOKER);
  const ruling = (label, name, options) =>
    setting(
      label,
      segments(
        label,
        options.map(([text, value]) => [
          text,
          deck[name] === value,
          () => changeDeck("changing a ruling", { ...deck, [name]: value }),
        ]),
      ),
    );
  return panel(
    "Jokers and rulings",
    setting(
      "Jokers",
      stepper(
        jokers,
        ["Remove a joker", jokers > 0 && (() => edit(JOKER, false))],
        ["Add a joker", () => edit(JOKER, true)],
      ),
    ),
    ruling("A-2-3-4-5 is a straight", "ace_low", [
      ["Yes", true],
      ["No", false],
    ]),
    jokers > 0 &&
      ruling("A joker is", "jokers", [
        ["Wild", "wild"],
        ["Blank", "blank"],
      ]),
  );
}

function changes(deck) {
  const { added, removed } = differences(deck);
  const list = (label, cards) =>
    cards.length > 0 && h("p.chips", null, h("span", null, label), cards.map(chip));
  const { kept } = real.now;
  const house = !sameDeck(HOUSE_DECK, PRESETS.standard) && { house: HOUSE_DECK };
  const named = { ...PRESETS, ...house, ...(kept && { "your own": kept }) };
  const preset = ([name, other]) =>
    h(
      "button.tool",
      {
        "aria-pressed": sameDeck(deck, other),
        onclick: () => changeDeck(`starting again from the deck "${name}"`, other),
      },
      capital(name),
    );
  return panel(
    "Against the standard 52",
    list("Added", added),
    list("Removed", removed),
    !added.length && !removed.length && h("p.quiet", null, "No cards added or removed."),
    h("h2.eyebrow", null, "Start again from"),
    h("div.presets", null, Object.entries(named).map(preset)),
  );
}

export function deckView() {
  const [deck, game] = [deckInUse(), playing() && real.game];
  const share = () => question("Share this deck", linkField("Link", { deck }), {}, "Close");
  const doubtful = deck.missing && deck.seen.length ? candidates(deck) : [];
  return {
    key: "editing",
    table: real,
    heading: heading(
      game?.borrowed ? "This game's deck" : "Your deck",
      deckSummary(deck),
      tool("link", "Link", share, { terse: true }),
    ),
    stage: [
      h(
        "section.entry",
        { "aria-label": "Cards" },
        grid({
          label: "The deck",
          cards: deck.cards,
          marked: doubtful,
          state: (card, count) =>
            `${count} in the deck${doubtful.includes(card) ? ", or gone" : ""}`,
          noun: "cards",
          onTap: (card) => edit(card, adding || !deck.cards.includes(card)),
        }),
        typedField("Or type cards, ranks or suits", "9c, twos, hearts", (t) => edit(t, adding), {
          action: adding ? "Add these" : "Remove these",
        }),
      ),
    ],
    aside: [secrets(deck), rulings(deck), changes(deck)],
    prompt: `Tap a card to ${adding ? "add" : "remove"} it${game ? ", in your game too" : ""}`,
    actions: segments("A tap will", [
      ["Remove", !adding, () => setAdding(false)],
      ["Add", adding, () => setAdding(true)],
    ]),
    spoken: deckSummary(deck),
  };
}
