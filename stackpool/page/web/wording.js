// Cards and numbers as people read and hear them.

import { JOKER } from "./engine/cards.js";
import {
  describe,
  differences,
  endsAtLimit,
  poolsIn,
  presetOf,
  realSize,
  unlimited,
} from "./engine/deck.js";
import { inDoubt } from "./engine/grades.js";
import { capital, counted, MARK, marked, percent } from "./engine/words.js";
import { RANK_NAMES, RANKS, SUIT_PLURALS, SUIT_SYMBOLS, SUITS } from "./facts.js";

/** A card in a sentence, as `marked` wrote it. */
export const CARD = new RegExp(`${MARK}(..)`, "g");

const ROOM = 17; // letters for the deck, beside the Pool's number on a phone

// An estimate whose interval reaches this far above it is shown as a range. It is a judgement.
const VAGUE = 0.1;

export const cardName = (card) =>
  card === JOKER
    ? "joker"
    : `${RANK_NAMES[RANKS.indexOf(card[0])]} of ${SUIT_PLURALS[SUITS.indexOf(card[1])]}`;
export const aloud = (sentence) => sentence.replace(CARD, (_, card) => cardName(card));

/** Cards as "10♦", for small print. The selector keeps a phone from drawing an emoji. */
export const symbols = (sentence) =>
  sentence.replace(CARD, (_, card) =>
    card === JOKER
      ? "joker"
      : `${card[0].replace("T", "10")}${SUIT_SYMBOLS[SUITS.indexOf(card[1])]}\ufe0e`,
  );

export function deckSummary(deck) {
  const name = presetOf(unlimited(deck));
  const size = name ? counted(realSize(deck), "card") : describe(unlimited(deck));
  const pools = `${endsAtLimit(deck) ? "at most " : ""}${counted(poolsIn(deck), "Pool")}`;
  return `${capital(name ?? "changed")} deck: ${size}; ${pools}`;
}

/** The cards and rulings in a few words, or none for the standard deck. */
export function deckInBrief(deck) {
  const name = presetOf(unlimited(deck));
  if (name) return name === "standard" ? "" : `${name} deck`;
  const { added, removed } = differences(deck);
  const changes = [
    ...added.map((card) => (card === JOKER ? `+${deck.jokers} joker` : `+${marked(card)}`)),
    ...removed.map((card) => `−${marked(card)}`),
    ...(deck.unknown ? [`${deck.unknown} unknown`] : []),
    ...(deck.missing ? [`${deck.missing} missing`] : []),
    ...(deck.ace_low ? [] : ["no ace low"]),
  ];
  const text = `${added.length || removed.length ? "deck " : ""}${changes.join(" ")}`;
  if (text.replaceAll(MARK, "").length <= ROOM) return text;
  return added.includes(JOKER) ? `${deck.jokers}-joker deck` : "changed deck";
}

/** To as many places as the interval supports. */
export const chanceText = ({ win, low, high, basis }) =>
  percent(win, basis === "exact", high - low < 0.004 ? 2 : 1, [low, high]);

/** A deck's chance. Where the best play may do far better than the estimate, it is the range. */
export const oddsText = (odds, text = chanceText) =>
  odds.high - odds.win > VAGUE
    ? `${Math.floor(100 * odds.low)}–${Math.ceil(100 * odds.high)}%`
    : text(odds);

export function basisText({ basis, low, high }) {
  if (basis === "exact") return basis;
  if (low > 0.9999) return `${basis}, above 99.99%`;
  // Rounded outward, so that the interval still holds the value.
  const digits = high - low < 0.004 ? 2 : 1;
  const whole = 100 * 10 ** digits;
  const ends = [Math.floor(low * whole), Math.ceil(high * whole)];
  return `${basis}, ${ends.map((end) => ((100 * end) / whole).toFixed(end % whole ? digits : 0)).join(" to ")}%`;
}

/** A chance in a list, where an estimate is marked by its sign. */
export const figureText = (chance) =>
  chanceText(chance).replace(/^(?=\d)/, chance.basis === "exact" ? "" : "≈");

const VERDICTS = {
  best: { label: "Best swap", tone: "good" },
  advised: { label: "As advised", tone: "good" },
  good: { label: "Good", tone: "good" },
  unclear: { label: "Too close to call", tone: "plain" },
  moot: { label: "No chance left", tone: "plain" },
  slow: { label: "Slow", tone: "warn" },
  inaccuracy: { label: "Inaccuracy", tone: "warn" },
  mistake: { label: "Mistake", tone: "bad" },
  blunder: { label: "Blunder", tone: "bad" },
};

/** A grade's label and tone. One that further rollouts may yet change is not given. */
export const verdictOf = ({ verdict, played, best }, answer) =>
  !answer.done && played !== best && played.behind && inDoubt(played.behind)
    ? { label: "Grading…", tone: "plain" }
    : VERDICTS[verdict];
