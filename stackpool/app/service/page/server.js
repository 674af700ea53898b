// Views `ask` for what they need each time they are drawn, most urgent first. The first few
// unanswered questions are sent, and any that nobody still asks is dropped, which stops its work.

import { redraw } from "./dom.js";

const AT_ONCE = 3;
const KEPT = 400;
const RETRY_MS = 2000;
const TICK_MS = 400;
const SILENCE_MS = 5000;

const UNREACHABLE = "The server cannot be reached. Your game is kept, and you can play on.";
const BUSY = "The server is busy. Trying again…";

const answers = new Map();
const sent = new Map();
let wanted = new Map();
let retryAt = 0;
let heardAt = 0;
let timer;

/** Why there are no answers just now, if so. */
export let trouble = null;

/** Gives {value}, or {error} for a refusal, or {trouble} when trying again may help. */
export async function send(path, body, signal) {
  const json = { method: "POST", headers: { "Content-Type": "application/json" } };
  try {
    const reply = await fetch(path, {
      signal,
      ...(body && { ...json, body: JSON.stringify(body) }),
    });
    if (reply.status === 429) return { trouble: BUSY };
    if (reply.status === 500) return { error: "The server failed on this request." };
    if (reply.status > 500) return { trouble: UNREACHABLE };
    if (!reply.ok) return { error: (await reply.json()).message };
    return { value: await (body ? reply.json() : reply.text()) };
  } catch {
    return { trouble: UNREACHABLE };
  }
}

const keyOf = (path, body) => path + JSON.stringify(body ?? "");

/** The answer if it has come, without asking. */
export const known = (path, body) => answers.get(keyOf(path, body))?.value;

/** Gives {value}, {error}, or {waited} in milliseconds. */
export function ask(path, body) {
  const key = keyOf(path, body);
  if (answers.has(key)) return answers.get(key);
  wanted.set(key, { path, body });
  return { waited: sent.has(key) ? Date.now() - sent.get(key).at : 0 };
}

function report(problem) {
  trouble = problem ?? null;
  if (problem) retryAt = Date.now() + RETRY_MS;
  redraw();
}

async function start(key, { path, body }) {
  const control = new AbortController();
  if (!sent.size) heardAt = Date.now();
  sent.set(key, { control, at: Date.now() });
  const answer = await send(path, body, control.signal);
  if (control.signal.aborted) return;
  sent.delete(key);
  if (!answer.trouble) answers.set(key, answer);
  if (answers.size > KEPT) answers.delete(answers.keys().next().value);
  report(answer.trouble);
}

function dropAllBut(keys) {
  for (const [key, { control }] of sent) {
    if (keys.includes(key)) continue;
    control.abort();
    sent.delete(key);
  }
}

/** Wi-Fi that has gone looks just like a hard position, until the health check is silent too. */
async function checkHealth() {
  heardAt = Date.now();
  const answer = await send("health", null, AbortSignal.timeout(SILENCE_MS));
  if (answer.trouble) dropAllBut([]);
  report(answer.trouble);
}

/** Call after drawing, to act on what was asked. */
export function settle() {
  const urgent = [...wanted.keys()].slice(0, AT_ONCE);
  // One more may go on, so that a small question in passing does not undo a long search.
  dropAllBut([...wanted.keys()].slice(0, AT_ONCE + 1));
  if (Date.now() >= retryAt) {
    for (const key of urgent) if (!sent.has(key)) start(key, wanted.get(key));
    if (Date.now() - heardAt > (trouble ? RETRY_MS : SILENCE_MS) && (sent.size || trouble)) {
      checkHealth();
    }
  }
  clearTimeout(timer);
  if (wanted.size || trouble) timer = setTimeout(redraw, TICK_MS);
  wanted = new Map();
}
