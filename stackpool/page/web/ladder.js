// The view of the odds ladder.

import { allOdds } from "./chooser.js";
import { h } from "./dom.js";
import { capital } from "./engine/words.js";
import { TARGETS } from "./facts.js";
import { heading, waiting } from "./parts.js";
import { ownDeck } from "./records.js";
import { basisText, deckSummary, figureText, oddsText } from "./wording.js";

const pools = (chance) => `${chance.pools.toFixed(2)} Pools`;
const detail = (odds) =>
  odds.reason ? `Impossible: ${odds.reason}` : `${pools(odds)} · ${basisText(odds)}`;

function rung({ label, difficulty }, answer, usual) {
  const odds = answer.value;
  const standard = odds?.standard;
  return h(
    "li.rung",
    null,
    h("span.name", null, h("span.difficulty", null, difficulty), " ", label, " "),
    !answer.done && waiting("Solving", answer),
    h("span.figure", null, odds && oddsText(odds)),
    h(
      "span.meter",
      { "aria-hidden": true },
      h("span.filled", { style: `width: ${100 * (odds?.win ?? 0)}%` }),
      standard && h("span.notch", { style: `left: ${100 * standard.win}%` }),
    ),
    h("p.quiet", null, answer.error ?? (odds ? capital(detail(odds)) : "…")),
    standard && h("p.quiet", null, `${usual}: ${pools(standard)} · ${figureText(standard)}`),
  );
}

export function oddsView() {
  const deck = ownDeck();
  const answers = allOdds(deck);
  // The standard deck's figures come from the library, and are never sampled here.
  const sampled = answers.some(({ value }) => value?.standard && value.basis === "estimated");
  const unlimited = deck.max_pools ? " with no limit" : "";
  const usual = `Standard deck${unlimited}`;
  return {
    key: "ladder",
    heading: heading("Odds ladder", deckSummary(deck)),
    stage: [
      h(
        "ol.panel.rungs",
        null,
        TARGETS.map((target, at) => rung(target, answers[at], usual)),
      ),
      h(
        "p.intro",
        null,
        `The chance from a fresh shuffle${sampled ? "" : " under the best play"}, and the Pools that an attempt lasts on average.`,
        sampled &&
          " An estimate comes from games by a simpler player, and its range allows for the best play.",
        answers[0].value?.standard &&
          ` The white marks are the standard deck's chances${unlimited}.`,
      ),
    ],
    spoken: answers.every(({ done }) => done) && "The odds are ready.",
  };
}
