// The Stack and the Pool, with a swap marked on the cards themselves.

import { face, suitClass } from "./cards.js";
import { h, icon } from "./dom.js";
import { download, zip } from "./download.js";
import { endsAtLimit, poolsIn } from "./engine/deck.js";
import { targetOf } from "./engine/rules.js";
import { counted } from "./engine/words.js";
import { linkField } from "./link.js";
import { heading, question, tool } from "./parts.js";
import { endingOf } from "./records.js";
import { finishedWith, gameName, gameText } from "./saved.js";
import { practice, real, saved } from "./store.js";
import { cardName, deckInBrief, symbols } from "./wording.js";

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
 * `choice` and `best` are swaps, as places, and `side` the half of one that this card could be.
 * `next` is the empty place that a tapped card will fill. `onTap(place, side)` makes the card a
 * button, and `action` says what else than choosing it does.
 */
export function cardOf(game, place, { side = "", choice = {}, best = {}, ...entry }) {
  const { next, onTap, action } = entry;
  const name = game.cards[place];
  if (!name) return h("span.card.empty", { class: place === next && "next" });
  const [chosen, starred] = [choice[side] === place, best[side] === place];
  const label = [cardName(name), starred && `best to ${ROWS[side].tag.toLowerCase()}`, action];
  const tappable = { onclick: () => onTap(place, side), "aria-pressed": action ? null : chosen };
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

/** `marks` are as for `cardOf`. */
export function tableOf(game, moment, marks = {}) {
  const row = (side) =>
    h(
      `div.row.${ROWS[side].row}`,
      { role: "group", "aria-label": ROWS[side].name },
      h("span.label", { "aria-hidden": true }, ROWS[side].name),
      moment[ROWS[side].row].map((place) => cardOf(game, place, { ...marks, side })),
    );
  return h(
    "div.felt",
    { class: moment.ending ?? (moment.empty.length ? "entering" : "choosing") },
    row("give"),
    !moment.ending && [thread(moment, marks.choice), row("take")],
  );
}

/** A button that saves every finished game, if there is one. */
export function saveAll() {
  const open = [real.game, practice.game].filter(Boolean);
  const files = open.reduce((all, game) => finishedWith(game, endingOf(game), all), saved.finished);
  const count = Object.keys(files).length;
  const onclick = () => download("stackpool-games.zip", zip(files));
  return count > 0 && h("button.tool", { onclick }, `Save all finished games (${count})`);
}

function share(game, { position, ending, empty }) {
  const onclick = () => download(gameName(game), gameText(game));
  const body = [
    ending || empty.length
      ? linkField("Link to this deck", { deck: position.deck })
      : linkField("Link to this position", position),
    h("button.tool", { onclick }, "Save the game as a file"),
    saveAll(),
  ];
  return question("Share this game", body, {}, "Close");
}

export function gameHeading(game, moment, leave, ...tools) {
  const { deck } = moment.position;
  const pool = moment.ending
    ? `${counted(moment.number - 1, "Pool")} dealt`
    : `${moment.mending ? "Back at " : ""}Pool ${moment.number} of ${poolsIn(deck)}`;
  return heading(
    targetOf(game.target).label,
    [poolsIn(deck) ? pool : "No Pools", deckInBrief(deck)].filter(Boolean).join(" · "),
    tools,
    tool("link", "Link or save", () => share(game, moment), { terse: true }),
    tool("close", "Leave game", leave, { terse: true }),
  );
}

/** Gives the panel for a game that is over, and what to say of it. `hint` may show it hopeless. */
export function endPanel(game, { ending, number, position }, hint, ...details) {
  const { phrase } = targetOf(game.target);
  const took = number > 1 ? counted(number - 1, "Pool") : "no Pool";
  const spent = endsAtLimit(position.deck)
    ? `The house rule allows only ${took}`
    : "The deck has run out";
  const [title, cause] = {
    won: [`You made ${phrase}!`, `It took ${took}.`],
    lost: ["Not this time", `${spent}, and the Stack is not ${phrase}.`],
    hopeless: ["Not this time", hint?.advice],
  }[ending ?? "hopeless"];
  const lines = [cause, ...details].filter(Boolean);
  const panel = h(
    "section.panel.ending",
    { class: ending ?? "lost" },
    h("h2", null, title),
    lines.map((line) => h("p", null, symbols(line))),
  );
  return { panel, spoken: [title, ...lines].join(" ") };
}
