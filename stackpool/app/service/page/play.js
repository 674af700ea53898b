// The view for a game with a real deck.

import { allSwaps, compared, instruction, swapPanel } from "./advice.js";
import { targetTiles, taskForm } from "./chooser.js";
import { deckOptions, poolsIn } from "./deck.js";
import { deckSummary } from "./editor.js";
import { h, redraw } from "./dom.js";
import { emptyPlaces, entryPanel } from "./entry.js";
import { moments, newGame, outcome, placesOf, withCard, withSwap } from "./game.js";
import { heading, primary, tool, undoButton, waiting } from "./parts.js";
import { ask, known, trouble } from "./server.js";
import { passing, real } from "./store.js";
import { gradedTurns, story } from "./story.js";
import { endPanel, gameHeading, tableOf, unjudged } from "./table.js";
import { chanceText } from "./wording.js";

const PATIENCE_MS = 700; // after this, a quick hint stands in for the one being worked out

const start = (target) => real.change({ game: newGame(target) });
const takeBack = (side, place) => real.change({ game: withCard(real.game, place, null) });

function choosing() {
  const { form, spoken } = taskForm(real.deck, start);
  return {
    key: "targets",
    heading: heading("Choose a target", deckSummary(real.deck), real.canUndo && undoButton(real)),
    stage: [form, targetTiles(real.deck, start)],
    spoken,
  };
}

function entering(game, deck, now, empty) {
  const name = now.stack.includes(empty[0]) ? "Stack" : "Pool";
  const left = empty.filter((place) => now[name.toLowerCase()].includes(place)).length;
  const prompt = left === 5 ? `Tap the ${name}` : `${name}: ${left} more`;
  // The deck is solved while the player taps.
  const prepared = !("waited" in ask("v1/prepare", { target: game.target, ...deckOptions(deck) }));
  const table = tableOf(game, now, { next: empty[0], onTap: takeBack, action: "take back" });
  return {
    heading: gameHeading(real, now),
    stage: [table, entryPanel(prompt)],
    aside: [(prepared || game.swaps.length > 0) && story(game, deck, gradedTurns(game, deck))],
    spoken: `${prompt}.`,
  };
}

function askHint(position) {
  const answer = ask("v1/hint", position);
  const quick = { ...position, effort: "quick" };
  if (answer.waited > PATIENCE_MS) ask("v1/hint", quick);
  const first = known("v1/hint", quick);
  const [before, after] = [first, answer.value].map((hint) => hint?.swaps[0]);
  const revised = before && after && instruction(before) !== instruction(after);
  return { answer, hint: answer.value ?? first, revised };
}

function correctButton() {
  function toggle() {
    passing.correcting = !passing.correcting;
    redraw();
  }
  return tool("pencil", "Correct a card", toggle, {
    terse: true,
    "aria-pressed": passing.correcting,
  });
}

function deciding(game, deck, now) {
  const { answer, hint, revised } = askHint(now.position);
  const best = hint?.status === "open" ? placesOf(game, now, hint.swaps[0], game.choice) : null;
  const choice = { ...best, ...game.choice };
  const whole = "give" in choice && "take" in choice;
  const [discard, take] = [game.cards[choice.give], game.cards[choice.take]];
  const swap = hint?.swaps.find((each) => each.discard === discard && each.take === take);
  // Asked now, so that the page knows the result the moment the swap is confirmed.
  const wins = whole && outcome(withSwap(game, choice), deck) === "won";
  const advice = swap && compared(hint, swap);
  const pending = "waited" in answer;
  const text = passing.correcting
    ? "Tap the card that is wrong."
    : answer.error ||
      (hint ? !advice && hint.advice : trouble && "Tap the two cards that you swap.");
  const assumption = hint?.assumption && h("p.quiet", null, hint.assumption);
  const onTap = (side, place) => real.choose({ ...choice, [side]: place });
  const confirm = () => whole && real.change({ game: withSwap(game, choice) });
  return {
    heading: gameHeading(real, now, null, correctButton()),
    stage: [
      passing.correcting
        ? tableOf(game, now, { onTap: takeBack, action: "correct" })
        : tableOf(game, now, { choice, best, onTap }),
      advice && !passing.correcting
        ? swapPanel(
            advice,
            assumption,
            revised && h("p.fault", null, "The full search changed the advice."),
            pending && waiting("A first look. Searching further", answer),
          )
        : h(
            "section.panel.advice",
            null,
            text && h("p.reason", null, text),
            assumption,
            pending && waiting("Finding the best swap", answer),
          ),
    ],
    actions: [
      undoButton(real),
      hint?.status === "lost" && !whole
        ? primary("Try again", () => start(game.target))
        : primary(wins ? "Swap and win" : "Confirm swap", confirm, { "aria-disabled": !whole }),
    ],
    aside: [
      story(
        game,
        deck,
        gradedTurns(game, deck),
        hint?.swaps[0] && {
          number: now.number,
          dealt: hint.swaps[0],
          after: swap ?? hint.swaps[0],
        },
      ),
      best && allSwaps(hint, swap, (each) => real.choose(placesOf(game, now, each))),
    ],
    spoken:
      text ||
      (advice && `${advice.label}. ${instruction(swap)}. ${advice.text} ${chanceText(swap)}.`),
  };
}

function finished(game, deck, now, ending) {
  const { panel, spoken } = endPanel(game, now, ending);
  return {
    heading: gameHeading(real, now, ending),
    stage: [tableOf(game, now, { ending }), panel],
    actions: [
      undoButton(real),
      ending === "won"
        ? primary("New game", () => real.change({ game: null }))
        : primary("Try again", () => start(game.target)),
    ],
    aside: [story(game, deck, gradedTurns(game, deck))],
    spoken,
  };
}

export function playView() {
  const { game, deck } = real;
  if (!game) return choosing();
  const now = moments(game, deck).at(-1);
  const state = outcome(game, deck);
  if (state === "won" || state === "lost") return finished(game, deck, now, state);
  const empty = emptyPlaces(game, deck);
  if (empty.length) return entering(game, deck, now, empty);
  return now.number > poolsIn(deck) ? unjudged(real, now) : deciding(game, deck, now);
}
