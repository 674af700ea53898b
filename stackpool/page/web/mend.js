// The screen for putting a game right: any card, any swap, and what came before the first Stack.

import { swapChips } from "./advice.js";
import { grid } from "./cards.js";
import { h } from "./dom.js";
import { poolsIn } from "./engine/deck.js";
import { counted, marked } from "./engine/words.js";
import { unseenCards } from "./entry.js";
import { POOL_SIZE, TARGETS } from "./facts.js";
import {
  deckOf,
  FIRST_STACK,
  poolPlaces,
  poolsBefore,
  swapOf,
  withCard,
  withoutDiscard,
  withSwap,
} from "./game.js";
import { heading, panel, primary, setting, stepper } from "./parts.js";
import { closeScreen } from "./places.js";
import { real, tell } from "./store.js";
import { cardOf } from "./table.js";

export const takeBack = (place) =>
  real.change(`taking back ${marked(real.game.cards[place])}`, {
    game: withCard(real.game, place, null),
  });

function dealt(game, title, places, swap) {
  function onTap(place) {
    takeBack(place);
    closeScreen();
  }
  return h(
    "li",
    null,
    h("div.bar", null, h("h2", null, title), swap),
    h(
      "div.row",
      { role: "group", "aria-label": title },
      places.map((place) => cardOf(game, place, { onTap, action: "correct" })),
    ),
  );
}

function pool(game, turn) {
  const number = poolsBefore(game) + turn + 1;
  const [give, take] = game.swaps[turn] ?? [];
  const swap = swapOf(game, { give, take });
  function onclick() {
    const again = { ...withSwap(game, turn, null), choice: { give, take } };
    real.change(`reopening Pool ${number}`, { game: again });
    closeScreen();
  }
  const label = `Change the swap at Pool ${number}`;
  const button =
    swap.discard &&
    swap.take &&
    h("button.tool", { onclick, "aria-label": label }, swapChips(swap), "Change");
  return dealt(game, `Pool ${number}`, poolPlaces(turn), button);
}

function joining(game) {
  const before = poolsBefore(game);
  const played = (pools) => () => {
    const kept = (list) => list.slice(0, POOL_SIZE * pools);
    const [discards, recalled] = [kept(game.discards), kept(game.recalled)];
    const forgotten = POOL_SIZE * pools - discards.length;
    real.change("joining late", { game: { ...game, discards, recalled, forgotten } });
  };
  // The deck may only seem to have run out, because these Pools were not counted.
  const whole = deckOf({
    ...game,
    notes: game.notes.map((note) => ({ ...note, left: undefined })),
  });
  const room = before + Math.max(1, game.swaps.length) < poolsIn(whole);
  function onTap(card) {
    const { discards, recalled, forgotten, swaps } = game;
    if (forgotten && unseenCards(game).includes(card)) {
      const named = { discards: [...discards, card], recalled: [...recalled, swaps.length] };
      const next = { ...game, ...named, forgotten: forgotten - 1 };
      real.change(`naming the discard ${marked(card)}`, { game: next });
    } else if (discards.includes(card)) {
      real.change(`forgetting the discard ${marked(card)}`, { game: withoutDiscard(game, card) });
    } else if (!forgotten) tell({ notice: "Every discard is named already." });
  }
  return panel(
    "Joining late",
    setting(
      "Pools played before you opened the page",
      stepper(
        before,
        ["One Pool fewer", before > 0 && played(before - 1)],
        ["One Pool more", room && played(before + 1)],
      ),
    ),
    before > 0 && [
      h(
        "p.quiet",
        null,
        `Tap any discards that you remember: ${game.discards.length} named, ${game.forgotten} forgotten.`,
      ),
      grid({
        label: "Discards",
        cards: unseenCards(game),
        marked: game.discards,
        state: (card, count) => (game.discards.includes(card) ? "discarded" : !count && "seen"),
        noun: "unseen",
        onTap,
      }),
    ],
  );
}

function target(game) {
  const onchange = ({ target: { value } }) =>
    real.change("changing the target", { game: { ...game, target: value, choice: null } });
  const options = TARGETS.map(({ name, label }) => h("option", { value: name }, label));
  const list = h("select", { "aria-label": "Target", value: game.target, onchange }, options);
  return h("section.panel", null, setting("Target", list));
}

export function mendView(game) {
  const turns = [...Array(game.swaps.length + 1).keys()];
  const begun = turns.filter((turn) => poolPlaces(turn).some((place) => game.cards[place]));
  const stack = dealt(game, "The first Stack", FIRST_STACK);
  const cards = h(
    "ol.felt.dealt",
    null,
    stack,
    begun.map((turn) => pool(game, turn)),
  );
  const any = game.cards.some(Boolean) && cards;
  return {
    key: "mend",
    table: real,
    heading: heading("Mend the game", `${counted(game.swaps.length, "swap")} so far`),
    stage: [game.swaps.length ? [any, joining(game)] : [joining(game), any], target(game)],
    prompt: any && "Tap a card that is wrong, or change a swap",
    actions: primary("Back to the game", closeScreen),
  };
}
