// Drawing cards. Each suit has its shape and its spoken name as well as its colour.

import { h, icon, redraw } from "./dom.js";
import { JOKER } from "./engine/cards.js";
import { copies } from "./engine/deck.js";
import { RANKS, SUIT_PLURALS, SUITS } from "./facts.js";
import { CARD, cardName } from "./wording.js";

export const suitClass = (card) => `suit-${card[1]}`;

export const face = (card) => [
  h("span.rank", { "aria-hidden": true }, card === JOKER ? "Jk" : card[0].replace("T", "10")),
  icon(card[1], "pip"),
];

/** A card in a line of text. */
export const chip = (card) =>
  h("span.chip", { class: suitClass(card), role: "img", "aria-label": cardName(card) }, face(card));

export const withChips = (sentence) =>
  sentence.split(CARD).map((part, place) => (place % 2 ? chip(part) : part));

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let current = "2s"; // the grid's one tab stop

/** Arrow keys go by what is on the screen, since the grid has two shapes. */
function move(event) {
  if (!STEPS[event.key]) return;
  event.preventDefault();
  const [right, down] = STEPS[event.key];
  const from = event.target.getBoundingClientRect();
  const ahead = [...event.currentTarget.querySelectorAll("button")].flatMap((button) => {
    const to = button.getBoundingClientRect();
    const [x, y] = [to.x - from.x, to.y - from.y];
    const [along, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return along > 8 ? [{ button, distance: along + 20 * aside }] : [];
  });
  ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
}

/** All 52 cards. `cards` are those to show as present, `marked` those to ring, and `state` words a card's count. */
export function grid({ label, cards, marked = [], state, noun, onTap, focus }) {
  const cell = (card) => {
    const count = copies(cards, card);
    return h(
      "button.cell",
      {
        class: [suitClass(card), !count && "gone", marked.includes(card) && "marked"],
        "aria-label": [cardName(card), state(card, count)].filter(Boolean).join(", "),
        "data-card": card,
        "data-focus": focus && card === current,
        tabindex: card === current ? 0 : -1,
        onclick: () => onTap(card),
        onfocus() {
          current = card;
          redraw();
        },
      },
      face(card),
      count > 1 && h("span.copies", { "aria-hidden": true }, `×${count}`),
    );
  };
  const suits = [..."shcd"].map((suit) => {
    const count = cards.filter((card) => card[1] === suit).length;
    return h(
      "div.suit",
      { role: "group", "aria-label": `${count} ${SUIT_PLURALS[SUITS.indexOf(suit)]}` },
      [...RANKS].map((rank) => cell(rank + suit)),
      h("span.tally", { "aria-hidden": true }, h("b", null, count), noun),
    );
  });
  const name = `${label}. Arrow keys move between cards.`;
  return h("div.grid", { role: "group", "aria-label": name, onkeydown: move }, suits);
}
