// Pieces that several views share.

import { withChips } from "./cards.js";
import { h, icon, patch } from "./dom.js";
import { trouble } from "./server.js";

export const heading = (title, detail, ...tools) =>
  h(
    "header.heading",
    null,
    h("div", null, h("h1", { tabindex: -1 }, title), h("p", null, detail)),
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

// Not `disabled`, which would drop the keyboard's place at the last step back.
export const undoButton = (table) =>
  tool("undo", "Undo", () => table.undo(), { "aria-disabled": !table.canUndo });

export const primary = (label, onclick, props) =>
  h("button.primary", { onclick, "data-focus": true, ...props }, label);

export function waiting(label, { waited }) {
  if (trouble) return h("p.waiting", null, "Waiting for the server…");
  const seconds = waited >= 2000 && ` ${Math.floor(waited / 1000)} s`;
  return h("p.waiting", null, h("span.spinner"), `${label}…`, seconds);
}

/** A one-line form. Its text is cleared if `submit` returns true. */
export function typedField(label, placeholder, submit, { actions = ["Enter"], focus } = {}) {
  async function onsubmit(event) {
    event.preventDefault();
    const input = event.target.elements.typed;
    const text = input.value;
    if (text.trim() && (await submit(text, event.submitter?.textContent)) && input.value === text) {
      input.value = "";
    }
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
    actions.map((action) => h("button.tool", null, action)),
  );
}

/** Ask a question. `choices` maps each answer to its button's label; cancelling gives "". */
export function question(title, body, choices, cancel = "Cancel") {
  const dialog = document.getElementById("dialog");
  const button = (name, answer, label) =>
    h(name, { onclick: () => dialog.close(answer), type: "button" }, label);
  patch(dialog, [
    h("h2", { id: "dialog-title" }, withChips(title)),
    typeof body === "string" ? h("p", null, withChips(body)) : body,
    h(
      "div.choices",
      null,
      Object.entries(choices).map(([answer, label]) => button("button.primary", answer, label)),
      button("button.tool", "", cancel),
    ),
  ]);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    // A click answers at once; the `close` event, a frame later, is for Escape.
    dialog.onclick = dialog.onclose = () => dialog.open || resolve(dialog.returnValue);
  });
}
