// Numbers and lists as people read them, as in solver/wording.py.

import { NUMBERS } from "../facts.js";

/** Input that cannot be read or breaks the rules. Its message is for the player. */
export class BadInput extends Error {}

/** It goes before each card in a sentence, so that the word "As" is never taken for the ace. */
export const MARK = "\ue000";

/** Cards for a sentence, which the page draws or speaks as cards. @param {string[]} cards */
export const marked = (...cards) => cards.map((card) => MARK + card).join(" ");

/** A user's text, short enough for a message. @param {string} text */
export const quote = (text) => `'${text.length > 58 ? `${text.slice(0, 55)}...` : text}'`;

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {number} number @param {string} noun */
export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

/** @param {number} number */
export const inLetters = (number) => NUMBERS[number] ?? String(number);

/** @param {string[]} items */
export const listed = (items) =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");

/**
 * Only a `certain` 1 reads 100%. Near the ends, an estimate claims no more than its interval.
 * @param {number} chance @param {boolean} certain
 */
export function percent(chance, certain, digits = 2, [low, high] = [chance, chance]) {
  const step = 10 ** -(digits + 2);
  const text = (/** @type {number} */ share) => `${(100 * share).toFixed(digits)}%`;
  if (certain && (chance === 0 || chance === 1)) return `${100 * chance}%`;
  if (chance > 1 - step) return `>${text(Math.min(1 - step, Math.floor(low / step) * step))}`;
  if (chance < step) return `<${text(Math.max(step, Math.ceil(high / step) * step))}`;
  return text(chance);
}
