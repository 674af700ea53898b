// The Deck view: what is known of the deck, and the ways to add to that.

import { chip, grid, withChips } from "./cards.js";
import { h, redraw } from "./dom.js";
import { JOKER } from "./engine/cards.js";
import {
  candidates,
  changed,
  copies,
  describeMissing,
  differences,
  poolsIn,
  realSize,
  sameDeck,
  unlimited,
} from "./engine/deck.js";
import { deckFrom, entry, isComplete, isContradicted, seenIn } from "./engine/knowledge.js";
import { capital, counted, marked } from "./engine/words.js";
import { HOUSE_DECK, PRESETS } from "./facts.js";
import { HOUSE } from "./formats.js";
import { decksPanel, filesPanel, recordPanel } from "./keeping.js";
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
import {
  gmHadIt,
  knownNow,
  observe,
  originOf,
  playing,
  recordNow,
  recordOf,
  recount,
  startAgain,
} from "./records.js";
import { real } from "./store.js";
import { deckSummary } from "./wording.js";

const MOST_NAMED = 4; // cards that are named in one line of a phone; more are only counted

let adding = false;

function setAdding(value) {
  adding = value;
  redraw();
}

/** Add or remove cards as typed. A deck with missing cards keeps the size that the page shows. */
export function editCards(text, add) {
  const known = knownNow();
  const before = deckFrom(known);
  const after = attempt(() => changed(before, add ? { add: text } : { remove: text }));
  if (!after) return false;
  const { added, removed } = differences(after, before.cards);
  // A card that the deck never had is added because it is there, so it cannot be among the missing.
  const had = originOf(recordOf(recordNow() ?? 0)).deck.cards;
  const entries = [
    entry("count", known.pulled || isContradicted(known) ? realSize(before) : ""),
    entry("add", added),
    entry("remove", removed),
    entry(
      "seen",
      after.cards.filter((card) => added.includes(card) && !had.includes(card)),
    ),
  ].filter((each) => each.text);
  const some = add ? added : removed;
  const named = some.length > 0 && some.length <= MOST_NAMED;
  const cards = named ? marked(...some) : counted(some.length, "card");
  const doing = (adds) =>
    adds ? `adding ${cards} to the deck` : `removing ${cards} from the deck`;
  // Putting the same cards straight back mends a wrong tap. As a second observation it could
  // mislead: an added card may be the last of those counted, and removing it would then shrink the
  // deck.
  if (named && real.canUndo && real.now.did === doing(!add)) {
    real.undo();
    return true;
  }
  return observe(doing(add), entries);
}

function finding(known, deck) {
  if (isContradicted(known)) {
    return `You have seen ${seenIn(known).length} cards, but counted ${known.count}. Either that count was wrong, or the GM has had the deck since.`;
  }
  if (deck.unknown) return `You have yet to see ${counted(deck.unknown, "added card")}.`;
  if (deck.missing) return `${capital(describeMissing(deck))}.`;
  return isComplete(known) && "You have seen every card.";
}

function secrets(known, deck) {
  const size = realSize(deck);
  const found = finding(known, deck);
  const unsure = known.unchecked || isContradicted(known);
  const button = (label, onclick) => h("button.tool", { onclick }, label);
  return panel(
    "A deck changed in secret",
    setting(
      "Cards when you count them",
      stepper(
        size,
        ["One card fewer", () => recount(size - 1)],
        ["One card more", () => recount(size + 1)],
      ),
    ),
    found
      ? h("p.reason", null, withChips(found))
      : h("p.quiet", null, "Enter your count, and each game narrows down what the GM changed."),
    unsure &&
      button(`I have counted ${size}`, () =>
        observe(`counting ${size} cards`, [entry("count", size)]),
      ),
    button("The GM has changed it again", () => gmHadIt("the GM having had the deck")),
  );
}

function rulings(deck) {
  const jokers = copies(deck.cards, JOKER);
  const ruling = (label, kind, now, words) =>
    setting(
      label,
      segments(
        label,
        words.map((word) => [
          capital(word),
          word === now,
          () => observe("changing a ruling", [entry(kind, word)]),
        ]),
      ),
    );
  return panel(
    "Jokers and rulings",
    setting(
      "Jokers",
      stepper(
        jokers,
        ["Remove a joker", jokers > 0 && (() => editCards(JOKER, false))],
        ["Add a joker", () => editCards(JOKER, true)],
      ),
    ),
    ruling("A-2-3-4-5 is a straight", "ace-low", deck.ace_low ? "yes" : "no", ["yes", "no"]),
    jokers > 0 && ruling("A joker is", "jokers", deck.jokers, ["wild", "blank"]),
  );
}

/** The stepper runs from one Pool up to "All", which is no limit. */
function houseRule(deck) {
  const [most, all] = [poolsIn(deck), poolsIn(unlimited(deck))];
  const limit = (pools) => () =>
    pools < all
      ? observe(`allowing at most ${counted(pools, "Pool")}`, [entry("max-pools", pools)])
      : observe("allowing every Pool", [entry("max-pools", "none")]);
  return panel(
    "A house rule",
    setting(
      "Most Pools in an attempt",
      stepper(
        deck.max_pools ?? "All",
        ["Allow one Pool fewer", most > 1 && limit(most - 1)],
        ["Allow one Pool more", deck.max_pools && limit(most + 1)],
      ),
    ),
  );
}

function changes(deck) {
  const { added, removed } = differences(deck);
  const list = (label, cards) =>
    cards.length > 0 && h("p.chips", null, h("span", null, label), cards.map(chip));
  const house = !sameDeck(HOUSE_DECK, PRESETS.standard) && { house: HOUSE_DECK };
  const preset = ([name, other]) => {
    const did = `starting again from the ${name} deck`;
    const onclick = () => startAgain(other === HOUSE_DECK ? { ...HOUSE } : { did, deck: other });
    return h("button.tool", { "aria-pressed": sameDeck(deck, other), onclick }, capital(name));
  };
  return panel(
    "Against the standard 52",
    list("Added", added),
    list("Removed", removed),
    !added.length && !removed.length && h("p.quiet", null, "No cards added or removed."),
    h("h2.eyebrow", null, "Start again from"),
    h("div.presets", null, Object.entries({ ...PRESETS, ...house }).map(preset)),
  );
}

/** Short enough for one line of a phone, so that no change of deck moves the cards. */
function brief(deck) {
  const jokers = copies(deck.cards, JOKER);
  const parts = [counted(realSize(deck), "card"), counted(poolsIn(deck), "Pool")];
  return [...parts, ...(jokers ? [counted(jokers, `${deck.jokers} joker`)] : [])].join(" · ");
}

export function deckView() {
  const known = knownNow();
  const [deck, number] = [deckFrom(known), recordNow()];
  const title = number ? "A linked deck" : "Your deck";
  const share = () => question("Share this deck", linkField("Link", { deck }), {}, "Close");
  const doubtful = deck.missing && deck.seen.length ? candidates(deck) : [];
  return {
    key: "editing",
    table: real,
    heading: heading(
      number === real.now.using ? title : "This game's deck",
      brief(deck),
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
          onTap: (card) => editCards(card, adding || !deck.cards.includes(card)),
        }),
        typedField(
          "Or type cards, ranks or suits",
          "9c, twos, hearts",
          (t) => editCards(t, adding),
          {
            action: adding ? "Add these" : "Remove these",
          },
        ),
      ),
    ],
    aside: [
      decksPanel(),
      secrets(known, deck),
      rulings(deck),
      houseRule(deck),
      changes(deck),
      recordPanel(),
      filesPanel(),
    ],
    prompt: `Tap a card to ${adding ? "add" : "remove"} it${playing() ? ", in your game too" : ""}`,
    actions: segments("A tap will", [
      ["Remove", !adding, () => setAdding(false)],
      ["Add", adding, () => setAdding(true)],
    ]),
    spoken: deckSummary(deck),
  };
}
