// The view of the odds ladder.

import { oddsOf } from "./chooser.js";
import { h } from "./dom.js";
import { deckSummary } from "./editor.js";
import { TARGETS } from "./facts.js";
import { heading, waiting } from "./parts.js";
import { real } from "./store.js";
import { basisText, capital, chanceText } from "./wording.js";

function detail(odds) {
  if (odds.reason) return `Impossible: ${odds.reason}`;
  return `${odds.pools.toFixed(1)} Pools · ${basisText(odds)}`;
}

function rung({ label, difficulty }, answer) {
  const odds = answer.value;
  const standard = odds?.standard;
  return h(
    "li.rung",
    null,
    h("span.name", null, h("span.difficulty", null, difficulty), " ", label, " "),
    h("span.figure", null, odds && chanceText(odds)),
    h(
      "span.meter",
      { "aria-hidden": true },
      h("span.filled", { style: `width: ${100 * (odds?.win ?? 0)}%` }),
      standard && h("span.notch", { style: `left: ${100 * standard.win}%` }),
    ),
    "waited" in answer
      ? waiting("Solving", answer)
      : h("p.quiet", null, answer.error ?? capital(detail(odds))),
    standard && h("p.quiet.standard", null, `Standard ${chanceText(standard)}`),
  );
}

export function oddsView() {
  const answers = TARGETS.map(({ name }) => oddsOf(real.deck, name));
  return {
    heading: heading("Odds ladder", deckSummary(real.deck)),
    stage: [
      h(
        "ol.panel.ladder",
        null,
        TARGETS.map((target, at) => rung(target, answers[at])),
      ),
      h(
        "p.intro",
        null,
        "The chance from a fresh shuffle under the best play, and the Pools that an attempt lasts on average.",
        answers[0].value?.standard && " The white marks are the standard deck's chances.",
      ),
    ],
    spoken: answers.every(({ value }) => value) && "The odds are ready.",
  };
}
