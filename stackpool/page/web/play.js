// The view for a game with a real deck.

import { advicePanel, allSwaps, compared, instruction, sameSwap } from "./advice.js";
import { ask } from "./answers.js";
import { targetTiles, taskForm } from "./chooser.js";
import { h } from "./dom.js";
import { JOKER } from "./engine/cards.js";
import { describe, endsAtLimit } from "./engine/deck.js";
import { deckFrom } from "./engine/knowledge.js";
import { overshoot } from "./engine/position.js";
import { capital, marked } from "./engine/words.js";
import { enter, entryPanel, ranOut } from "./entry.js";
import { deckOf, inDoubt, knownIn, placesOf, present, swapOf, withSwap } from "./game.js";
import { mendView, takeBack } from "./mend.js";
import { heading, primary, tool, waiting } from "./parts.js";
import { closeScreen, go, screen } from "./places.js";
import { endingOf, leaveGame, ownDeck, startGame } from "./records.js";
import { real } from "./store.js";
import { story } from "./story.js";
import { endPanel, gameHeading, saveAll, tableOf } from "./table.js";
import { chanceText, deckSummary } from "./wording.js";

const READ_MS = 1000; // Advice that has stood this long may have been followed. It is a judgement.

const mend = () => go("play", "mend");
const headingOf = (game, now) =>
  gameHeading(
    game,
    now,
    leaveGame,
    tool("pencil", "Correct a card or swap", mend, { terse: true }),
  );

function choosing(game) {
  const deck = ownDeck();
  const { form, spoken } = taskForm(deck, startGame);
  return {
    key: "targets",
    heading: heading("Choose a target", deckSummary(deck)),
    stage: [form, targetTiles(deck, startGame), saveAll()],
    actions: game && primary("Back to the game", closeScreen),
    spoken,
  };
}

function entering(game, now) {
  const name = now.stack.includes(now.empty[0]) ? "Stack" : "Pool";
  const left = now.empty.filter((place) => now[name.toLowerCase()].includes(place)).length;
  let prompt =
    left === now.pool.length ? `Tap the five cards of the ${name}` : `${name}: ${left} more`;
  const better =
    name === "Pool" && left === now.pool.length && overshoot(now.position, now.position.stack);
  if (better) prompt = `${capital(better.phrase)} does not count. Tap the Pool`;
  if (now.mending) prompt = `Tap the card that was really in this ${name}`;
  // The deck is solved while the player taps.
  ask("prepare", { target: game.target, deck: deckFrom(knownIn(game, Infinity, 0)) });
  const late = game.swaps.length
    ? !now.mending && h("button.tool", { onclick: ranOut }, "Out of cards")
    : h("button.tool", { onclick: mend }, "Join late");
  return {
    key: "entering",
    heading: headingOf(game, now),
    stage: [
      tableOf(game, now, { next: now.empty[0], onTap: takeBack, action: "take back" }),
      entryPanel(game),
    ],
    aside: [story(game)],
    prompt,
    actions: [late, tool("k", "Joker", () => enter([JOKER]))],
    spoken: `${prompt}.`,
  };
}

let shown = {};

/** The swap to mark. It does not change once the player may have made it with the real cards. */
function steadyAdvice(position, [best]) {
  const key = JSON.stringify(position);
  const fresh = Date.now() - shown.since < READ_MS && !sameSwap(shown.swap, best);
  if (shown.key !== key || fresh) shown = { key, swap: best, since: Date.now() };
  return shown.swap;
}

function deciding(game, now, answer) {
  const hint = answer.value;
  const best = hint && placesOf(game, now, hint.swaps[0], game.choice);
  // A swap that is being mended was made long ago, so none is suggested.
  const advised = hint && !now.mending && steadyAdvice(now.position, hint.swaps);
  const choice = { ...(advised && placesOf(game, now, advised)), ...game.choice };
  const whole = now.stack.includes(choice.give) && now.pool.includes(choice.take);
  const made = swapOf(game, choice);
  const swap = whole && hint?.swaps.find((each) => sameSwap(each, made));
  const next = whole && withSwap(game, now.turn, choice);
  const advice = swap && compared(now.position, hint, swap, !game.choice);
  const confirm = () =>
    whole &&
    real.change(`the swap of ${marked(made.discard)} for ${marked(made.take)}`, { game: next });
  const onTap = (place, side) => real.choose({ ...choice, [side]: place });
  const wins = whole && !now.mending && present(next).ending === "won";
  const idle = answer.error ?? (hint ? "Tap the two cards." : waiting("Finding the best swap", {}));
  return {
    key: "deciding",
    heading: headingOf(game, now),
    stage: [
      tableOf(game, now, { choice, best, onTap }),
      advice ? advicePanel(advice, answer, inDoubt(game)) : h("section.panel.advice", null, idle),
    ],
    aside: [
      story(game, hint && { dealt: hint.swaps[0], after: swap || hint.swaps[0] }),
      hint && allSwaps(hint, swap, (each) => real.choose(placesOf(game, now, each))),
    ],
    prompt: now.mending && `Which swap did you make at Pool ${now.number}?`,
    actions: primary(wins ? "Swap and win" : "Confirm swap", confirm, { "aria-disabled": !whole }),
    spoken: advice && `${advice.label}. ${instruction(swap)}. ${advice.text} ${chanceText(swap)}.`,
  };
}

/** Whether the game was lost for want of cards, so that fewer than a Pool are left over. */
const outOfCards = (now) => now.ending === "lost" && !endsAtLimit(now.position.deck);

/** The cards left after the last Pool, which show the rest of the deck. Five make another Pool. */
function leftOver(game, now) {
  const next = now.pool.find((place) => !game.cards[place]);
  const done = async () => (await ranOut()) && closeScreen();
  const open = { ...now, ending: null, empty: [next] };
  return {
    key: "entering",
    heading: headingOf(game, now),
    stage: [tableOf(game, open, { next, onTap: takeBack, action: "take back" }), entryPanel(game)],
    prompt: "Tap the cards that are left over",
    actions: [
      h("button.tool", { onclick: done }, "That is all"),
      tool("k", "Joker", () => enter([JOKER])),
    ],
    spoken: "Tap the cards that are left over.",
  };
}

function finished(game, now, hint) {
  const [before, deck] = [deckFrom(game.start), deckOf(game)];
  const learning = [before, deck].some(({ missing, unknown }) => missing || unknown);
  const learned = game.record !== null && learning && `Your deck: ${describe(deck)}.`;
  const { panel, spoken } = endPanel(game, now, hint, learned);
  // Each further Pool still shows more of a secret deck, and a slipped-in card can bring hope back.
  const playOn = () => real.choose(placesOf(game, now, hint.swaps[0]));
  return {
    key: "over",
    heading: headingOf(game, now),
    stage: [tableOf(game, now), panel],
    aside: [story(game, hint && { dealt: hint.swaps[0], after: hint.swaps[0] })],
    actions: [
      hint && h("button.tool", { onclick: playOn }, "Play on"),
      outOfCards(now) && h("button.tool", { onclick: () => go("play", "rest") }, "Cards left"),
      now.ending === "won"
        ? primary("New game", leaveGame)
        : primary("Try again", () => startGame(game.target)),
    ],
    spoken,
  };
}

function gameView(game) {
  const now = present(game);
  if (outOfCards(now) && screen() === "rest") return leftOver(game, now);
  if (now.ending) return finished(game, now);
  if (screen() === "rest") closeScreen(); // Five cards were left, so the game goes on.
  if (now.empty.length) return entering(game, now);
  const answer = ask("hint", now.position);
  return endingOf(game) ? finished(game, now, answer.value) : deciding(game, now, answer);
}

export function playView() {
  const { game } = real;
  if (!game || screen() === "targets") return { table: real, ...choosing(game) };
  return screen() === "mend" ? mendView(game) : { table: real, ...gameView(game) };
}
