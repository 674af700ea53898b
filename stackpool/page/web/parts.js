// Pieces that several views share.

import { withChips } from "./cards.js";
import { h, icon, patch } from "./dom.js";
import { BadInput } from "./engine/words.js";
import { tell, transient } from "./store.js";
import { symbols } from "./wording.js";

export const heading = (title, detail, ...tools) =>
  h(
    "header.heading",
    null,
    h("div", null, h("h1", { tabindex: -1 }, title), h("p", null, symbols(detail))),
    h("div.tools", null, tools),
  );

/** A button with an icon. On a phone, a `terse` one keeps its label for screen readers alone. */
export const tool = (name, label, onclick, { terse, ...props } = {}) =>
  h(
    "button.tool",
    { onclick, title: label, class: terse && "terse", ...props },
    icon(name),
    h("span", null, label),
  );

export const primary = (label, onclick, props) =>
  h("button.primary", { onclick, "data-focus": true, ...props }, label);

export const panel = (title, ...content) =>
  h("section.panel", null, h("h2.eyebrow", null, title), content);

export const setting = (label, control) => h("div.setting", null, h("span", null, label), control);

/** `options` are [label, whether chosen, what a tap does]. */
export const segments = (label, options) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map(([text, on, onclick]) => h("button", { "aria-pressed": on, onclick }, text)),
  );

/** A number between two buttons, each given as [label, what a tap does or false]. */
export function stepper(number, fewer, more) {
  const step = (sign, [label, onclick]) =>
    h(
      "button",
      { "aria-label": label, "aria-disabled": !onclick, "data-repeats": true, onclick },
      sign,
    );
  return h("div.segments", null, step("−", fewer), h("b", null, number), step("+", more));
}

export const waiting = (label, { progress }) =>
  h(
    "p.waiting",
    null,
    h("span.spinner"),
    `${label}…`,
    progress > 0 && ` ${Math.floor(100 * progress)}%`,
  );

/** The result of `work`, or null once its refusal is shown as a "notice" or a "fault". */
export function attempt(work, shownAs = "fault") {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    tell({ [shownAs]: error.message });
    return null;
  }
}

/** A one-line form. Its text is cleared if `submit` returns true. */
export function typedField(label, placeholder, submit, { action = "Enter", focus } = {}) {
  async function onsubmit(event) {
    event.preventDefault();
    const input = event.target.elements.typed;
    const text = input.value;
    if (text.trim() && (await submit(text)) && input.value === text) input.value = "";
    else requestAnimationFrame(() => input.form.scrollIntoView({ block: "nearest" }));
  }
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h(
    "form.typed",
    { onsubmit },
    h(
      "label",
      null,
      label,
      h("input", { name: "typed", placeholder, maxlength: 600, "data-focus": focus, ...plain }),
    ),
    h("button.tool", null, action),
    h("p.fault", { role: "alert" }, transient.fault),
  );
}

/** Ask a question. `choices` maps each answer to its button's label; cancelling gives "". */
export function question(title, body, choices, cancel = "Cancel") {
  const dialog = document.querySelector("dialog");
  dialog.close();
  dialog.onclose?.(); // an earlier question is cancelled, and does not get this one's answer
  const button = (name, answer, label) =>
    h(name, { onclick: () => dialog.close(answer), type: "button" }, label);
  const numbers = Object.keys(choices).every((answer) => /^\d$/.test(answer));
  const answers = Object.entries(choices).map(([answer, label], place) =>
    button(place || numbers ? "button.tool" : "button.primary", answer, label),
  );
  patch(dialog, [
    h("h2", { id: "dialog-title" }, withChips(title)),
    typeof body === "string" ? h("p", null, withChips(body)) : h("div.choices", null, body),
    h("div.choices", { class: numbers && "across" }, answers),
    h("div.choices", null, button("button.tool", "", cancel)),
  ]);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    // A click answers at once; the `close` event, a frame later, is for Escape.
    dialog.onclick = dialog.onclose = () => dialog.open || resolve(dialog.returnValue);
  });
}
