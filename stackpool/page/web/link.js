// Links to a position or a deck. After the # come the arguments of `hint`.

import { learnedDeck, ownDeck, underWay } from "./changes.js";
import { h } from "./dom.js";
import { deckOptions, describe, sameDeck } from "./engine/deck.js";
import { readLink } from "./engine/reading.js";
import { HOUSE_DECK, SHARED_ADDRESS } from "./facts.js";
import { newGame } from "./game.js";
import { question } from "./parts.js";
import { go } from "./places.js";
import { real } from "./store.js";

const LOCAL = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

function address({ deck, ...position }) {
  const pairs = Object.entries({ ...position, ...deckOptions(deck) })
    .map(([name, value]) => [name, [value].flat().join("")])
    .filter(([name, text]) => name !== "deck" && text !== "" && text !== "0");
  const fragment = new URLSearchParams(pairs.length ? pairs : { deck: "standard" });
  return new URL(`#${fragment}`, (LOCAL && SHARED_ADDRESS) || location.href).href;
}

/** A link to copy. `position` may be a deck alone. */
export function linkField(label, position) {
  const field = h("input.address", {
    readonly: true,
    value: address(position),
    onfocus: (event) => event.target.select(),
  });
  // The newer clipboard API is missing on plain HTTP, which is how a phone may get here.
  function copy({ target }) {
    document.querySelector(".address").select();
    target.textContent = document.execCommand("copy") ? "Copied" : "Copy it from the box";
    target.focus();
  }
  return [
    h("label", null, label, field),
    LOCAL && !SHARED_ADDRESS && h("span.quiet", null, "This link works only on this computer."),
    h("button.primary", { onclick: copy, key: Date.now() }, "Copy the link"),
  ];
}

async function openDeck(deck) {
  const own = ownDeck();
  const personal = !sameDeck(own, HOUSE_DECK) || real.now.deck;
  // A deck that is just as an earlier link left it does not push out the player's own.
  const { linked, kept: earlier } = real.now;
  const kept = !personal || (earlier && linked && sameDeck(own, linked)) ? earlier : own;
  if (!sameDeck(own, deck)) {
    const text = [
      `The link's deck: ${describe(deck)}.`,
      personal && "Your own is kept, at the foot of the Deck view.",
      underWay() && "The game in progress keeps the deck that it has.",
    ];
    const body = text.filter(Boolean).join(" ");
    const choices = { yes: "Use this deck" };
    if ((personal || underWay()) && !(await question("Change your deck?", body, choices))) return;
    const game = underWay() ? { ...real.game, borrowed: true } : null;
    real.change("opening a link", { deck, game, kept, linked: deck });
  }
  go(underWay() ? "play" : "deck");
}

async function openPosition({ target, deck, stack, pool, discards, forgotten }) {
  const other = !sameDeck(ownDeck(), deck);
  if (underWay() || (other && learnedDeck())) {
    const text = [
      underWay() && "It replaces your game, which Undo brings back.",
      other && `It is played on its own deck (${describe(deck)}), and yours is kept.`,
    ];
    const body = text.filter(Boolean).join(" ");
    if (!(await question("Open the linked position?", body, { yes: "Open it" }))) return;
  }
  const rest = { cards: [...stack, ...pool], discards, forgotten, borrowed: true };
  real.change("opening a link", { deck: learnedDeck(), game: newGame(target, deck, rest) });
  go("play");
}

export async function openLink() {
  const fragment = location.hash.slice(1);
  if (!fragment.includes("=")) return;
  // From here the game lives in storage, and a reload must not start it again.
  history.replaceState(history.state, "", location.pathname + location.search);
  let linked;
  try {
    linked = readLink(fragment);
  } catch (error) {
    await question("That link cannot be opened", error.message, {}, "Close");
    return;
  }
  await ("target" in linked ? openPosition(linked) : openDeck(linked.deck));
}
