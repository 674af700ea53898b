// The view for dealt games: choose with no help, then see the grade.

import { allSwaps, instruction, swapPanel } from "./advice.js";
import { targetTiles } from "./chooser.js";
import { h } from "./dom.js";
import { deckSummary } from "./editor.js";
import { gradeOf, moments, newGame, outcome, placesOf, withSwap } from "./game.js";
import { heading, primary, undoButton, waiting } from "./parts.js";
import { ask } from "./server.js";
import { practice, real } from "./store.js";
import { gradedTurns, story } from "./story.js";
import { endPanel, gameHeading, tableOf, unjudged } from "./table.js";
import { VERDICTS, capital, costText, counted } from "./wording.js";

function deal(target) {
  const cards = real.deck.cards
    .map((card) => [Math.random(), card])
    .sort(([a], [b]) => a - b)
    .map(([, card]) => card);
  practice.change({ deck: real.deck, game: newGame(target, { cards }) });
}

const choosing = () => ({
  key: "targets",
  heading: heading("Practise", deckSummary(real.deck), practice.canUndo && undoButton(practice)),
  stage: [
    h("p.intro", null, "The page deals, you choose each swap, and the solver grades it."),
    targetTiles(real.deck, deal),
  ],
});

function deciding(game, deck, now, open) {
  const choice = game.choice ?? {};
  const whole = "give" in choice && "take" in choice;
  const prompt = whole
    ? "Check this swap, or tap other cards."
    : `Tap a ${"give" in choice ? "Pool card to take" : "Stack card to give up"}.`;
  const check = () => whole && open && practice.change({ game: { ...game, checked: true } });
  const onTap = (side, place) => practice.choose({ ...choice, [side]: place });
  // Worked out while the player thinks.
  ask("v1/hint", now.position);
  const { stack, pool } = now.position;
  return {
    heading: gameHeading(practice, now),
    stage: [
      tableOf(game, now, { choice, onTap }),
      h(
        "section.panel.advice",
        null,
        h("h2.eyebrow", null, "Your move"),
        h("p.reason", null, prompt),
      ),
    ],
    actions: [
      undoButton(practice),
      primary("Check my swap", check, { "aria-disabled": !whole || !open }),
    ],
    aside: [story(game, deck, gradedTurns(game, deck))],
    spoken: game.choice
      ? prompt
      : `Stack: ${stack.join(", ")}. Pool: ${pool.join(", ")}. ${prompt}`,
  };
}

function verdictOn({ verdict, played, best }, hint) {
  const cost = costText(played, best);
  const about = played.basis === "exact" && best.basis === "exact" ? "" : "about ";
  const word = best.basis === "exact" ? "best" : "advised";
  const other = `The ${word} swap is ${best.discard} for ${best.take} (${hint.reason}).`;
  let text = cost ? `That costs ${about}${cost}. ${other}` : "No other swap does better.";
  if (instruction(played) === instruction(best)) text = `${capital(hint.reason)}.`;
  return { ...VERDICTS[verdict], swap: played, text: verdict === "moot" ? hint.advice : text };
}

function graded(game, deck, now) {
  const { choice } = game;
  const hint = ask("v1/hint", now.position);
  // The grade reuses the hint, so it waits for it.
  const answer = hint.value ? gradeOf(game, { ...now, ...choice }) : hint;
  const grade = answer.value;
  const verdict = grade && verdictOn(grade, hint.value);
  const helpful = grade && grade.verdict !== "moot";
  const shown = helpful && (costText(grade.played, grade.best) ? grade.best : grade.played);
  const next = { ...withSwap(game, choice), checked: false };
  const last = ["won", "lost"].includes(outcome(next, deck));
  const present = grade && { number: now.number, dealt: grade.best, after: grade.played };
  const played = (swap) => instruction(swap) === instruction(grade.played);
  return {
    heading: gameHeading(practice, now),
    stage: [
      tableOf(game, now, { choice, best: shown && placesOf(game, now, shown, choice) }),
      verdict
        ? swapPanel(verdict)
        : h("section.panel.advice", null, answer.error ?? waiting("Grading", answer)),
    ],
    actions: [
      undoButton(practice),
      primary(last ? "See the result" : "Next Pool", () => practice.change({ game: next })),
    ],
    aside: [
      story(game, deck, gradedTurns(game, deck), present),
      helpful && allSwaps(hint.value, hint.value.swaps.find(played)),
    ],
    spoken: verdict && `${verdict.label}. ${verdict.text}`,
  };
}

function score(turns) {
  if (!turns.length || !turns.every(({ grade }) => grade)) return "";
  const faults = turns.filter(({ grade }) =>
    ["warn", "bad"].includes(VERDICTS[grade.verdict].tone),
  );
  return `${faults.length ? `${faults.length} of your ${counted(turns.length, "swap")}` : "No swap"} fell short.`;
}

function finished(game, deck, now, ending) {
  const turns = gradedTurns(game, deck);
  const { panel, spoken } = endPanel(game, now, ending, score(turns));
  return {
    heading: gameHeading(practice, now, ending),
    stage: [tableOf(game, now, { ending }), panel],
    actions: [undoButton(practice), primary("Deal again", () => deal(game.target))],
    aside: [story(game, deck, turns)],
    spoken,
  };
}

export function practiseView() {
  const { game, deck } = practice;
  if (!game) return choosing();
  const now = moments(game, deck).at(-1);
  const state = outcome(game, deck);
  if (state === "won" || state === "lost") return finished(game, deck, now, state);
  if (now.position.pool.includes(null)) return unjudged(practice, now);
  return game.checked ? graded(game, deck, now) : deciding(game, deck, now, state === "open");
}
