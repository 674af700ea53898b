// Links to a position or a deck. After the # come the arguments of `hint`.

import { changeDeck } from "./changes.js";
import { sameDeck } from "./deck.js";
import { h } from "./dom.js";
import { newGame } from "./game.js";
import { question, tool } from "./parts.js";
import { send } from "./server.js";
import { notify, real, save } from "./store.js";

function address(options) {
  const pairs = Object.entries(options)
    .map(([name, value]) => [name, [value].flat().join("")])
    .filter(([name, text]) => name !== "deck" && text !== "" && text !== "0");
  return new URL(`#${new URLSearchParams(pairs.length ? pairs : { deck: "standard" })}`, location);
}

async function showLink(what, options) {
  const title = `Link to this ${what}`;
  const field = h("input.address", {
    readonly: true,
    "aria-label": title,
    value: address(options).href,
    onfocus: (event) => event.target.select(),
  });
  // The newer clipboard API is missing on plain HTTP, which is how a phone gets here.
  function copy({ target }) {
    document.querySelector(".address").select();
    target.textContent = document.execCommand("copy") ? "Copied" : "Copy it from the box";
    target.focus();
  }
  const button = h("button.primary", { onclick: copy, key: Date.now() }, "Copy");
  await question(title, h("div.choices", null, field, button), {}, "Close");
}

export const linkButton = (what, options) =>
  tool("link", "Link", () => showLink(what, options), { terse: true });

export async function openLink() {
  const { forgotten, ace_low, ...given } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  if (!Object.keys(given).length && !ace_low) return;
  const body = {
    deck: "standard",
    ...given,
    // What is not plainly a number or a flag goes as it is, for the server to refuse.
    ...(forgotten && { forgotten: /^\d+$/.test(forgotten) ? Number(forgotten) : forgotten }),
    ...(ace_low && { ace_low: /^(true|false)$/.test(ace_low) ? ace_low === "true" : ace_low }),
  };
  const isPosition = ["target", "stack", "pool"].some((name) => name in given);
  const { value, error, trouble } = await send(isPosition ? "v1/position" : "v1/deck", body);
  if (trouble) return notify("The server cannot be reached. Reload to open this link.");
  // From here the game lives in storage, and a reload must not start it again.
  history.replaceState(null, "", location.pathname);
  if (error) return notify(`That link cannot be opened. ${error}`);
  if (!isPosition) {
    if (await changeDeck(value)) save({ view: "deck" });
    return;
  }
  const replaces = real.game ? "game" : !sameDeck(real.deck, value.deck) && "deck";
  const { target, stack, pool, discards } = value;
  const rest = { cards: [...stack, ...pool], discards, forgotten: value.forgotten };
  await changeDeck(value.deck, newGame(target, rest));
  save({ view: "play" });
  if (replaces) notify(`This is the linked position. Undo brings back your own ${replaces}.`);
}
