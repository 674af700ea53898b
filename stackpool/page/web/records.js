// The player's decks, and everything that adds to what is known of them.
//
// Each deck is a record: a list of observations, oldest first. An observation has `did`, in words,
// and `entries` for engine/knowledge.js. One that starts again from a whole deck has that `deck`.
// Record 0 is the player's own, and each deck from a link has another. A game keeps what it shows
// to itself until it is put away, and then becomes one observation at the end of its record.

import { ask } from "./answers.js";
import { JOKER } from "./engine/cards.js";
import { checked, endsAtLimit, poolsIn, sameDeck, without } from "./engine/deck.js";
import {
  CHANGED,
  deckFrom,
  entry,
  knowledgeFrom,
  seenIn,
  startingFrom,
} from "./engine/knowledge.js";
import { targetOf } from "./engine/rules.js";
import { counted, marked } from "./engine/words.js";
import { HOUSE } from "./formats.js";
import { knownIn, newGame, noting, observations, poolsBefore, present, seenCards } from "./game.js";
import { attempt, question } from "./parts.js";
import { showGame } from "./places.js";
import { keepFinished } from "./saved.js";
import { real, tell, transient } from "./store.js";

// The longest pause between two taps of one count, chosen by judgement. After a longer one the GM
// could have had the deck.
const ONE_COUNT_MS = 20_000;

export const entriesOf = ({ entries, deck }) => entries ?? startingFrom(deck);
export const knownFrom = (record) => knowledgeFrom(record.flatMap(entriesOf));

/** The observation from which a record last started again. */
export const originOf = (record) => record.findLast(({ deck }) => deck);

/** The game as a list of one observation, or of none if it has shown nothing. */
function observed(game) {
  const did = `${targetOf(game.target).label}: ${counted(seenCards(game).length, "card")} seen`;
  const entries = observations(game);
  return entries.length ? [{ did, entries }] : [];
}

/**
 * A record, with what the game on the table has shown so far. If the site has been updated with
 * another house deck, a record that still says no more than the old one starts again from the new.
 */
export function recordOf(number = real.now.using) {
  const { records, game } = real.now;
  const record = [...records[number], ...(game?.record === number ? observed(game) : [])];
  const { house, deck } = originOf(record);
  const outdated = house && !sameDeck(deck, HOUSE.deck);
  return outdated && sameDeck(deck, deckFrom(knownFrom(record))) ? [...record, HOUSE] : record;
}

/** The deck that the next game will be played on. */
export const ownDeck = () => deckFrom(knownFrom(recordOf()));

/** Whether a game is neither won nor out of cards, so that a change to the deck applies to it. */
export const playing = () => real.game && !present(real.game).ending;

/** What the Deck view shows: the deck of the game being played, or else that of the next. */
export const knownNow = () => (playing() ? knownIn(real.game) : knownFrom(recordOf()));

/** The number of the record that `knownNow` comes from, or null for a linked position. */
export const recordNow = () => (playing() ? real.game.record : real.now.using);

/** "won", "lost", "hopeless" until the player chooses to play on, or null. */
export function endingOf(game) {
  const { ending, empty, mending, position } = present(game);
  if (ending || empty.length || mending || game.choice) return ending;
  return ask("hint", position).value?.status === "lost" ? "hopeless" : null;
}

/** Whether the player would mind losing a game: it has cards, and can still be won. */
export const underWay = (game = real.game) => game?.cards.some(Boolean) && !endingOf(game);

/**
 * The changes to the real table that put its game away: the game leaves the table, and what it
 * showed joins its record. The observations in `more` then join record `number`.
 */
export function puttingAway(number = real.now.using, ...more) {
  if (real.game) keepFinished(real.game, endingOf(real.game));
  const records = real.now.records.map((_, at) => [
    ...recordOf(at),
    ...(at === number ? more : []),
  ]);
  // Unasked, Safari clears a site's storage after a week without a visit.
  if (!sameDeck(deckFrom(knownFrom(records[number])), HOUSE.deck)) navigator.storage?.persist?.();
  return { records, game: null };
}

export const mayReplace = async (game) =>
  !underWay(game) ||
  question("Leave your game?", "Undo can bring it back.", { yes: "Start a new game" });

export async function startGame(target) {
  if (!(await mayReplace(real.game))) return;
  const [{ records }, { using: record, game: last }] = [puttingAway(), real.now];
  const game = newGame(target, knownFrom(records[record]), { record });
  real.change("starting a game", { records, game });
  if (!last || history.state?.screen) showGame();
}

export function leaveGame() {
  const early = underWay();
  real.change("leaving the game", puttingAway());
  if (early) tell({ notice: "Undo brings back the game that you left." });
}

/** `entries`, with a ruling if they bring in a first joker. Null if they make no legal deck. */
export async function withJokerRuling(entries, known) {
  const deck = deckFrom(knowledgeFrom(entries, known));
  if (!attempt(() => checked(deck), "notice")) return null;
  if (deck.jokers || !deck.cards.includes(JOKER)) return entries;
  const ruling = await question(
    "What is a joker in this deck?",
    "The GM decides. A wild joker stands for any card; a blank one has no rank and no suit.",
    { wild: "Wild", blank: "Blank" },
  );
  return ruling ? [...entries, entry("jokers", ruling)] : null;
}

/** Why a game cannot go on with these entries, if it cannot. */
function conflictWith(game, entries) {
  const known = knowledgeFrom(entries, knownIn(game));
  const [absent] = without(seenCards(game), known.possible);
  if (absent) return `Your game has already seen the ${marked(absent)}.`;
  const deck = deckFrom(knownIn(noting(game, entries)));
  const tooFew = poolsBefore(game) + game.swaps.length > poolsIn(deck);
  if (tooFew && endsAtLimit(deck)) return "Your game has already dealt more Pools than that.";
  const short = known.count !== null && known.count < seenCards(game).length;
  return (tooFew || short) && "Your game has dealt more cards than that deck has.";
}

/** Put the game away, and add an observation to a record, which the next game then uses. */
function observeAfterGame(observation, number = recordNow() ?? real.now.using) {
  const { game } = real;
  real.change(observation.did, { ...puttingAway(number, observation), using: number });
  if (game) tell({ notice: "This is for your next game. Undo brings back the last." });
  return true;
}

/** Add entries to the deck in use, as part of its game if there is one. False if that was not done. */
export async function observe(did, wanted) {
  const entries = await withJokerRuling(wanted, knownNow());
  if (!entries) return false;
  if (!playing()) return observeAfterGame({ did, entries });
  const cause = conflictWith(real.game, entries);
  if (!cause) real.change(did, { game: noting(real.game, entries) });
  else if (recordNow() === null) tell({ notice: cause });
  else if (await mayEnd(cause)) return observeAfterGame({ did, entries });
  return !cause;
}

const mayEnd = (cause) =>
  question("End the game?", `${cause} Undo can bring it back.`, {
    yes: "End it and change the deck",
  });

/** Start a record again from a whole deck. That is never part of a game that has begun. */
export async function startAgain(observation, number) {
  if (underWay() && !(await mayEnd("Its cards came from the deck as it was."))) return;
  const waiting = playing() && !real.game.cards.some(Boolean) && real.game;
  if (!waiting) return observeAfterGame(observation, number);
  const record = number ?? waiting.record ?? real.now.using;
  const { records } = puttingAway(record, observation);
  const game = newGame(waiting.target, knownFrom(records[record]), { record });
  real.change(observation.did, { records, using: record, game });
}

/** The GM has had the deck, so the cards seen before then are forgotten. `more` was observed next. */
export async function gmHadIt(did, ...more) {
  const entries = [CHANGED, ...more];
  if (!playing() || !real.game.cards.some(Boolean) || recordNow() === null) {
    return observe(did, entries);
  }
  const when = await question(
    "When did the GM have the deck?",
    "Any card that you saw before then may be gone.",
    { after: "After this game: put it away", before: "Before this game began" },
  );
  if (when === "before") return observe(did, entries);
  const legal = when && (await withJokerRuling(entries, knownNow()));
  return legal && observeAfterGame({ did, entries: legal });
}

/** Whether a count of `size` means that the GM has had the deck: "yes", "no", or "" to cancel. */
export function askIfChanged(size, known = knownNow()) {
  const seen = seenIn(known).length;
  const fits = size >= seen;
  return question(
    "Has the GM had the deck?",
    `That makes ${size} cards, and you have seen ${seen}. If the GM has had the deck since, any of those may be gone.`,
    { yes: "Yes: forget the cards seen", ...(fits && { no: "No: it is the same deck" }) },
  );
}

/** The deck was found to hold `size` cards. Several taps in a row are one count, and ask once. */
export async function recount(size) {
  const [did, count] = [`counting ${size} cards`, entry("count", size)];
  const seen = seenIn(knownNow()).length;
  const sameCount = Date.now() - transient.countedAt < ONE_COUNT_MS;
  const changed = size < seen || (seen && !sameCount) ? await askIfChanged(size) : "no";
  const done = changed && (await (changed === "yes" ? gmHadIt(did, count) : observe(did, [count])));
  if (done) tell({ countedAt: Date.now() });
}

/** Take one observation out of a record. A game on that deck is then judged without it too. */
export function takeOut(number, observation) {
  const { records, game } = real.now;
  const record = records[number].filter((other) => other !== observation);
  const restarted = game?.record === number ? { ...game, start: knownFrom(record) } : game;
  const known = restarted?.record === number ? knownIn(restarted) : knownFrom(record);
  if (!attempt(() => checked(deckFrom(known)), "notice")) return;
  if (!known.jokers && known.possible.includes(JOKER)) {
    return tell({ notice: "That step has the ruling on jokers, which a later one needs." });
  }
  const all = records.map((other, at) => (at === number ? record : other));
  real.change(`taking back: ${observation.did}`, { records: all, game: restarted });
}
