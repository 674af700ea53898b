// A deck as the solvers take it: changing it, checking it, shuffling it and putting it in words.
// Its twins are solver/deck.py and solver/deck_words.py. A list of cards here is in card order.

/** @import { Deck } from "../facts.js" */

import {
  CARDS,
  FAMILIES,
  MAX_CARDS,
  POOL_SIZE,
  PRESETS,
  RANK_PLURALS,
  STACK_SIZE,
  SUIT_PLURALS,
} from "../facts.js";
import { JOKER, readList, spread, tally, tooMany } from "./cards.js";
import { BadInput, counted, inLetters, marked } from "./words.js";

/** @param {string[]} cards @param {string} card */
export const copies = (cards, card) => cards.filter((other) => other === card).length;

/**
 * The list that has, of each card, `count` of its copies in the two lists.
 * @param {string[]} a @param {string[]} b @param {(a: number, b: number) => number} count
 */
export function merge(a, b, count) {
  const others = tally(b);
  return spread(tally(a).map((own, card) => count(own, others[card])));
}

/** `cards`, less one copy for each of `taken`. @param {string[]} cards @param {string[]} taken */
export const without = (cards, taken) => merge(cards, taken, (a, b) => a - b);

/** What a count of the deck would give. @param {Deck} deck */
export const realSize = (deck) => deck.cards.length - deck.missing + deck.unknown;

/** The most Pools that an attempt can last. @param {Deck} deck */
export const poolsIn = (deck) =>
  Math.min(Math.floor((realSize(deck) - STACK_SIZE) / POOL_SIZE), deck.max_pools ?? Infinity);

/** The same cards, with no limit on the Pools. @param {Deck} deck @returns {Deck} */
export const unlimited = ({ max_pools: _, ...deck }) => deck;

/** Whether a failed attempt ends at the limit, and need not use up the cards. @param {Deck} deck */
export const endsAtLimit = (deck) => poolsIn(deck) === deck.max_pools;

/** The cards that could be among the missing. @param {Deck} deck */
export const candidates = (deck) => without(deck.cards, deck.seen);

/** Once the missing cards are certain, they are simply removed. @param {Deck} deck @returns {Deck} */
export function settled(deck) {
  const { cards, missing } = deck;
  const doubtful = candidates(deck);
  if (missing && missing < doubtful.length && new Set(doubtful).size > 1) return deck;
  const left = without(cards, doubtful.slice(0, missing));
  return { ...deck, cards: left, missing: 0, seen: [] };
}

/** The deck once these cards, which it holds, count as seen. @param {Deck} deck @param {string[]} dealt */
export const havingDealt = (deck, dealt) => ({ ...deck, seen: merge(deck.seen, dealt, Math.max) });

/** The deck, if it is a legal one. Otherwise it throws `BadInput`. @param {Deck} deck */
export function checked(deck) {
  const [size, doubtful] = [realSize(deck), candidates(deck).length];
  if (deck.cards.length + deck.unknown > MAX_CARDS) throw tooMany();
  if (deck.missing > doubtful) {
    const of = `${deck.missing}, of only ${doubtful} that have not been seen`;
    throw new BadInput(`Too many cards are missing: ${of}.`);
  }
  if (size < STACK_SIZE) {
    throw new BadInput(`A deck needs at least ${STACK_SIZE} cards; this one has ${size}.`);
  }
  return deck;
}

/** @param {string[]} cards @param {string[]} held @param {string} doing */
function checkHeld(cards, held, doing) {
  const [card] = without(cards, held);
  if (!card) return;
  const asked = copies(cards, card) > 1 ? `${copies(cards, card)} of ${card}` : card;
  throw new BadInput(`Cannot ${doing} ${asked}: the deck has ${copies(held, card) || "none"}.`);
}

/**
 * Each change is text as typed. A rank or suit that is removed goes entirely.
 * @param {Deck} deck @param {{add?: string, remove?: string, seen?: string}} changes
 * @returns {Deck}
 */
export function changed(deck, { add = "", remove = "", seen = "" }) {
  const [more, fewer, shown] = [add, remove, seen].map(readList);
  const added = [...more.cards, ...more.whole];
  checkHeld(fewer.cards, [...deck.cards, ...added], "remove");
  const stays = without(deck.cards, fewer.cards).filter((card) => !fewer.whole.includes(card));
  const cards = without([...stays, ...added], without(fewer.cards, deck.cards));
  checkHeld(shown.cards, cards, "have seen");
  const whole = cards.filter((card) => shown.whole.includes(card));
  const still = merge(deck.seen, cards, Math.min);
  return {
    ...deck,
    cards,
    seen: [whole, shown.cards].reduce((a, b) => merge(a, b, Math.max), still),
  };
}

/** @param {{cards: string[]}} deck */
export const differences = (deck, base = PRESETS.standard.cards) => ({
  added: without(deck.cards, base),
  removed: without(base, deck.cards),
});

/** The deck options of a request or a link. @param {Deck} given */
export function deckOptions(given) {
  const deck = settled(given);
  const { added, removed } = differences(deck);
  const options = {
    deck: "standard",
    add: added.join(""),
    remove: removed.join(""),
    jokers: deck.cards.includes(JOKER) && deck.jokers,
    max_pools: deck.max_pools,
    missing: deck.missing,
    seen: deck.seen.join(""),
    count: deck.unknown && realSize(deck), // which only a link takes
  };
  const set = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
  return deck.ace_low ? set : { ...set, ace_low: false };
}

/** @param {Deck} deck */
const spelled = (deck) => JSON.stringify(deckOptions(deck));
const PRESET_NAMES = new Map(Object.entries(PRESETS).map(([name, deck]) => [spelled(deck), name]));

/** @param {Deck} a @param {Deck} b */
export const sameDeck = (a, b) => spelled(a) === spelled(b);

/** @param {Deck} deck */
export const presetOf = (deck) => PRESET_NAMES.get(spelled(deck));

/** @template T @param {T[]} items @param {() => number} random */
export function shuffle(items, random) {
  for (let place = items.length - 1; place > 0; place--) {
    const other = Math.floor(random() * (place + 1));
    const item = items[place];
    items[place] = items[other];
    items[other] = item;
  }
  return items;
}

/** One deal. It also picks the missing cards, and the unknown ones. @param {Deck} deck @param {() => number} random */
export function shuffledDeck(deck, random) {
  const { cards: any } = PRESETS.standard;
  const extra = Array.from({ length: deck.unknown }, () => any[Math.floor(random() * any.length)]);
  const present = shuffle(candidates(deck), random).slice(deck.missing);
  return shuffle([...deck.seen, ...present, ...extra], random);
}

/** With whole ranks and suits by name. @param {string[]} cards @param {string | null} jokers */
function inWords(cards, jokers = null) {
  const counts = tally(cards);
  const parts = [];
  for (const times of [...new Set(counts.slice(0, -1))].filter(Boolean).sort((a, b) => a - b)) {
    const some = CARDS.filter((card, at) => counts[at] === times && card !== JOKER);
    const all = (/** @type {string} */ word) => FAMILIES[word].every((c) => some.includes(c));
    const whole = [...(SUIT_PLURALS.every(all) ? [] : RANK_PLURALS), ...SUIT_PLURALS].filter(all);
    const singles = some.filter((card) => !whole.some((word) => FAMILIES[word].includes(card)));
    if (times > 1)
      parts.push(
        ...[...whole, ...singles.map((card) => marked(card))].map((word) => `${times}x ${word}`),
      );
    else parts.push(...whole, marked(...singles));
  }
  const wild = copies(cards, JOKER);
  if (wild) parts.push(counted(wild, jokers ? `${jokers} joker` : "joker"));
  return parts.filter(Boolean).join(", ");
}

/** @param {Deck} deck */
export function describeMissing(deck) {
  const [some, gone] = [inLetters(deck.missing), deck.missing === 1 ? "is gone" : "are gone"];
  const doubtful = candidates(deck);
  if (!deck.seen.length) return `${some} ${gone}, and you do not know which`;
  if (deck.seen.length < doubtful.length) return `${some} ${gone}, but not ${inWords(deck.seen)}`;
  return `${some} of these ${inLetters(doubtful.length)} ${gone}: ${inWords(doubtful)}`;
}

/** A deck for a person to check: "48 cards, without 2s 3s 4s 5s". @param {Deck} deck */
export function describe(deck) {
  const against = (/** @type {number} */ packs) => {
    const { added, removed } = differences(deck, Array(packs).fill(PRESETS.standard.cards).flat());
    if (!packs) return `: ${inWords(added, deck.jokers)}`;
    const parts = [
      packs > 1 && `${inLetters(packs)} standard decks`,
      removed.length && `${packs > 1 ? "less" : "without"} ${inWords(removed)}`,
      added.length && `plus ${inWords(added, deck.jokers)}`,
    ];
    return `, ${parts.filter(Boolean).join("; ") || "the standard deck"}`;
  };
  const [changes] = [1, 2, 3, 0].map(against).sort((a, b) => a.length - b.length);
  const more = deck.unknown ? `; plus ${inLetters(deck.unknown)} that you have yet to see` : "";
  const text = deck.missing
    ? `${realSize(deck)} cards left of ${deck.cards.length}${changes}; ${describeMissing(deck)}`
    : `${realSize(deck)} cards${changes}${more}`;
  const limit = deck.max_pools && `house rules: at most ${counted(deck.max_pools, "Pool")}`;
  return [text, !deck.ace_low && "no low ace", limit].filter(Boolean).join("; ");
}
