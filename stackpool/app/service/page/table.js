// The Stack and the Pool, with a swap marked on the cards themselves.

import { face, suitClass } from "./cards.js";
import { poolsIn } from "./deck.js";
import { h, icon } from "./dom.js";
import { linkButton } from "./link.js";
import { heading, tool, undoButton, waiting } from "./parts.js";
import { cardName, counted, targetOf } from "./wording.js";

const ROWS = {
  give: { row: "stack", name: "Stack", tag: "Give up" },
  take: { row: "pool", name: "Pool", tag: "Take" },
};

function thread(moment, { give, take } = {}) {
  const [top, bottom] = [moment.stack.indexOf(give), moment.pool.indexOf(take)];
  const [x1, x2] = [10 + 20 * top, 10 + 20 * bottom];
  return h(
    "svg.thread",
    { viewBox: "0 0 100 10", preserveAspectRatio: "none", "aria-hidden": true },
    top >= 0 && bottom >= 0 && h("path", { d: `M${x1} 0C${x1} 8 ${x2} 2 ${x2} 10` }),
  );
}

/**
 * `choice` and `best` are swaps, as places. `next` is the empty place that a tapped card will fill.
 * `onTap(side, place)` makes the cards buttons, and `action` says what else than choosing it does.
 */
export function tableOf(game, moment, { choice, best, next, onTap, action, ending }) {
  function card(side, place) {
    const name = game.cards[place];
    if (!name) return h("span.card.empty", { class: place === next && "next" });
    const [chosen, starred] = [choice?.[side] === place, best?.[side] === place];
    const label = [cardName(name), starred && `best to ${ROWS[side].tag.toLowerCase()}`, action];
    const tappable = { onclick: () => onTap(side, place), "aria-pressed": action ? null : chosen };
    return h(
      onTap ? "button.card" : "span.card",
      {
        key: `${place} ${name}`,
        class: [suitClass(name), chosen && side, starred && "best"],
        "aria-label": label.filter(Boolean).join(", "),
        "data-card": name,
        ...(onTap ? tappable : { role: "img" }),
      },
      face(name),
      (chosen || starred) &&
        h("span.tag", null, starred && icon("k", "pip"), chosen ? ROWS[side].tag : "Best"),
    );
  }
  const row = (side) =>
    h(
      `div.row.${ROWS[side].row}`,
      { role: "group", "aria-label": ROWS[side].name },
      h("span.label", { "aria-hidden": true }, ROWS[side].name),
      moment[ROWS[side].row].map((place) => card(side, place)),
    );
  return h(
    "div.felt",
    { class: ending ?? (next === undefined ? "choosing" : "entering") },
    row("give"),
    !ending && [thread(moment, choice), row("take")],
  );
}

export function gameHeading(table, moment, ending, ...tools) {
  const { game, deck } = table;
  const { stack, pool } = moment.position;
  const detail = ending
    ? `${counted(moment.number - 1, "Pool")} dealt`
    : `Pool ${moment.number} of ${poolsIn(deck)}`;
  return heading(
    targetOf(game.target).label,
    poolsIn(deck) ? detail : "No Pools in this deck",
    tools,
    !ending && ![...stack, ...pool].includes(null) && linkButton("position", moment.position),
    tool("close", "Leave game", () => table.change({ game: null }), { terse: true }),
  );
}

/** Gives the panel for a game that is over, and what to say of it. */
export function endPanel(game, moment, ending, detail) {
  const { phrase } = targetOf(game.target);
  const title = ending === "won" ? `You made ${phrase}!` : "The deck has run out";
  const how =
    moment.number > 1 ? `It took ${counted(moment.number - 1, "Pool")}.` : "It took no Pool.";
  const text = [ending === "won" ? how : `The Stack is not ${phrase}.`, detail].join(" ");
  const panel = h(
    "section.panel.ending",
    { class: ending },
    h("h2", null, title),
    h("p", null, text),
  );
  return { panel, spoken: `${title} ${text}` };
}

/** The view when the last swap is made, and the server has yet to say what it came to. */
export const unjudged = (table, moment) => ({
  heading: gameHeading(table, moment, "unknown"),
  stage: [tableOf(table.game, moment, { ending: "unknown" }), waiting("Judging the Stack", {})],
  actions: [undoButton(table)],
});
