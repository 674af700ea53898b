// Draws the open view. A view gives its heading, stage, actions and aside, and what to say aloud.

import { withChips } from "./cards.js";
import { h, icon, patch } from "./dom.js";
import { deckView } from "./editor.js";
import { oddsView } from "./ladder.js";
import { openLink } from "./link.js";
import { tool } from "./parts.js";
import { playView } from "./play.js";
import { practiseView } from "./practise.js";
import { settle, trouble } from "./server.js";
import { orderedSheet, sheetView } from "./sheet.js";
import { notify, passing, save, saved } from "./store.js";
import { aloud, capital } from "./wording.js";

const VIEWS = {
  play: playView,
  practise: practiseView,
  deck: deckView,
  odds: oddsView,
  sheet: sheetView,
};

const app = document.getElementById("app");
const spoken = document.getElementById("spoken");

const navigation = () =>
  h(
    "nav",
    { "aria-label": "Views" },
    h("span.brand", null, h("img", { src: "page/icon.svg", alt: "" }), "Stackpool"),
    Object.keys(VIEWS).map((view) =>
      h(
        "button",
        { "aria-current": view === saved.view ? "page" : null, onclick: () => save({ view }) },
        icon(view),
        capital(view),
      ),
    ),
  );

const alerts = () =>
  h(
    "div.alerts",
    { role: "alert" },
    trouble && h("p.alert.trouble", null, trouble),
    passing.notice &&
      h(
        "div.alert.notice",
        null,
        h("p", null, withChips(passing.notice)),
        tool("close", "Dismiss", () => notify(null), { terse: true }),
      ),
  );

let drawn = null;

function draw() {
  orderedSheet();
  const view = VIEWS[saved.view]();
  const key = `${saved.view} ${view.key ?? ""}`;
  const focused = document.activeElement;
  patch(app, [
    navigation(),
    alerts(),
    h(
      "main",
      { key, class: [view.aside && "wide", view.actions && "acting"] },
      view.heading,
      h("div.stage", null, view.stage, view.actions && h("div.actions", null, view.actions)),
      view.aside && h("div.aside", null, view.aside),
    ),
  ]);
  settle();
  // When the control in use has gone, the keyboard goes on to the likeliest next one.
  if (!focused.isConnected) {
    (app.querySelector("[data-focus]") ?? app.querySelector("h1")).focus({ preventScroll: true });
  }
  const scene = `${key} ${Boolean(view.actions)}`;
  if (scene !== drawn) scrollTo(0, 0);
  drawn = scene;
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
draw();
openLink();
