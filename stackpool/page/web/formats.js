// What is kept in the browser's storage, as text, and reading what earlier releases kept there.

import { entry, knowledgeFrom, startingFrom } from "./engine/knowledge.js";
import { HOUSE_DECK } from "./facts.js";

const FORMAT = 3;
const OPENED = Date.now(); // which stands for the start of a game from before format 3

/** The house deck, as the observation that begins the player's own record. See records.js. */
export const HOUSE = { did: "starting from the page's deck", deck: HOUSE_DECK, house: true };

export const fresh = () => ({
  format: FORMAT,
  view: "play",
  task: { text: "", rank: "", crystals: "" },
  finished: {}, // the text of each finished game, by its file name
  real: { now: { records: [[HOUSE]], using: 0, game: null }, past: [], future: [] },
  practice: { now: { game: null }, past: [], future: [] },
});

const eachStep = ({ now, past, future = [] }, change) => ({
  now: change(now),
  past: past.map(change),
  future: future.map(change),
});

/** In format 1 a game had no deck of its own, and a deck no missing cards. */
function fromFormat1(old) {
  const deck = old.deck && { ...old.deck, missing: 0, seen: [] };
  return {
    deck,
    game: old.game && { ...old.game, decks: [{ turn: 0, deck: deck ?? HOUSE_DECK }] },
  };
}

/** Format 2 kept whole decks: the player's, one that a link had displaced, and each of a game's. */
function fromFormat2({ deck, kept, game: old, did }) {
  function observed({ counted, ...rest }) {
    const whole = { unknown: 0, ...rest };
    const count = counted ? [entry("count", whole.cards.length - whole.missing)] : [];
    const entries = [...startingFrom(whole), ...count];
    return { did: "what an earlier version knew", deck: whole, entries };
  }
  const { decks = [], borrowed, ...rest } = old ?? {};
  const [first, ...later] = decks.map((each) => ({ ...each, ...observed(each.deck) }));
  let latest = deck ? observed(deck) : HOUSE;
  if (old && !borrowed) latest = { ...observed(decks[0].deck), house: !deck };
  const records = [...(kept ? [[observed(kept)]] : []), [latest]];
  const using = records.length - 1;
  const game = old && {
    ...rest,
    began: OPENED,
    record: borrowed ? null : using,
    start: knowledgeFrom(first.entries),
    notes: later.map(({ turn, entries }) => ({ turn, at: 0, entries })),
    recalled: old.discards.map(() => 0),
  };
  return { records, using, game, did };
}

/** Every undo step has the records, so each observation is stored once and referred to by number. */
export function toText(saved) {
  const numbers = new Map();
  const number = (each) => numbers.get(each) ?? numbers.set(each, numbers.size).size - 1;
  const packed = (step) => ({ ...step, records: step.records.map((all) => all.map(number)) });
  const real = eachStep(saved.real, packed);
  return JSON.stringify({ ...saved, real, observations: [...numbers.keys()] });
}

/** It throws if the text is damaged, or from a later release. */
export function fromText(text) {
  const { observations, ...found } = JSON.parse(text);
  const upgrade = {
    1: (step) => fromFormat2(fromFormat1(step)),
    2: fromFormat2,
    3: (step) => ({
      ...step,
      records: step.records?.map((all) => all.map((n) => observations[n])),
    }),
  }[found.format];
  const [real, practice] = [found.real, found.practice].map((table) => eachStep(table, upgrade));
  const dealt = ({ game, did }) => ({ game: game && { ...game, record: null }, did });
  return { ...fresh(), ...found, format: FORMAT, real, practice: eachStep(practice, dealt) };
}
