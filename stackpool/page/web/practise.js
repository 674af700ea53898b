// The view for dealt games: choose with no help, then see the grade.

import { advicePanel, allSwaps, compared } from "./advice.js";
import { ask } from "./answers.js";
import { targetTiles } from "./chooser.js";
import { h } from "./dom.js";
import { sameDeck, shuffledDeck } from "./engine/deck.js";
import { judge } from "./engine/grades.js";
import { deckFrom, knowledgeFrom, startingFrom } from "./engine/knowledge.js";
import { counted, marked } from "./engine/words.js";
import { newGame, placesOf, present, swapOf, withSwap } from "./game.js";
import { heading, primary, waiting } from "./parts.js";
import { closeScreen, screen, showGame } from "./places.js";
import { endingOf, mayReplace, ownDeck } from "./records.js";
import { keepFinished } from "./saved.js";
import { practice } from "./store.js";
import { gradedTurns, story } from "./story.js";
import { endPanel, gameHeading, tableOf } from "./table.js";
import { deckSummary, verdictOf } from "./wording.js";

function putAway(did, game) {
  if (practice.game) keepFinished(practice.game, endingOf(practice.game));
  practice.change(did, { game });
}

async function deal(target) {
  if (!(await mayReplace(practice.game))) return;
  const [deck, first] = [ownDeck(), !practice.game];
  const dealt = { cards: shuffledDeck(deck, Math.random), practice: true };
  putAway("dealing", newGame(target, knowledgeFrom(startingFrom(deck)), dealt));
  if (first || screen()) showGame();
}

const leave = () => putAway("leaving the game", null);

const choosing = (game) => ({
  key: "targets",
  heading: heading("Practise", deckSummary(ownDeck())),
  stage: [
    h("p.intro", null, "The page deals, you choose each swap, and the solver grades it."),
    targetTiles(ownDeck(), deal),
  ],
  actions: game && primary("Back to the game", closeScreen),
});

function deciding(game, now) {
  const choice = game.choice ?? {};
  const whole = "give" in choice && "take" in choice;
  const prompt = whole
    ? "Check this swap, or tap other cards."
    : `Tap a ${"give" in choice ? "Pool card to take" : "Stack card to give up"}.`;
  const check = () =>
    whole && practice.change("checking the swap", { game: { ...game, checked: true } });
  const onTap = (place, side) => practice.choose({ ...choice, [side]: place });
  const { stack, pool } = now.position;
  return {
    stage: [
      tableOf(game, now, { choice, onTap }),
      h(
        "section.panel.advice",
        null,
        h("h2.eyebrow", null, "Your move"),
        h("p.reason", null, prompt),
      ),
    ],
    aside: [story(game)],
    actions: primary("Check my swap", check, { "aria-disabled": !whole }),
    spoken: game.choice
      ? prompt
      : `Stack: ${marked(...stack)}. Pool: ${marked(...pool)}. ${prompt}`,
  };
}

function graded(game, now, answer) {
  const { choice } = game;
  const hint = answer.value;
  const grade = hint && judge(hint, swapOf(game, choice));
  const verdict = grade && {
    ...compared(now.position, hint, grade.played),
    ...verdictOf(grade, answer),
  };
  const best = grade && placesOf(game, now, verdict.cost ? grade.best : grade.played, choice);
  const next = { ...withSwap(game, now.turn, choice), checked: false };
  return {
    stage: [
      tableOf(game, now, { choice, best }),
      verdict
        ? advicePanel(verdict, answer)
        : h("section.panel.advice", null, answer.error ?? waiting("Grading", answer)),
    ],
    aside: [
      story(game, grade && { dealt: grade.best, after: grade.played }),
      grade && allSwaps(hint, grade.played),
    ],
    actions: primary(present(next).ending ? "See the result" : "Next Pool", () =>
      practice.change("the swap", { game: next }),
    ),
    spoken: verdict && `${verdict.label}. ${verdict.text}`,
  };
}

function score(turns) {
  if (!turns.length || !turns.every(({ grade }) => grade)) return "";
  const faults = turns.filter(({ grade }) => grade.faulted).length;
  return `${faults ? `${faults} of your ${counted(turns.length, "swap")}` : "No swap"} fell short.`;
}

function finished(game, now, hint) {
  const { panel, spoken } = endPanel(game, now, hint, score(gradedTurns(game)));
  return {
    key: "over",
    stage: [tableOf(game, now), panel],
    aside: [story(game)],
    actions: primary("Deal again", () => deal(game.target)),
    spoken,
  };
}

function gameView(game, now) {
  if (now.ending) return finished(game, now);
  const answer = ask("hint", now.position); // worked out while the player thinks
  if (answer.value?.status === "lost") return finished(game, now, answer.value);
  return { key: "deciding", ...(game.checked ? graded(game, now, answer) : deciding(game, now)) };
}

export function practiseView() {
  const { game } = practice;
  if (!game || screen() === "targets") return { table: practice, ...choosing(game) };
  const now = present(game);
  const outdated = !sameDeck(deckFrom(game.start), ownDeck());
  return {
    table: practice,
    heading: gameHeading(game, now, leave),
    prompt: outdated && "Dealt before your deck changed",
    ...gameView(game, now),
  };
}
