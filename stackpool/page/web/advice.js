// A swap with its chance and reason, and the list of all swaps.

import { chip, withChips } from "./cards.js";
import { h, icon } from "./dom.js";
import { costOf, judge } from "./engine/grades.js";
import { diagnose } from "./engine/mistakes.js";
import { capital } from "./engine/words.js";
import { waiting } from "./parts.js";
import { basisText, chanceText, figureText } from "./wording.js";

export const swapChips = ({ discard, take }) =>
  h("span.swap", null, chip(discard), icon("arrow"), h("span.unseen", null, " for "), chip(take));

export const instruction = ({ discard, take }) => `Give up ${discard}, take ${take}`;
export const sameSwap = (a, b) => a.discard === b.discard && a.take === b.take;

/** A deck is `doubtful` once it has shown a change that the player was not told of. */
export function advicePanel({ tone, label, swap, text }, answer, doubtful = false) {
  const basis = capital(basisText(swap)) + (doubtful ? ", if the deck has no other changes" : "");
  const outlook = swap.pools ? ` · about ${swap.pools.toFixed(1)} more Pools` : "";
  return h(
    "section.panel.advice",
    { class: tone, "aria-label": "Advice" },
    h(
      "div.lead",
      null,
      h(
        "div",
        null,
        h("h2.eyebrow", null, label),
        h("p.instruction", null, withChips(instruction(swap))),
      ),
      h("p.chance", null, chanceText(swap), h("span.unseen", null, " chance")),
    ),
    h("p.reason", null, withChips(text)),
    h("p.quiet", null, basis, swap.high > 0 && outlook),
    answer.value.assumption && h("p.quiet", null, answer.value.assumption),
    !answer.done && h("div.further", null, waiting("Looking further", answer)),
  );
}

const faults = new WeakMap(); // by swap, since they take some finding

/** How `swap` stands against the hint's first. It was `advised` if a first look put it first. */
export function compared(position, hint, swap, advised = false) {
  const [best] = hint.swaps;
  const word = best.basis === "estimated" ? "advised" : "best";
  if (hint.status === "lost") {
    return { tone: "bad", label: "No chance left", swap, text: hint.advice };
  }
  if (swap === best) {
    return { tone: "good", label: `${capital(word)} swap`, swap, text: `${capital(hint.reason)}.` };
  }
  const grade = judge(hint, swap);
  const cost = costOf(grade);
  const other = `the ${word} swap, ${best.discard} for ${best.take}`;
  if (grade.bettered && !faults.has(swap)) faults.set(swap, diagnose(position, swap, best));
  const why = grade.bettered ? ` ${capital(faults.get(swap))}.` : "";
  const text = cost ? `Costs ${cost} against ${other}.${why}` : `As good as ${other}.`;
  const label = advised ? "First advice" : "Your swap";
  return { tone: grade.faulted ? "warn" : "good", label, swap, text, cost };
}

export function allSwaps(hint, chosen, onChoose) {
  const row = (swap) => {
    const cost = costOf(judge(hint, swap));
    return h(
      "li",
      null,
      h(
        onChoose ? "button.line" : "div.line",
        {
          class: swap === chosen && "chosen",
          ...(onChoose && { onclick: () => onChoose(swap), "aria-pressed": swap === chosen }),
        },
        swapChips(swap),
        h("span.quiet", null, cost ? ` costs ${cost} ` : " best "),
        h("span.figure", { title: basisText(swap) }, figureText(swap)),
      ),
    );
  };
  return h(
    "details.panel",
    null,
    h("summary", null, `All ${hint.swaps.length} swaps`),
    h("ol.lines", null, hint.swaps.map(row)),
  );
}
