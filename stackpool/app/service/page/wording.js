// Cards and numbers as people read and hear them.

import { JOKER } from "./deck.js";
import { RANK_NAMES, SUIT_NAMES, TARGETS } from "./facts.js";

export const CARD = /\b([2-9TJQKA][cdhs]|Jk)\b/g;

export const targetOf = (name) => TARGETS.find((target) => target.name === name);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export const cardName = (card) =>
  card === JOKER ? "joker" : `${new Map(RANK_NAMES).get(card[0])} of ${SUIT_NAMES[card[1]]}`;
export const aloud = (sentence) => sentence.replace(CARD, cardName);

/** Only a certain 1 reads 100%, and only a certain 0 reads 0%. */
export function percent(chance, certain) {
  if (certain && (chance === 0 || chance === 1)) return `${100 * chance}%`;
  if (100 * chance > 99.99) return ">99.99%";
  if (100 * chance < 0.01) return "<0.01%";
  return `${(100 * chance).toFixed(2)}%`;
}

export const chanceText = (chance) => percent(chance.win, chance.basis === "exact");

export function basisText({ basis, low, high }) {
  if (basis === "exact") return basis;
  if (low > 0.9999) return `${basis}, above 99.99%`;
  // Rounded outward, so that the interval still holds the value.
  const ends = [Math.floor(low * 1e4), Math.ceil(high * 1e4)];
  return `${basis}, ${ends.map((end) => (end / 100).toFixed(end % 1e4 ? 2 : 0)).join(" to ")}%`;
}

/** What a swap gives up: points of chance, or Pools where the chance hardly differs. */
export function costText(swap, best) {
  const [points, pools] = [100 * (best.win - swap.win), swap.pools - best.pools];
  if (points >= 0.005) return `${points.toFixed(2)} points`;
  if (pools >= 0.005) return `${pools.toFixed(2)} Pools`;
  return points > 1e-10 ? "<0.01 points" : pools > 1e-9 ? "<0.01 Pools" : null;
}

export const VERDICTS = {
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
