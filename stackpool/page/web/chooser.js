// Starting a game: the eight targets, and a Task with a rank.

import { ask } from "./answers.js";
import { face, suitClass } from "./cards.js";
import { h } from "./dom.js";
import { readTask } from "./engine/reading.js";
import { targetOf } from "./engine/rules.js";
import { BadInput, counted, percent } from "./engine/words.js";
import { TARGETS } from "./facts.js";
import { waiting } from "./parts.js";
import { save, saved } from "./store.js";
import { basisText, chanceText, figureText, oddsText } from "./wording.js";

// Cards that play no part in a hand are shown face down.
const EXAMPLES = {
  "two-pair": "Js Jh 4c 4d -",
  "three-of-a-kind": "Qs Qh Qc - -",
  straight: "5c 6h 7s 8d 9c",
  flush: "2h 6h 9h Jh Kh",
  "full-house": "8s 8h 8c Kd Ks",
  "four-of-a-kind": "9s 9h 9c 9d -",
  "straight-flush": "4c 5c 6c 7c 8c",
  "royal-flush": "Ts Js Qs Ks As",
};

const example = (target) =>
  h(
    "span.example",
    { "aria-hidden": true },
    EXAMPLES[target]
      .split(" ")
      .map((card) =>
        card === "-" ? h("span.back") : h("span", { class: suitClass(card) }, face(card)),
      ),
  );

export const oddsOf = (deck, target) => ask("odds", { target, deck });

/** An answer for each target. Those in real doubt are solved first, the quickest of them leading. */
export function allOdds(deck) {
  for (const target of ["four-of-a-kind", "royal-flush", "straight-flush"]) oddsOf(deck, target);
  return TARGETS.map(({ name }) => oddsOf(deck, name));
}

export function targetTiles(deck, start) {
  const answers = allOdds(deck);
  return h(
    "div.tiles",
    { role: "group", "aria-label": "Targets" },
    TARGETS.map(({ name, label, difficulty }, at) => {
      const odds = answers[at].value;
      return h(
        "button.target",
        { onclick: () => start(name) },
        h("span.name", null, h("span.difficulty", null, difficulty), " ", label, " "),
        example(name),
        h("span.figure", null, odds ? oddsText(odds, figureText) : "…"),
      );
    }),
  );
}

function typedTask() {
  const { text, rank, crystals } = saved.task;
  try {
    return text.trim() && rank.trim() ? readTask(text, rank, crystals) : null;
  } catch (error) {
    if (error instanceof BadInput) return { error: error.message };
    throw error;
  }
}

function taskText({ net, target, crystals }, odds) {
  if (!target) return [`Net difficulty ${net}: it succeeds at once and costs nothing.`];
  const price = `${counted(net, "crystal")} a try`;
  const lead = `Net difficulty ${net}: ${targetOf(target).phrase}, at ${price}.`;
  if (!odds?.high) return [lead, odds && `That is impossible: ${odds.reason}.`];
  const tries = crystals === null ? null : Math.floor(crystals / net);
  const budget = tries
    ? ` Yours pay for ${counted(tries, "try", "tries")}: ` +
      `${percent(1 - (1 - odds.win) ** tries, odds.low === 1)} in all.`
    : tries === 0 && " Yours will not pay for a try.";
  const spend = `Expect to spend ${(net / odds.win).toFixed(2)} crystals.`;
  return [lead, `Chance ${chanceText(odds)} (${basisText(odds)}). ${spend}${budget || ""}`];
}

/** Gives the form, and what to say of it. */
export function taskForm(deck, start) {
  const task = typedTask();
  const target = task?.target;
  const answer = target && oddsOf(deck, target);
  const [lead, rest] = task && !task.error ? taskText(task, answer?.value) : [];
  const field = (name, label, props) =>
    h(
      "label",
      null,
      label,
      h("input", {
        value: saved.task[name],
        autocomplete: "off",
        oninput: (event) => save({ task: { ...saved.task, [name]: event.target.value } }),
        ...props,
      }),
    );
  function onsubmit(event) {
    event.preventDefault();
    if (target) start(target);
  }
  const form = h(
    "form.task.panel",
    { onsubmit, "aria-label": "Task" },
    field("text", "Task", { placeholder: "MECHANIC 10", maxlength: 60, spellcheck: "false" }),
    field("rank", "Rank", { placeholder: "4", inputmode: "numeric" }),
    field("crystals", "Crystals", { placeholder: "any", inputmode: "numeric" }),
    task &&
      h(
        "div.result",
        null,
        task.error && h("p.fault", null, task.error),
        lead && h("p", null, h("strong", null, lead)),
        rest && h("p.quiet", null, rest),
        answer && !answer.value && waiting("Working it out", answer),
        target && h("button.primary", null, `Play for ${targetOf(target).phrase}`),
      ),
  );
  return { form, spoken: task?.error ?? [lead, rest].join(" ") };
}
