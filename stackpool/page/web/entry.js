// Entering the cards that were dealt, by tapping or typing.

import { grid } from "./cards.js";
import { h } from "./dom.js";
import { readCards } from "./engine/cards.js";
import { realSize, without } from "./engine/deck.js";
import { CHANGED, seenIn } from "./engine/knowledge.js";
import { counted, marked } from "./engine/words.js";
import { POOL_SIZE } from "./facts.js";
import {
  deckOf,
  knownIn,
  noting,
  poolsBefore,
  present,
  seenCards,
  sizeWith,
  turnOf,
  withCard,
  withoutDiscard,
} from "./game.js";
import { attempt, question, typedField } from "./parts.js";
import { askIfChanged, withJokerRuling } from "./records.js";
import { real, tell } from "./store.js";

let typing = false; // whether the last cards were typed, and so where the keyboard should return

export const unseenCards = (game) => without(deckOf(game).cards, seenCards(game));

/** Whether cards from earlier games count as seen, which a change by the GM would put in doubt. */
const reliesOnEarlierGames = (game) => without(seenIn(knownIn(game)), seenCards(game)).length > 0;

/** The game with an explanation of a card that should not be there, or null if there is none. */
async function explained(game, card) {
  const earlier = game.cards.lastIndexOf(card);
  const turn = turnOf(earlier);
  const where = turn < 0 ? "the first Stack" : `Pool ${poolsBefore(game) + turn + 1}`;
  const [name, held] = [marked(card), deckOf(game).cards.includes(card)];
  const answer = await question(
    `The ${name} ${held ? "has been seen already" : "is not in the deck"}`,
    `${earlier < 0 ? "" : `You entered it in ${where}. `}If the GM slipped it in, add it to the deck and play on.`,
    {
      add: "Add to the deck",
      ...(earlier >= 0 && { mend: `It was not in ${where}` }),
      ...(game.discards.includes(card) && { discard: "It was not a discard" }),
      ...(!held && reliesOnEarlierGames(game) && { changed: "The GM has had the deck again" }),
    },
  );
  if (answer === "mend") return withCard(game, earlier, null);
  if (answer === "discard") return withoutDiscard(game, card);
  return answer === "changed" ? noting(game, [CHANGED]) : answer && game;
}

/** The game with one more card, or null if the player thought better of it. */
async function dealing(before, place, card) {
  const expected = unseenCards(before).includes(card) || deckOf(before).unknown > 0;
  const game = expected ? before : await explained(before, card);
  const next = game && withCard(game, place, card);
  const ruling = next && (await withJokerRuling([], knownIn(next)));
  return ruling && (ruling.length ? noting(next, ruling) : next);
}

export async function enter(cards, typed = false) {
  typing = typed;
  let { game } = real;
  const { empty, ending, pool } = present(game);
  // Once the Pools have run out, the cards left over go where the next Pool would.
  const room = ending ? pool.filter((place) => !game.cards[place]) : empty;
  if (cards.length > room.length) {
    const fault = `That is ${counted(cards.length, "card")}, and there is room for ${room.length}.`;
    tell({ fault });
    return false;
  }
  for (const [at, card] of cards.entries()) game &&= await dealing(game, room[at], card);
  if (game) real.change(`entering ${marked(...cards)}`, { game });
  return Boolean(game);
}

function enterTyped(text) {
  const cards = attempt(() => readCards(text));
  return cards?.length > 0 && enter(cards, true);
}

/** Too few cards are left for a Pool, which counts the deck. False if the player cancels. */
export async function ranOut() {
  const { game } = real;
  const { position, turn } = present(game);
  const shown = position.pool.filter(Boolean).length;
  const counts = [...Array(POOL_SIZE).keys()].slice(shown);
  const left = await question(
    "Has the deck run out?",
    "How many cards are left over, too few for a Pool? If you tap those in first, the page will know the whole deck.",
    Object.fromEntries(counts.map((count) => [count, String(count)])),
  );
  const size = sizeWith(game, turn, Number(left));
  const news = reliesOnEarlierGames(game) && size !== realSize(deckOf(game));
  const changed = left && (news ? await askIfChanged(size, knownIn(game)) : "no");
  const entries = changed === "yes" ? [CHANGED] : [];
  if (changed) real.change("ending the deck", { game: noting(game, entries, Number(left)) });
  return Boolean(changed);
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
