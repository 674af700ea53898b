// The game so far: its chance as a chart, and each swap with its grade.

import { swapChips } from "./advice.js";
import { ask } from "./answers.js";
import { oddsOf } from "./chooser.js";
import { h } from "./dom.js";
import { poolsIn } from "./engine/deck.js";
import { costOf, judge } from "./engine/grades.js";
import { deckFrom } from "./engine/knowledge.js";
import { knownIn, moments, poolsBefore, present, swapOf } from "./game.js";
import { basisText, chanceText, figureText, verdictOf } from "./wording.js";

// The chart and the edges of its plot, in the units of its viewBox.
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 92, 38, 310, 8, 72];
const FLOORS = [0.99, 0.9, 0.8, 0.5, 0]; // the chances at which its axis may begin

/** Each swap made, with its `grade` once that is known. The latest is asked for first. */
export function gradedTurns(game) {
  const graded = (turn) => {
    const answer = ask("hint", turn.position);
    const grade = answer.value && judge(answer.value, swapOf(game, turn));
    return { ...turn, grade, verdict: grade && verdictOf(grade, answer) };
  };
  return moments(game).slice(0, -1).reverse().map(graded).reverse();
}

/** Each point has the chance when its Pool was `dealt`, and `after` the swap. */
function chart(points, pools) {
  const floor = FLOORS.find((level) => points.every(({ after }) => after.win >= level));
  const x = (number) => LEFT + 6 + ((RIGHT - LEFT - 6) * number) / Math.max(pools, 1);
  const y = ({ win }) => BOTTOM - ((BOTTOM - TOP) * (win - floor)) / (1 - floor);
  const line = points
    .map((p) => `${x(p.number)},${y(p.dealt)} ${x(p.number)},${y(p.after)}`)
    .join(" ");
  const level = (win) => [
    h("path.rule", { d: `M${LEFT} ${y({ win })}H${RIGHT}` }),
    h("text", { x: LEFT - 5, y: y({ win }) + 3.5, "text-anchor": "end" }, `${100 * win}%`),
  ];
  const ticks = [...Array(pools + 1).keys()].filter((n) => n % Math.ceil(pools / 10 || 1) === 0);
  const told = points.map(
    (p) => `${p.number ? `Pool ${p.number}` : "Start"}: ${chanceText(p.after)}`,
  );
  const [first, last] = [points[0], points.at(-1)];
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": told.join(". ") },
    [1, floor].map(level),
    ticks.map((n) => h("text", { x: x(n), y: HEIGHT - 3, "text-anchor": "middle" }, n || "Start")),
    h("polygon.area", {
      points: `${x(first.number)},${BOTTOM} ${line} ${x(last.number)},${BOTTOM}`,
    }),
    h("polyline.path", { points: line }),
    points.map((p) => [
      h("path.drop", { d: `M${x(p.number)} ${y(p.dealt)}V${y(p.after)}` }),
      h("circle", { cx: x(p.number), cy: y(p.after), r: p === last ? 4 : 2.5 }),
    ]),
  );
}

function turnLine(game, { number, give, take, grade, verdict }) {
  const cost = grade && grade.verdict !== "moot" && costOf(grade);
  return h(
    "li.line",
    null,
    h("span.number", null, h("span.unseen", null, "Pool "), number),
    swapChips(swapOf(game, { give, take })),
    h(
      "span.verdict",
      { class: verdict?.tone },
      verdict?.label,
      cost && h("small", null, ` ${cost}`),
    ),
    h(
      "span.figure",
      { title: grade && basisText(grade.played) },
      grade ? figureText(grade.played) : "…",
    ),
  );
}

/** `latest` is the point for the Pool on the table, if its chance may be shown. */
export function story(game, latest) {
  const [turns, now] = [gradedTurns(game), present(game)];
  const start = !poolsBefore(game) && oddsOf(deckFrom(knownIn(game, 0, 0)), game.target).value;
  const points = [
    start && { number: 0, dealt: start, after: start },
    ...turns.map(
      ({ number, grade }) => grade && { number, dealt: grade.best, after: grade.played },
    ),
    latest && { ...latest, number: now.number },
  ].filter(Boolean);
  if (!points.length && !turns.length) return null;
  return h(
    "section.panel.story",
    null,
    h("h2.eyebrow", null, "Chance, Pool by Pool"),
    h(
      "div",
      null,
      points.length > 0 &&
        chart(points, Math.max(poolsIn(now.position.deck), points.at(-1).number)),
    ),
    turns.length > 0 &&
      h(
        "ol.lines",
        null,
        turns.map((turn) => turnLine(game, turn)),
      ),
  );
}
