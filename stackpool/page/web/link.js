// Links to a position or a deck. After the # come the arguments of `hint`.

import { h } from "./dom.js";
import { deckOptions, describe, sameDeck } from "./engine/deck.js";
import { deckFrom, knowledgeFrom, startingFrom } from "./engine/knowledge.js";
import { readLink } from "./engine/reading.js";
import { HOUSE_DECK, SHARED_ADDRESS } from "./facts.js";
import { newGame } from "./game.js";
import { question } from "./parts.js";
import { go } from "./places.js";
import { knownFrom, originOf, ownDeck, puttingAway, recordOf, underWay } from "./records.js";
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

/** Gives the changes to the real table, or null if the player would rather not. */
async function openDeck(deck) {
  const { records, using } = real.now;
  const linked = { did: "opening a link", deck };
  // A link that was opened before, or that has the player's own deck, leads back to that record.
  const found = records.findIndex((_, at) => sameDeck(originOf(recordOf(at)).deck, deck));
  const learned = found >= 0 && !sameDeck(deckFrom(knownFrom(recordOf(found))), deck);
  if (found === using && !learned) return {};
  const text = [
    `The link's deck: ${describe(deck)}.`,
    learned ? "You have learned more of it since. Has the GM had it again?" : "Your own is kept.",
    underWay() && !learned && "The game in progress keeps the deck that it has.",
  ];
  const choices = learned
    ? { yes: "No: keep what I learned", again: "Yes: start again from the link" }
    : { yes: "Use this deck" };
  const asks = learned || underWay() || !sameDeck(ownDeck(), HOUSE_DECK);
  const body = text.filter(Boolean).join(" ");
  const answer = asks ? await question("Change your deck?", body, choices) : "yes";
  if (!answer) return null;
  if (answer === "again") return { ...puttingAway(found, linked), using: found };
  const table = underWay() ? { records } : puttingAway();
  if (found >= 0) return { ...table, using: found };
  return { ...table, records: [...table.records, [linked]], using: records.length };
}

/** The same, for a position. Its game adds to no record, since its cards may be someone else's. */
async function openPosition({ target, deck, stack, pool, discards, forgotten }) {
  const other = !sameDeck(ownDeck(), deck) && !sameDeck(ownDeck(), HOUSE_DECK);
  if (underWay() || other) {
    const text = [
      underWay() && "It replaces your game, which Undo brings back.",
      other && `It is played on its own deck (${describe(deck)}), and yours is kept.`,
    ];
    const body = text.filter(Boolean).join(" ");
    if (!(await question("Open the linked position?", body, { yes: "Open it" }))) return null;
  }
  const rest = { cards: [...stack, ...pool], discards, recalled: discards.map(() => 0), forgotten };
  return { ...puttingAway(), game: newGame(target, knowledgeFrom(startingFrom(deck)), rest) };
}

export async function openLink() {
  const { hash } = location;
  if (!hash.includes("=")) return;
  let linked;
  try {
    linked = readLink(hash.slice(1));
  } catch (error) {
    await question("That link cannot be opened", error.message, {}, "Close");
  }
  const changes =
    linked && (await ("target" in linked ? openPosition(linked) : openDeck(linked.deck)));
  if (location.hash !== hash) return; // Another link has taken its place.
  // A reload asks again until the link is answered, and must not start it again after that.
  history.replaceState(history.state, "", location.pathname + location.search);
  if (!changes) return;
  if (Object.keys(changes).length) real.change("opening a link", changes);
  go(underWay() || "target" in linked ? "play" : "deck");
}
