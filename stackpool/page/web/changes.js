// The player's own deck, the real game's deck, and keeping the two in step.

import { ask } from "./answers.js";
import { JOKER } from "./engine/cards.js";
import { checked, poolsIn, realSize, sameDeck, without } from "./engine/deck.js";
import { HOUSE_DECK } from "./facts.js";
import { deckOf, newGame, notesOf, poolsBefore, present, seenCards } from "./game.js";
import { attempt, question } from "./parts.js";
import { showGame } from "./places.js";
import { real, tell } from "./store.js";

/** A game from a link is played on a `borrowed` deck, and teaches nothing about the player's. */
export const ownDeck = () =>
  real.game && !real.game.borrowed ? deckOf(real.game) : (real.now.deck ?? HOUSE_DECK);

export const deckInUse = () => (playing() ? deckOf(real.game) : ownDeck());

/** "won", "lost", "hopeless" until the player chooses to play on, or null. */
export function endingOf(game) {
  const { ending, empty, mending, position } = present(game);
  if (ending || empty.length || mending || game.choice) return ending;
  return ask("hint", position).value?.status === "lost" ? "hopeless" : null;
}

/** A borrowed game counts until its very end, so that the Deck view never changes deck unasked. */
export const playing = () =>
  real.game && !(real.game.borrowed ? present(real.game).ending : endingOf(real.game));

export const underWay = () => playing() && real.game.cards.some(Boolean);

/** What a count starts from. It keeps the cards seen, so that a miscount can be put right. */
export const notesInUse = () => (playing() ? notesOf(real.game) : deckInUse());

/** The player's deck to store as a game ends. It stays the house deck until it differs. */
export function learnedDeck() {
  const { game, now } = real;
  const deck = ownDeck();
  return game && !sameDeck(deck, game.decks[0].deck) && !game.borrowed ? deck : now.deck;
}

export function startGame(target) {
  const [deck, first] = [learnedDeck(), !real.game];
  real.change("starting a game", { deck, game: newGame(target, deck ?? HOUSE_DECK) });
  if (first || history.state?.screen) showGame();
}

export function leaveGame() {
  const early = underWay();
  real.change("leaving the game", { deck: learnedDeck(), game: null });
  if (early) tell({ notice: "Undo brings back the game that you left." });
}

export const askJokers = () =>
  question(
    "What is a joker in this deck?",
    "The GM decides. A wild joker stands for any card; a blank one has no rank and no suit.",
    { wild: "Wild", blank: "Blank" },
  );

/** `game` with its deck corrected from now on. What its own cards showed is left for them to show. */
export function corrected(game, deck) {
  const noted = game.decks.at(-1).deck;
  const learned = notesOf(game);
  const slipped = without(learned.cards, noted.cards);
  const plain = {
    ...deck,
    cards: without(deck.cards, slipped),
    seen: without(deck.seen, without(learned.seen, noted.seen)),
    missing: Math.max(0, deck.missing - (deck.counted ? slipped.length : 0)),
  };
  const turn = game.swaps.length;
  const earlier = game.decks.filter((each) => each.turn < turn);
  return { ...game, decks: [...earlier, { turn, deck: plain }] };
}

function misfit(game, deck) {
  const [absent] = without(seenCards(game), deck.cards);
  if (absent) return `Your game has already seen the ${absent}.`;
  const played = poolsBefore(game) + game.swaps.length;
  return played > poolsIn(deck) && "Your game has dealt more Pools than that deck allows.";
}

/**
 * Whether a change is the game's too. Once that is over, the GM may have had the deck since, so only
 * a change that could alter the ending is.
 */
function concerns(game, deck) {
  if (game.borrowed || playing()) return playing();
  const before = deckOf(game);
  const ruled = deck.ace_low !== before.ace_low || (before.jokers && deck.jokers !== before.jokers);
  const altered = {
    lost: realSize(deck) > realSize(before),
    hopeless: deck.cards.length !== before.cards.length,
  };
  return ruled || altered[endingOf(game)];
}

/** Change the deck in use. False if that was not done. */
export async function changeDeck(did, wanted) {
  let { jokers } = wanted;
  if (wanted.cards.includes(JOKER) && !jokers) {
    jokers = await askJokers();
    if (!jokers) return false;
  }
  const deck = attempt(() => checked({ ...wanted, jokers }), "notice");
  if (!deck) return false;
  const concerned = real.game && concerns(real.game, deck);
  const cause = concerned && misfit(real.game, deck);
  const ending = { yes: "End it and change the deck" };
  if (cause && !(await question("End the game?", `${cause} Undo can bring it back.`, ending))) {
    return false;
  }
  const over = real.game && !concerned;
  const game = concerned && !cause ? corrected(real.game, deck) : null;
  const own = game ? game.decks.at(-1).deck : deck;
  real.change(did, { game, ...(!game?.borrowed && { deck: own }) });
  if (over) tell({ notice: "This is for your next game. Undo brings back the last." });
  return true;
}

/** The deck was found to hold `size` cards. */
export async function recount(did, size) {
  const notes = notesInUse();
  const again = notes.seen.length > size;
  const body = `That makes ${size} cards, but you have seen ${notes.seen.length} in this deck.`;
  const choices = { yes: "Forget the earlier games" };
  if (again && !(await question("Has the GM changed it again?", body, choices))) return;
  const [seen, missing] = [again ? [] : notes.seen, notes.cards.length - size];
  await changeDeck(did, { ...notes, seen, missing, counted: true });
}
