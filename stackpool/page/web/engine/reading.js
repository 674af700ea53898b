// Links and Tasks, read and checked as `hint` and `task` would.

/** @import { Deck, Position } from "../facts.js" */

import { PATTERNS, POOL_SIZE, STACK_SIZE, TARGETS } from "../facts.js";
import { JOKER, readCards } from "./cards.js";
import { changed, checked, copies, learn, poolsIn, settled, without } from "./deck.js";
import { BadInput, capital, counted, listed, quote } from "./words.js";

const DECK_PARTS = ["deck", "add", "remove", "jokers", "ace_low", "missing", "seen"];
const POSITION_PARTS = ["target", "stack", "pool", "discards", "forgotten"];

/** @param {string} text @param {string} name */
function wholeNumber(text, name) {
  const digits = text.normalize("NFKC").trim();
  if (/^\d{1,9}$/.test(digits)) return Number(digits);
  throw new BadInput(`${name} must be a whole number, not ${quote(text)}.`);
}

/** @param {string} text */
function readTarget(text) {
  const word = text.trim().toLowerCase().replace(/^a\s+/, "");
  const spelling = word.replace(/(\w)[\s_\u2010-\u2014-]+/g, "$1");
  const found = TARGETS.find(({ spellings }) => spellings.includes(spelling));
  if (found) return found.name;
  const names = listed(TARGETS.map(({ name }) => name));
  throw new BadInput(`Unknown target ${quote(text)}. The targets are ${names}.`);
}

/** @param {Record<string, string>} given */
function readDeck({ deck = "standard", jokers = "", ace_low = "true", missing = "0", ...changes }) {
  const [joker, low] = [jokers, ace_low].map((text) => text.trim().toLowerCase());
  if (!/^(true|yes|on|false|no|off)$/.test(low)) {
    throw new BadInput(`ace_low is true or false, not ${quote(ace_low)}.`);
  }
  const rulings = { jokers: joker || null, ace_low: /^(true|yes|on)$/.test(low) };
  const base = changed({ ...rulings, cards: [], missing: 0, seen: [] }, { add: deck });
  const found = { ...changed(base, changes), missing: wholeNumber(missing, "missing") };
  if (joker ? !/^(blank|wild)$/.test(joker) : found.cards.includes(JOKER)) {
    throw new BadInput("It must say what a joker is, with jokers=blank or jokers=wild.");
  }
  return checked(found);
}

/** @param {Record<string, string>} given @param {Deck} deck @returns {Position} */
function readPosition(given, deck) {
  const target = readTarget(given.target ?? "");
  const [stack, pool, discards] = ["stack", "pool", "discards"].map((part) =>
    readCards(given[part] ?? ""),
  );
  for (const [name, size] of Object.entries({ stack: stack.length, pool: pool.length })) {
    if (size !== STACK_SIZE) {
      throw new BadInput(`A ${capital(name)} is ${STACK_SIZE} cards, but it gives ${size}.`);
    }
  }
  const forgotten = wholeNumber(given.forgotten ?? "0", "forgotten");
  const gone = discards.length + forgotten;
  if (gone % POOL_SIZE) throw new BadInput(`Discards come in fives, but it gives ${gone}.`);
  if (gone >= POOL_SIZE * poolsIn(deck)) {
    throw new BadInput(`Its deck has no Pool left after ${counted(gone, "discard")}.`);
  }
  const dealt = [...stack, ...pool, ...discards];
  const [extra] = without(dealt, deck.cards);
  if (extra) {
    const times = `${counted(copies(dealt, extra), "time")}, but its deck has ${copies(deck.cards, extra) || "none"}`;
    throw new BadInput(`${extra} appears ${times}.`);
  }
  checked({ ...learn(deck, dealt), missing: deck.missing });
  return { target, deck: settled(deck), stack, pool, discards, forgotten };
}

/** What follows the # of a link. The page chooses its own effort. @param {string} fragment */
export function readLink(fragment) {
  /** @type {Record<string, string>} */
  const given = {};
  for (const [typed, text] of new URLSearchParams(fragment)) {
    const name = typed.trim().toLowerCase().replace("-", "_");
    if (![...DECK_PARTS, ...POSITION_PARTS, "effort"].includes(name)) {
      throw new BadInput(`A link has no part named ${quote(typed)}.`);
    }
    if (name in given && !/^(add|remove|seen|discards)$/.test(name)) {
      throw new BadInput(`It gives ${name} twice.`);
    }
    if (text) given[name] = name in given ? `${given[name]},${text}` : text;
  }
  const deck = readDeck(given);
  const isPosition = POSITION_PARTS.some((name) => name in given);
  return isPosition ? readPosition(given, deck) : { deck: settled(deck) };
}

/** @param {string} task @param {string} rank @param {string} crystals */
export function readTask(task, rank, crystals) {
  const parts = task.normalize("NFKC").trim().match(`^${PATTERNS.task}$`)?.groups;
  if (!parts) {
    throw new BadInput(
      `A Task is a skill and a number, such as "MECHANIC 10", not ${quote(task)}.`,
    );
  }
  // A dash that touches the skill, as in MECHANIC-10, is not a minus sign.
  if (/(^|[\s:#=(])-\d/.test(task.trim())) {
    throw new BadInput(`A Task's number cannot be ${parts.number}.`);
  }
  const [number, skill] = [Math.abs(Number(parts.number)), wholeNumber(rank, "The rank")];
  if (!skill) {
    throw new BadInput(
      `Rank 0 means that the character lacks the skill, so may not try ${quote(task)}.`,
    );
  }
  const net = number - skill;
  return {
    net,
    target: TARGETS[Math.min(net, TARGETS.length) - 1]?.name ?? null,
    crystals: crystals.trim() ? wholeNumber(crystals, "Crystals") : null,
  };
}
