// Starting a game: the eight targets, and a Task with a rank.

import { suitClass, face } from "./cards.js";
import { deckOptions } from "./deck.js";
import { h } from "./dom.js";
import { TARGETS } from "./facts.js";
import { waiting } from "./parts.js";
import { ask } from "./server.js";
import { save, saved } from "./store.js";
import { basisText, chanceText, counted, percent, targetOf } from "./wording.js";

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

export function oddsOf(deck, target) {
  const answer = ask("v1/odds", { target, ...deckOptions(deck) });
  return { ...answer, value: answer.value?.odds[0] };
}

export const targetTiles = (deck, start) =>
  h(
    "div.targets",
    { role: "group", "aria-label": "Targets" },
    TARGETS.map(({ name, label, difficulty }) => {
      const odds = oddsOf(deck, name).value;
      return h(
        "button.target",
        { onclick: () => start(name) },
        h("span.name", null, h("span.difficulty", null, difficulty), " ", label, " "),
        example(name),
        h("span.figure", null, odds ? chanceText(odds) : "…"),
      );
    }),
  );

function taskAnswer(deck) {
  const { text, rank, crystals } = saved.task;
  if (!text.trim() || !rank.trim()) return null;
  const [ranks, budget] = [rank, crystals].map((typed) => typed.normalize("NFKC").trim());
  if (!/^\d{1,9}$/.test(ranks) || !/^\d{0,9}$/.test(budget)) {
    return { error: "Rank and crystals are whole numbers." };
  }
  const numbers = { rank: Number(ranks), crystals: budget ? Number(budget) : null };
  return ask("v1/task", { task: text, ...numbers, ...deckOptions(deck) });
}

function taskText(task) {
  const net = `Net difficulty ${task.net_difficulty}:`;
  if (!task.target) return [`${net} it succeeds at once and costs nothing.`];
  const lead = `${net} ${targetOf(task.target).phrase}, at ${counted(task.cost, "crystal")} a try.`;
  if (task.expected_crystals === null) return [lead, `That is impossible: ${task.reason}.`];
  const budget = task.attempts
    ? ` Yours pay for ${counted(task.attempts, "try", "tries")}: ` +
      `${percent(task.win_within_budget, task.low === 1)} in all.`
    : task.attempts === 0 && " Yours will not pay for a try.";
  const spend = `Expect to spend ${task.expected_crystals.toFixed(2)} crystals.`;
  return [lead, `Chance ${chanceText(task)} (${basisText(task)}). ${spend}${budget || ""}`];
}

/** Gives the form, and what to say of it. */
export function taskForm(deck, start) {
  const answer = taskAnswer(deck);
  const target = answer?.value?.target;
  const [lead, rest] = answer?.value ? taskText(answer.value) : [];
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
    answer &&
      h(
        "div.result",
        null,
        answer.error && h("p.fault", null, answer.error),
        "waited" in answer && waiting("Working it out", answer),
        lead && h("p", null, h("strong", null, lead)),
        rest && h("p.quiet", null, rest),
        target && h("button.primary", null, `Play for ${targetOf(target).phrase}`),
      ),
  );
  return { form, spoken: answer?.error ?? [lead, rest].join(" ") };
}
