// Changing the real deck, which a game in progress must still fit.

import { JOKER, poolsIn, withCards, without } from "./deck.js";
import { MAX_CARDS } from "./facts.js";
import { seenCards } from "./game.js";
import { question } from "./parts.js";
import { notify, real } from "./store.js";

function misfit(game, deck) {
  const [missing] = without(seenCards(game), deck.cards);
  if (missing) return `Your game has already seen the ${missing}.`;
  const dealt = game.discards.length + game.forgotten + game.cards.length;
  return dealt > 5 + 5 * poolsIn(deck) && "Your game has dealt more Pools than that deck allows.";
}

/** Make `deck` the deck, in one step with any change to the game. False if that was not done. */
export async function changeDeck({ cards, jokers, ace_low }, game = real.game) {
  if (cards.length < 5 || cards.length > MAX_CARDS) {
    notify(`A deck holds from 5 to ${MAX_CARDS} cards.`);
    return false;
  }
  if (cards.includes(JOKER) && !jokers) {
    jokers = await question(
      "What is a joker in this deck?",
      "The GM decides. A wild joker stands for any card; a blank one has no rank and no suit.",
      { wild: "Wild", blank: "Blank" },
    );
    if (!jokers) return false;
  }
  const deck = withCards({ jokers, ace_low }, cards);
  const cause = game && misfit(game, deck);
  if (cause) {
    const body = `${cause} Undo can bring the game back.`;
    if (!(await question("End the game?", body, { yes: "End it and change the deck" })))
      return false;
  }
  real.change({ deck, game: cause ? null : game });
  return true;
}
