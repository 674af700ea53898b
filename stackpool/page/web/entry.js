// Entering the cards that were dealt, by tapping or typing.

import { grid } from "./cards.js";
import { askJokers, corrected, recount } from "./changes.js";
import { h } from "./dom.js";
import { JOKER, readCards } from "./engine/cards.js";
import { checked, without } from "./engine/deck.js";
import { counted } from "./engine/words.js";
import { POOL_SIZE, STACK_SIZE } from "./facts.js";
import { deckOf, poolsBefore, present, seenCards, turnOf, withCard } from "./game.js";
import { attempt, question, typedField } from "./parts.js";
import { real, tell } from "./store.js";

let typing = false; // whether the last cards were typed, and so where the keyboard should return

export const unseenCards = (game) => without(deckOf(game).cards, seenCards(game));

/** A card that should not be there: an earlier slip of the thumb, or the GM's doing. */
async function explained(game, next, extra) {
  const [card] = extra;
  const earlier = game.cards.lastIndexOf(card);
  const turn = turnOf(earlier);
  const where = turn < 0 ? "the first Stack" : `Pool ${poolsBefore(game) + turn + 1}`;
  const answer = await question(
    `The ${card} ${deckOf(game).cards.includes(card) ? "has been seen already" : "is not in the deck"}`,
    `${earlier < 0 ? "" : `You entered it in ${where}. `}If the GM slipped it in, add ${extra.join(" ")} to the deck and play on.`,
    { add: "Add to the deck", ...(earlier >= 0 && { mend: `It was not in ${where}` }) },
  );
  if (answer !== "add") return answer && withCard(next, earlier, null);
  const deck = deckOf(next);
  const jokers = deck.jokers ?? (extra.includes(JOKER) ? await askJokers() : null);
  if (jokers === "" || !attempt(() => checked({ ...deck, jokers }), "notice")) return null;
  return jokers === deck.jokers ? next : corrected(next, { ...deck, jokers });
}

export async function enter(cards, typed = false) {
  typing = typed;
  const { game } = real;
  const { empty } = present(game);
  if (cards.length > empty.length) {
    const fault = `That is ${counted(cards.length, "card")}, and there is room for ${empty.length}.`;
    tell({ fault });
    return false;
  }
  let next = cards.reduce((sofar, card, at) => withCard(sofar, empty[at], card), game);
  const extra = without(cards, unseenCards(game));
  if (extra.length) next = await explained(game, next, extra);
  if (next) real.change(`entering ${cards.join(" ")}`, { game: next });
  return Boolean(next);
}

function enterTyped(text) {
  const cards = attempt(() => readCards(text));
  return cards?.length > 0 && enter(cards, true);
}

/** The deck has fewer cards than was thought, and this is how the player learns its size. */
export async function ranOut() {
  const { position, number } = present(real.game);
  const shown = position.pool.filter(Boolean).length;
  const counts = [...Array(POOL_SIZE).keys()].slice(shown);
  const left = await question(
    "Has the deck run out?",
    "Then the GM took some cards away. How many are left over, too few for a Pool? If you tap those in first, the page will know the whole deck.",
    Object.fromEntries(counts.map((count) => [count, String(count)])),
  );
  if (left) await recount("ending the deck", STACK_SIZE + POOL_SIZE * (number - 1) + Number(left));
}

export function entryPanel(game) {
  const deck = deckOf(game);
  const absent = (card) => (deck.cards.includes(card) ? "already seen" : "not in the deck");
  return h(
    "section.entry",
    { "aria-label": "Enter cards" },
    grid({
      label: "Unseen cards",
      cards: unseenCards(game),
      state: (card, count) => (count ? count > 1 && `${count} unseen` : absent(card)),
      focus: !typing,
      noun: "unseen",
      onTap: (card) => enter([card]),
    }),
    typedField("Or type the cards", "Ah 10d 7c", enterTyped, { focus: typing }),
  );
}
