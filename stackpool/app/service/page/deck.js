// A deck is {cards, jokers, ace_low}, as the API spells them.

import { PRESETS, RANK_NAMES } from "./facts.js";

export const JOKER = "Jk";
export const RANKS = RANK_NAMES.map(([rank]) => rank);
const ORDER = [...PRESETS.standard.cards, JOKER];

export const copies = (cards, card) => cards.filter((other) => other === card).length;

export const poolsIn = (deck) => Math.floor(deck.cards.length / 5) - 1;

/** `cards`, less one copy for each of `taken`. */
export function without(cards, taken) {
  const left = [...cards];
  for (const card of taken) if (left.includes(card)) left.splice(left.indexOf(card), 1);
  return left;
}

export const withCards = (deck, cards) => ({
  ...deck,
  cards: [...cards].sort((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b)),
});

export const differences = (deck) => ({
  added: without(deck.cards, PRESETS.standard.cards),
  removed: without(PRESETS.standard.cards, deck.cards),
});

/** The deck options of a request or a link. They never rely on the server's own deck. */
export function deckOptions(deck) {
  const { added, removed } = differences(deck);
  return {
    deck: "standard",
    ...(added.length > 0 && { add: added.join("") }),
    ...(removed.length > 0 && { remove: removed.join("") }),
    ...(deck.cards.includes(JOKER) && { jokers: deck.jokers }),
    ...(!deck.ace_low && { ace_low: false }),
  };
}

export const sameDeck = (a, b) => JSON.stringify(deckOptions(a)) === JSON.stringify(deckOptions(b));
