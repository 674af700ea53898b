// A swap with its chance and reason, and the list of all swaps.

import { chip, withChips } from "./cards.js";
import { h, icon } from "./dom.js";
import { basisText, capital, chanceText, costText } from "./wording.js";

export const swapChips = ({ discard, take }) =>
  h("span.swap", null, chip(discard), icon("arrow"), h("span.unseen", null, " for "), chip(take));

export const instruction = ({ discard, take }) => `Give up ${discard}, take ${take}`;

export function swapPanel({ tone, label, swap, text }, ...more) {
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
    h("p.quiet", null, capital(basisText(swap)), swap.high > 0 && outlook),
    more,
  );
}

/** How `swap` stands against the hint's first. */
export function compared(hint, swap) {
  const [best] = hint.swaps;
  const word = best.basis === "exact" ? "best" : "advised";
  if (hint.status === "lost")
    return { tone: "bad", label: "No chance left", swap, text: hint.advice };
  if (swap === best) {
    return { tone: "good", label: `${capital(word)} swap`, swap, text: `${capital(hint.reason)}.` };
  }
  const cost = costText(swap, best);
  const about = swap.basis === "exact" && best.basis === "exact" ? "" : "about ";
  const other = `the ${word} swap, ${best.discard} for ${best.take}`;
  const text = cost ? `Costs ${about}${cost} against ${other}.` : `As good as ${other}.`;
  return { tone: cost ? "warn" : "good", label: "Your swap", swap, text };
}

export function allSwaps(hint, chosen, onChoose) {
  const row = (swap) => {
    const cost = costText(swap, hint.swaps[0]);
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
        h("span.figure", null, chanceText(swap)),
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
