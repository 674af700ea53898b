// A game as the text that `stackpool review` reads.

import { without } from "./engine/deck.js";
import { PRESETS } from "./facts.js";
import { moments, swapOf } from "./game.js";

function deckLines(deck, before) {
  const forgets = without(before.seen, deck.seen).length > 0;
  const changes = {
    add: without(deck.cards, before.cards).join(" "),
    remove: without(before.cards, deck.cards).join(" "),
    jokers: deck.jokers !== before.jokers && deck.jokers,
    "ace-low": deck.ace_low !== before.ace_low && (deck.ace_low ? "yes" : "no"),
    missing: deck.missing !== before.missing && String(deck.missing),
    seen: forgets && "none",
  };
  const shows = forgets || without(deck.seen, before.seen).length > 0;
  return [changes, { seen: shows && deck.seen.join(" ") }];
}

const whole = (cards) => !cards.includes(null) && cards.join(" ");

export function savedGame(game) {
  const all = moments(game);
  const parts = [
    { target: game.target, deck: "standard" },
    ...deckLines(all[0].notes, PRESETS.standard),
    { discards: game.discards.join(" "), forgotten: game.forgotten },
    { stack: whole(all[0].position.stack) },
    ...all.flatMap((moment, turn) => {
      const { discard, take } = swapOf(game, moment);
      const play = {
        [`pool ${moment.number}`]:
          !moment.ending && !moment.empty.length && whole(moment.position.pool),
        swap: turn < all.length - 1 && `give up ${discard}, take ${take}`,
      };
      return [...deckLines(moment.notes, (all[turn - 1] ?? moment).notes), play];
    }),
  ];
  const lines = parts.flatMap(Object.entries).filter(([, text]) => text);
  const format = lines.some(([key]) => /^(discards|forgotten|missing|seen)$/.test(key)) ? 2 : 1;
  return [`stackpool game ${format}`, ...lines.map((line) => line.join(": ")), ""].join("\n");
}
