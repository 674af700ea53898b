// Games as the files that `stackpool review` reads. docs/play.md gives their format.

import { realSize, without } from "./engine/deck.js";
import { deckFrom, summary } from "./engine/knowledge.js";
import { knownIn, moments, seenCards, swapOf } from "./game.js";
import { save, saved } from "./store.js";

const lines = (entries) => entries.map(({ kind, text }) => (text ? `${kind}: ${text}` : kind));
const line = (key, text) => (text ? [`${key}: ${text}`] : []);
const whole = (cards) => !cards.includes(null) && cards.join(" ");

/** Wherever the deck proves to be other than the file has said, the file describes it afresh. */
export function gameText(game) {
  const all = moments(game);
  let written = { ...knownIn(game, 0, 0), jokers: all[0].known.jokers };
  const text = [`target: ${game.target}`, "deck: standard", ...lines(summary(written))];
  text.push(...line("discards", seenCards(game, 0, 0).join(" ")));
  text.push(...line("forgotten", all[0].position.forgotten));
  for (const moment of all) {
    const { turn, known, position } = moment;
    // A deck that is described afresh keeps the game's house rules, so a new limit has its own line.
    if (known.max_pools !== written.max_pools) text.push(`max-pools: ${known.max_pools ?? "none"}`);
    written = { ...written, max_pools: known.max_pools };
    const strangers = without(
      seenCards(game, turn, moment.pool.at(-1) + 1),
      deckFrom(written).cards,
    );
    const resized = realSize(position.deck) !== realSize(deckFrom(written));
    if (strangers.length || resized || (turn && game.notes.some((note) => note.turn === turn))) {
      written = known;
      text.push("known: standard", ...lines(summary(known)));
    }
    const recalled = game.discards.filter((_, at) => turn && game.recalled[at] === turn);
    const { discard, take } = swapOf(game, moment);
    text.push(
      ...line("stack", !turn && whole(position.stack)),
      ...line("recall", recalled.join(" ")),
      ...line(
        `pool ${moment.number}`,
        !moment.ending && !moment.empty.length && whole(position.pool),
      ),
      ...line("swap", moment !== all.at(-1) && `give up ${discard}, take ${take}`),
    );
  }
  // The oldest format that has all these lines, so that more releases open the file.
  const has = (keys) => text.some((each) => keys.test(each));
  const plain = has(/^(discards|forgotten|missing|seen|count)/) ? 2 : 1;
  return [
    `stackpool game ${has(/^(known|recall|changed|max-pools)/) ? 3 : plain}`,
    ...text,
    "",
  ].join("\n");
}

/** It begins with the local date and time, by which `review` puts games in order. */
export function gameName({ began, target, practice }) {
  const date = new Date(began);
  const local = new Date(date - 60_000 * date.getTimezoneOffset()).toISOString();
  const stamp = local.replace("T", "-").replaceAll(":", "").slice(0, -1).replace(".", "-");
  return `${stamp}-${target}${practice ? "-practice" : ""}.txt`;
}

/** The finished games by file name, with this one if it has an `ending` and without it if not. */
export function finishedWith(game, ending, finished = saved.finished) {
  const { [gameName(game)]: _, ...others } = finished;
  return ending ? { ...others, [gameName(game)]: gameText(game) } : others;
}

export const keepFinished = (game, ending) => save({ finished: finishedWith(game, ending) });
