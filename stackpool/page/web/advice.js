// A swap with its chance and reason, and the list of all swaps.

import { chip, withChips } from "./cards.js";
import { h, icon } from "./dom.js";
import { costOf, judge } from "./engine/grades.js";
import { diagnose } from "./engine/mistakes.js";
import { overshoot } from "./engine/position.js";
import { capital, marked } from "./engine/words.js";
import { waiting } from "./parts.js";
import { basisText, chanceText, figureText } from "./wording.js";

export const swapChips = ({ discard, take }) =>
  h("span.swap", null, chip(discard), icon("arrow"), h("span.unseen", null, " for "), chip(take));

export const instruction = ({ discard, take }) =>
  `Give up ${marked(discard)}, take ${marked(take)}`;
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

/** Why a swap that makes a better hand than the target does not win, if it makes one. */
function overshot(position, { discard, take }) {
  const given = position.stack.indexOf(discard);
  const hand = overshoot(
    position,
    position.stack.map((card, at) => (at === given ? take : card)),
  );
  return hand && `that makes ${hand.phrase}, and a better hand does not count`;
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
    const text = `${capital(overshot(position, swap) ?? hint.reason)}.`;
    return { tone: "good", label: `${capital(word)} swap`, swap, text };
  }
  const grade = judge(hint, swap);
  const cost = costOf(grade);
  const other = `the ${word} swap, ${marked(best.discard)} for ${marked(best.take)}`;
  if (grade.bettered && !faults.has(swap)) faults.set(swap, diagnose(position, swap, best));
  const fault = overshot(position, swap) ?? (grade.bettered && faults.get(swap));
  const why = fault ? ` ${capital(fault)}.` : "";
  const text = `${cost ? `Costs ${cost} against` : "As good as"} ${other}.${why}`;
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
