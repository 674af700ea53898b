// Reading cards as people type them, as in solver/cards.py and solver/shorthand.py.

import {
  CARDS,
  FAMILIES,
  MAX_CARDS,
  NUMBERS,
  PATTERNS,
  PRESETS,
  RANK_NAMES,
  RANKS,
  REWRITES,
  SUIT_SYMBOLS,
  SUITS,
  SYMBOLS,
} from "../facts.js";
import { BadInput, quote } from "./words.js";

export const JOKER = "Jk";

/** @param {string} name */
const pattern = (name) => new RegExp(PATTERNS[name], "gi");

/** @param {string} text */
const plainText = (text) =>
  [...text.replace(pattern("invisible"), "").normalize("NFKC")]
    .map((sign) => SYMBOLS[sign] ?? sign)
    .join("")
    .replace(pattern("gap before suit"), "$1")
    .replace(pattern("in words"), (_, rank, suit) => {
      return (RANKS[RANK_NAMES.indexOf(rank.toLowerCase())] ?? rank) + suit[0];
    });

/** @param {string} text @returns {string[]} */
const pieces = (text) => text.match(pattern("piece")) ?? [];

/** @param {string} piece */
function notACard(piece) {
  const odd = [...piece].find((sign) => sign > "~" && !SUIT_SYMBOLS.includes(sign));
  const code = odd?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  const cause = odd
    ? `it holds ${quote(odd)} (U+${code}), which is not a rank or a suit`
    : "write a rank (2-10, T, J, Q, K, A) and then a suit (c, d, h, s), as in Ah or 10d";
  return new BadInput(`${quote(piece)} is not a card: ${cause}.`);
}

/** One card, or several run together. @param {string} piece */
function readPiece(piece) {
  let text = piece.toLowerCase();
  if (SUIT_SYMBOLS.includes(text[0])) text = text.replace(pattern("suit first"), "$2$1");
  text = [...text].map((sign) => SUITS[SUIT_SYMBOLS.indexOf(sign)] ?? sign).join("");
  const found = text.match(pattern("card"));
  if (found?.join("") !== text) throw notACard(piece);
  return found.map((name) => {
    const [rank, suit] = name.replace("10", "t").replace("joker", "jk");
    return rank.toUpperCase() + suit;
  });
}

/** @param {string} text */
export const readCards = (text) => pieces(plainText(text)).flatMap(readPiece);

/** @param {string} word */
function numberOf(word) {
  const digits = word.match(/^x?([0-9]{1,4})x?$/i)?.[1];
  const spelled = NUMBERS.indexOf(word.toLowerCase());
  return digits ? Number(digits) : spelled > 0 ? spelled : null;
}

/** @param {string} number */
const isBare = (number) => !/\dx|x\d/i.test(number);

/** @template T @param {Record<string, T>} table @param {string} word */
const named = (table, word) => new Map(Object.entries(table)).get(word.toLowerCase());

/**
 * Each name in a list, with the copies written beside it. Where that could be read in two ways,
 * it is refused.
 * @param {string} typed
 */
function withCopies(typed) {
  let text = plainText(typed);
  for (const [from, to] of REWRITES) text = text.replace(new RegExp(from, "gi"), to);
  /** @type {{name: string, copies: number | null}[]} */
  const found = [];
  let waiting = ""; // a number whose name is still to come
  for (const words of text.split(/[,;\n]/).map(pieces)) {
    for (const [place, word] of words.entries()) {
      const last = found.at(-1);
      const lone = last?.copies === null;
      if (numberOf(word) === null) {
        let copies = numberOf(waiting);
        if (copies && isBare(waiting) && !/^(joker|jk)/i.test(word)) {
          const family = named(FAMILIES, word);
          if (family ? copies !== family.length : lone && place > 1) {
            const both = quote(`${waiting} ${word}`);
            throw new BadInput(`${both} is unclear. For copies, write ${copies}x ${word}.`);
          }
          if (family) copies = 1;
        }
        found.push({ name: word, copies });
        waiting = "";
      } else if (waiting) throw notACard(waiting);
      else if (lone && (/^x/i.test(word) || (/x$/i.test(word) && place && !words[place + 1]))) {
        last.copies = numberOf(word);
      } else waiting = word;
    }
    if (waiting && isBare(waiting)) throw notACard(waiting); // as in "9 and 10 of hearts"
  }
  if (waiting)
    throw new BadInput(`${quote(waiting)} needs a card after it. Write 2x As, or As x2.`);
  return found;
}

export const tooMany = () =>
  new BadInput(`That is more than ${MAX_CARDS} cards, the most that a deck may hold.`);

/**
 * A list that may use presets, whole ranks and suits, and numbers of copies. Its `whole` ranks and
 * suits, which have no number, are apart from its other `cards`.
 * @param {string} text
 */
export function readList(text) {
  /** @type {{cards: string[], whole: string[]}} */
  const list = { cards: [], whole: [] };
  for (const { name, copies } of withCopies(text)) {
    const word = copies !== null && /^jokers$/i.test(name) ? JOKER : name;
    const family = named(FAMILIES, word);
    const cards = family ?? named(PRESETS, word)?.cards ?? readPiece(word);
    const size = list.cards.length + list.whole.length + cards.length * (copies ?? 1);
    if (size > MAX_CARDS) throw tooMany();
    const part = family && copies === null ? list.whole : list.cards;
    for (let copy = 0; copy < (copies ?? 1); copy++) part.push(...cards);
  }
  return list;
}

const ORDER = new Map(CARDS.map((card, place) => [card, place]));

/** A card as the solvers know it: 4 × rank + suit, or 52 for the joker. @param {string} card */
export const numbered = (card) => /** @type {number} */ (ORDER.get(card));

/** How many there are of each card. @param {string[]} cards */
export function tally(cards) {
  const counts = CARDS.map(() => 0);
  for (const card of cards) counts[numbered(card)]++;
  return counts;
}

/** The cards that these counts stand for, in card order. @param {number[]} counts */
export const spread = (counts) =>
  CARDS.flatMap((card, at) =>
    counts[at] === 1 ? card : Array(Math.max(0, counts[at])).fill(card),
  );
