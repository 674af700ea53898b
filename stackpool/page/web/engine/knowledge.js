// What a player knows of their deck, worked out from a record of what they observed.
//
// The record is a list of entries, oldest first: a count, the cards of a game, a card that the GM
// told them of, a ruling, "the GM has had the deck". Nothing else changes what is known, and no
// conclusion is stored, so taking an entry out takes back all that followed from it. This is the
// model of solver/knowledge.py, which explains each field, and the tests hold the two together.

/** @import { Deck, Entry, Knowledge } from "../facts.js" */

import { PRESETS } from "../facts.js";
import { differences, merge, realSize, settled, without } from "./deck.js";

/** @param {string} text */
const cardsIn = (text) => text.split(" ").filter(Boolean);

/** An entry as a deck file spells it. @param {string} kind @param {string[] | string | number} [value] @returns {Entry} */
export const entry = (kind, value = "") => ({ kind, text: [value].flat().join(" ") });

/** The GM has had the deck. */
export const CHANGED = entry("changed");

/** @type {Knowledge} */
const STANDARD = {
  possible: PRESETS.standard.cards,
  shown: [],
  count: null,
  pulled: 0,
  unchecked: false,
  jokers: null,
  ace_low: true,
};

/** The cards that are known to be there. @param {Knowledge} known */
export const seenIn = ({ shown, possible }) => merge(shown, possible, Math.min);

/** Whether the player has seen just as many cards as they counted. @param {Knowledge} known */
export const isComplete = (known) => seenIn(known).length === known.count;

/** Whether they have seen more: the count was wrong, or the GM has had the deck. @param {Knowledge} known */
export const isContradicted = (known) => known.count !== null && seenIn(known).length > known.count;

/** The cards seen outrank a count that is too low. @param {Knowledge} known */
const sizeOf = (known) =>
  known.count === null
    ? known.possible.length - known.pulled
    : Math.max(known.count, seenIn(known).length);

/** The deck to play on. This is the one place where conclusions are drawn. @param {Knowledge} known @returns {Deck} */
export function deckFrom(known) {
  const { possible, count, jokers, ace_low, max_pools } = known;
  const seen = seenIn(known);
  const size = sizeOf(known);
  const cards = count !== null && seen.length >= count ? seen : possible;
  const [missing, unknown] = [cards.length - size, size - cards.length].map((n) => Math.max(0, n));
  return settled({ cards, jokers, ace_low, max_pools, missing, seen, unknown });
}

/** What is known once these cards have come out of one shuffle. @param {Knowledge} known @param {string[]} cards */
export function seeing(known, cards) {
  const [possible, shown] = [known.possible, known.shown].map((old) => merge(old, cards, Math.max));
  const next = { ...known, possible, shown };
  return { ...next, pulled: Math.min(known.pulled, possible.length - seenIn(next).length) };
}

/**
 * Being told of cards leaves a count as it was, unless every card had been seen.
 * @param {Knowledge} known @param {(cards: string[]) => string[]} change
 */
function told(known, change) {
  if (!isComplete(known)) return { ...known, possible: change(known.possible) };
  const seen = change(seenIn(known));
  const possible = merge(seen, merge(known.possible, change(known.possible), Math.min), Math.max);
  return { ...known, possible, shown: seen, count: seen.length };
}

/** @param {Knowledge} known @param {Entry} entry @returns {Knowledge} */
function after(known, { kind, text }) {
  const cards = cardsIn(text);
  switch (kind) {
    case "deck": // The player starts again from these cards. Only the page has this entry.
      return { ...STANDARD, possible: cards };
    case "seen":
      return text === "none" ? { ...known, shown: [] } : seeing(known, cards);
    case "add":
      return told(known, (held) => merge(held, cards, (a, b) => a + b));
    case "remove":
      return told(known, (held) => without(held, cards));
    case "count":
      return { ...known, count: Number(text), pulled: 0, unchecked: false };
    case "missing":
      return { ...known, count: null, pulled: Number(text) };
    case "listed":
      return seeing(after(after(known, CHANGED), entry("count", cards.length)), cards);
    case "changed": {
      const pulled = Math.max(0, known.possible.length - sizeOf(known));
      return { ...known, shown: [], count: null, pulled, unchecked: true };
    }
    case "jokers":
      return { ...known, jokers: text };
    case "max-pools":
      return { ...known, max_pools: text === "none" ? undefined : Number(text) };
    default:
      return { ...known, ace_low: text === "yes" };
  }
}

/** What a record amounts to. @param {Entry[]} record @param {Knowledge} [start] */
export const knowledgeFrom = (record, start = STANDARD) => record.reduce(after, start);

/** The shortest record that gives the same knowledge, from the standard deck. @param {Knowledge} known */
export function summary(known) {
  const { added, removed } = differences({ cards: known.possible });
  const entries = [
    entry("add", added),
    entry("remove", removed),
    entry("jokers", known.jokers ?? ""),
    entry("ace-low", known.ace_low ? "" : "no"),
    entry("max-pools", known.max_pools ?? ""),
    entry("missing", known.pulled || ""),
    entry("count", known.count ?? ""),
    entry("seen", seenIn(known)),
  ];
  return [...(known.unchecked ? [CHANGED] : []), ...entries.filter(({ text }) => text)];
}

/** The entries that start again from a deck. @param {Deck} deck @returns {Entry[]} */
export function startingFrom(deck) {
  const size = deck.unknown ? entry("count", realSize(deck)) : entry("missing", deck.missing || "");
  const rulings = [entry("jokers", deck.jokers ?? ""), entry("ace-low", deck.ace_low ? "" : "no")];
  const limit = entry("max-pools", deck.max_pools ?? "");
  const entries = [entry("deck", deck.cards), ...rulings, limit, size, entry("seen", deck.seen)];
  return entries.filter(({ text }) => text);
}
