// Entering the cards that were dealt, by tapping or typing.

import { grid } from "./cards.js";
import { changeDeck } from "./changes.js";
import { JOKER, poolsIn, withCards, without } from "./deck.js";
import { h } from "./dom.js";
import { moments, seenCards, withCard } from "./game.js";
import { question, tool, typedField, undoButton } from "./parts.js";
import { send } from "./server.js";
import { notify, real } from "./store.js";
import { counted } from "./wording.js";

let typing = false; // whether the last cards were typed, and so where the keyboard should return

export function emptyPlaces(game, deck) {
  const { stack, pool, number } = moments(game, deck).at(-1);
  return [...stack, ...(number > poolsIn(deck) ? [] : pool)].filter((place) => !game.cards[place]);
}

/** Put cards in the empty places, offering to add to the deck any that it should not hold. */
async function enter(cards, typed = false) {
  typing = typed;
  const { game, deck } = real;
  const places = emptyPlaces(game, deck);
  if (cards.length > places.length) {
    notify(`That is ${counted(cards.length, "card")}, and there is room for ${places.length}.`);
    return false;
  }
  const next = cards.reduce((sofar, card, at) => withCard(sofar, places[at], card), game);
  const extra = without(cards, without(deck.cards, seenCards(game)));
  if (!extra.length) {
    real.change({ game: next });
    return true;
  }
  const add = await question(
    `The ${extra[0]} ${deck.cards.includes(extra[0]) ? "has been seen already" : "is not in the deck"}`,
    `If the GM slipped it in, add ${extra.join(" ")} to the deck and play on.`,
    { yes: "Add to the deck" },
  );
  return Boolean(add) && changeDeck(withCards(deck, [...deck.cards, ...extra]), next);
}

async function enterTyped(text) {
  const { value, error, trouble } = await send("v1/cards", { cards: text });
  if (value) return enter(value.cards, true);
  notify(error ?? `${trouble} Tap the cards in instead.`);
  return false;
}

function joinLate(game, deck) {
  const counts = [...Array(Math.max(poolsIn(deck), 1)).keys()];
  const onchange = ({ target }) => real.change({ game: { ...game, forgotten: 5 * target.value } });
  return h(
    "label.setting",
    null,
    "Pools played before this Stack",
    h(
      "select",
      { onchange, value: String(game.forgotten / 5) },
      counts.map((count) => h("option", { value: String(count) }, count || "None")),
    ),
  );
}

export function entryPanel(prompt) {
  const { game, deck } = real;
  const absent = (card) => (deck.cards.includes(card) ? "already seen" : "not in the deck");
  return h(
    "section.entry",
    { "aria-label": "Enter cards" },
    h(
      "div.bar",
      null,
      h("h2", null, prompt),
      tool("k", "Joker", () => enter([JOKER])),
      undoButton(real),
    ),
    grid({
      label: "Unseen cards",
      cards: without(deck.cards, seenCards(game)),
      state: (card, count) => (count ? count > 1 && `${count} unseen` : absent(card)),
      focus: !typing,
      noun: "unseen",
      onTap: (card) => enter([card]),
    }),
    typedField("Or type the cards", "Ah 10d 7c", enterTyped, { focus: typing }),
    !game.swaps.length && !game.discards.length && joinLate(game, deck),
  );
}
