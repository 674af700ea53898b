// Draws the open view. A view gives its `heading`, `stage` and `aside`, its `actions`, the `table`
// that Undo acts on, a `prompt` for the line above those, and what is `spoken`.

import { sendQuestions } from "./answers.js";
import { h, icon, patch } from "./dom.js";
import { deckView } from "./editor.js";
import { capital } from "./engine/words.js";
import { keepOffline } from "./flight.js";
import { oddsView } from "./ladder.js";
import { openLink } from "./link.js";
import { tool } from "./parts.js";
import { go } from "./places.js";
import { playView } from "./play.js";
import { practiseView } from "./practise.js";
import { sheetView } from "./sheet.js";
import { saved, transient } from "./store.js";
import { ignoreStrayTaps } from "./taps.js";
import { aloud, symbols } from "./wording.js";

const VIEWS = {
  play: playView,
  practise: practiseView,
  deck: deckView,
  odds: oddsView,
  sheet: sheetView,
};

const app = document.getElementById("app");
const spoken = document.getElementById("spoken");
const logo = new URL("icon.svg", import.meta.url).href;

const navigation = () =>
  h(
    "nav",
    { "aria-label": "Views" },
    h("span.brand", null, h("img", { src: logo, alt: "" }), "Stackpool"),
    Object.keys(VIEWS).map((view) =>
      h(
        "button",
        { "aria-current": view === saved.view ? "page" : null, onclick: () => go(view) },
        icon(view),
        capital(view),
      ),
    ),
  );

// Not `disabled`, which would drop the keyboard's place at the last step.
const steps = (table) => [
  tool("undo", "Undo", table.undo, { "aria-disabled": !table.canUndo, "data-repeats": true }),
  tool("redo", "Redo", table.redo, {
    "aria-disabled": !table.canRedo,
    "data-repeats": true,
    terse: true,
  }),
];

/** It lies over the page and outlasts every screen, so nothing in it moves or is moved. */
const dock = ({ table, actions, prompt, key }) =>
  h(
    "div.dock",
    null,
    h(
      "div.status",
      null,
      h("p.notice", { role: "alert" }, symbols(transient.notice ?? "")),
      !transient.notice && prompt && h("p.prompt", null, prompt),
      !transient.notice &&
        !prompt &&
        transient.update &&
        h("button", { onclick: () => location.reload() }, "A new version is ready. Reload"),
      key === "targets" &&
        !transient.notice &&
        !transient.update &&
        h("p.flight", null, transient.flight),
    ),
    h(
      "div.actions",
      null,
      h("div.steps", null, table && steps(table)),
      h("div.doing", { key }, actions),
    ),
  );

let drawn = null;

function draw() {
  const view = (VIEWS[saved.view] ?? playView)();
  const key = `${saved.view} ${view.key ?? ""}`;
  const focused = document.activeElement;
  patch(app, [
    navigation(),
    h(
      "main",
      { key, class: [view.aside && "wide", view.key] },
      view.heading,
      h("div.stage", null, view.stage),
      view.aside && h("div.aside", null, view.aside),
    ),
    dock(view),
  ]);
  sendQuestions();
  // When the control in use has gone, the keyboard goes on to the likeliest next one.
  if (!focused.isConnected) {
    const next = app.querySelector("[data-focus]") ?? app.querySelector("h1");
    next.focus({ preventScroll: true });
  }
  if (key !== drawn) scrollTo(0, 0);
  drawn = key;
  const words = aloud(view.spoken || "");
  if (spoken.textContent !== words) spoken.textContent = words;
}

let due = false;
addEventListener("redraw", () => {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
});
addEventListener("hashchange", openLink);
ignoreStrayTaps();
draw();
openLink();
keepOffline();
