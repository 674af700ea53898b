// Links, Tasks and deck files, read and checked as `hint`, `task` and `deck` would.

/** @import { Deck, Knowledge, Position } from "../facts.js" */

import {
  LEARNED,
  NUMBERS,
  PATTERNS,
  POOL_SIZE,
  PRESETS,
  STACK_SIZE,
  TARGETS,
  WRITTEN_RULES,
} from "../facts.js";
import { JOKER, readCards, readList } from "./cards.js";
import { changed, checked, copies, havingDealt, poolsIn, settled, without } from "./deck.js";
import { deckFrom, entry, knowledgeFrom } from "./knowledge.js";
import { BadInput, capital, counted, listed, quote } from "./words.js";

const DECK_PARTS = ["deck", "add", "remove", "jokers", "ace_low", "missing", "seen", "count"];
const POSITION_PARTS = ["target", "stack", "pool", "discards", "forgotten"];

/** @param {string} text @param {string} name */
function wholeNumber(text, name) {
  const digits = text.normalize("NFKC").trim();
  if (/^\d{1,9}$/.test(digits)) return Number(digits);
  throw new BadInput(`${name} must be a whole number, not ${quote(text)}.`);
}

/** A number in digits or in letters. @param {string} text @param {string} name */
const anyNumber = (text, name) =>
  NUMBERS.includes(text) ? NUMBERS.indexOf(text) : wholeNumber(text, name);

/** The usual spelling of a kind of line: "pool-size" for "Pool size" or "pool_size". @param {string} typed */
function usualKind(typed) {
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[-_ ]/g, "");
  const kinds = ["ace-low", ...Object.keys(WRITTEN_RULES)];
  return kinds.find((kind) => letters(kind) === letters(typed)) ?? typed.toLowerCase();
}

/** @param {string} kind */
const isRule = (kind) => Object.keys(WRITTEN_RULES).includes(kind);

/** The most Pools, or undefined for no limit. @param {string} text */
function readLimit(text) {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/\s*pools?$/, "");
  if (word === "none") return undefined;
  const most = anyNumber(word, "The most Pools");
  if (!most) throw new BadInput("The most Pools must be 1 or more.");
  return most;
}

/**
 * The page follows no house rule but the most Pools. Its advice would be wrong under any other, so
 * this throws `BadInput` unless the text leaves that rule as written.
 * @param {string} kind @param {string} text
 */
function checkWritten(kind, text) {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/\s*cards?$/, "");
  const meant = NUMBERS.includes(word)
    ? NUMBERS.indexOf(word)
    : word.replace(/^(false|off)$/, "no");
  if (String(meant) === WRITTEN_RULES[kind]) return;
  const rule = quote(`${kind} ${word}`.trim());
  throw new BadInput(`The page cannot follow the house rule ${rule}. Use stackpool play for it.`);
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
  const base = changed({ ...rulings, cards: [], missing: 0, seen: [], unknown: 0 }, { add: deck });
  const found = { ...changed(base, changes), missing: wholeNumber(missing, "missing") };
  if (changes.max_pools) found.max_pools = readLimit(changes.max_pools);
  if (changes.count) {
    const more = wholeNumber(changes.count, "count") - found.cards.length;
    [found.missing, found.unknown] = [Math.max(0, -more), Math.max(0, more)];
  }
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
  checked(havingDealt(deck, dealt));
  return { target, deck: settled(deck), stack, pool, discards, forgotten };
}

/** What follows the # of a link. The page chooses its own effort. @param {string} fragment */
export function readLink(fragment) {
  /** @type {Record<string, string>} */
  const given = {};
  // A link that ends a sentence often takes the full stop, or a closing bracket, along with it.
  for (const [typed, text] of new URLSearchParams(
    fragment.replace(/(\(\w+\))?[.,;:!?>)]*$/, "$1"),
  )) {
    const kind = usualKind(typed.trim());
    const name = kind.replace("-", "_");
    if (isRule(kind)) {
      if (kind !== "max-pools") checkWritten(kind, text);
    } else if (![...DECK_PARTS, ...POSITION_PARTS, "effort"].includes(name)) {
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

/** The entry for a line of a deck file, which is the player's `own` or was learned. @param {string} kind @param {string} rest @param {Knowledge} known @param {boolean} own */
function readEntry(kind, rest, known, own) {
  const word = rest.replace(/["']/g, "").toLowerCase();
  if (kind === "seen" && word === "none") return entry(kind, word);
  if (kind === "seen") {
    const held = known.count === null ? known.possible : deckFrom(known).cards;
    const { cards, whole } = word === "all" ? { cards: held, whole: [] } : readList(rest);
    const families = held.filter((card) => whole.includes(card));
    return entry(kind, [...cards, ...without(families, cards)]);
  }
  if (kind === "remove" && own) {
    const left = changed({ ...PRESETS.standard, cards: known.possible }, { remove: rest });
    return entry(kind, without(known.possible, left.cards));
  }
  if (/^(add|remove|listed)$/.test(kind)) return entry(kind, Object.values(readList(rest)).flat());
  if (kind === "jokers" && /^(wild|blank)$/.test(word)) return entry(kind, word);
  if (kind === "ace-low" && /^(yes|true|on)$/.test(word)) return entry(kind, "yes");
  if (kind === "ace-low" && /^(no|false|off)$/.test(word)) return entry(kind, "no");
  if (kind === "changed" && !word) return entry(kind);
  if (kind === "max-pools") return entry(kind, readLimit(word) ?? "none");
  if (!/^(count|missing)$/.test(kind)) throw new BadInput(`${kind} cannot be ${quote(rest)}.`);
  return entry(kind, anyNumber(word.replace(/\s*cards?$/, ""), kind));
}

/** The record in a deck file, as solver/deck_file.py reads it. @param {string} text */
export function readDeckFile(text) {
  const raw = text.split(/\r\n?|\n/).map((line) => line.trim());
  const learned = raw.findIndex((line) => line.startsWith(LEARNED));
  let heading = ""; // such as "add:" on a line of its own, over a list
  const lines = raw.flatMap((line, at) => {
    const said = line.split("#")[0].trim();
    const { dash, plus, key, rest } =
      said.match(new RegExp(PATTERNS["deck line"], "i"))?.groups ?? {};
    let kind = usualKind(key ?? "");
    if (kind) heading = /^(add|remove|seen)$/.test(kind) && !rest ? kind : "";
    else kind = plus ? "add" : heading || (dash ? "remove" : "");
    return said ? { at, kind, rest, bullet: dash && !key && /^.\s/.test(said) } : [];
  });
  if (!lines.length) throw new BadInput("It lists no cards and no changes.");
  const ofCards = lines.filter(({ kind }) => /^(add|remove|)$/.test(kind));
  const bulleted = ofCards.length > 1 && ofCards.every(({ bullet }) => bullet);
  if (bulleted && ofCards.flatMap(({ rest }) => readList(rest).cards).length >= STACK_SIZE) {
    throw new BadInput("Its dashes could list the whole deck, or the cards to remove.");
  }
  const entries = [entry("deck", ofCards[0]?.kind === "" ? [] : PRESETS.standard.cards)];
  let known = knowledgeFrom(entries);
  for (const { at, kind, rest } of lines) {
    const own = learned < 0 || at < learned;
    const earlier = lines.filter((line) => line.at < at).map((line) => line.kind);
    try {
      if (!kind && earlier.some((each) => /^(add|remove)$/.test(each))) {
        throw new BadInput("Cards after a change are unclear. Begin the line with add or remove.");
      }
      const setOnce = isRule(kind) || /^(jokers|ace-low|missing|count)$/.test(kind);
      if (own && setOnce && earlier.includes(kind)) throw new BadInput(`${kind} is set twice.`);
      if (isRule(kind) && kind !== "max-pools") {
        checkWritten(kind, rest.replace(/["']/g, ""));
        continue;
      }
      entries.push(readEntry(kind || "add", rest, known, own));
      known = knowledgeFrom(entries.slice(-1), known);
    } catch (error) {
      throw error instanceof BadInput ? new BadInput(`Line ${at + 1}: ${error.message}`) : error;
    }
  }
  return entries;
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
