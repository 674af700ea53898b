// What `stackpool serve` can add to the page. Nothing waits for it.

import { deckOptions } from "./engine/deck.js";
import { worded } from "./engine/reasons.js";
import { SERVED } from "./facts.js";

// Both were chosen by judgement.
const PATIENCE_MS = 30_000; // the longest wait for an answer
const REST_MS = 5_000; // the pause after the server fails to give one

let sent = null;
let restUntil = 0;

/** Ask the server the question that the page could only estimate, dropping any earlier one. */
export async function betterAnswer(job, use) {
  if (!SERVED || sent?.key === job?.key) return;
  sent?.control.abort();
  sent = null;
  // The service has no way to be told of unknown cards.
  if (!job || job.question.deck.unknown || Date.now() < restUntil) return;
  const { deck, ...question } = job.question;
  const request = { key: job.key, control: new AbortController() };
  sent = request;
  const timer = setTimeout(() => request.control.abort(), PATIENCE_MS);
  try {
    const reply = await fetch(`v1/${job.kind}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...question, ...deckOptions(deck) }),
      signal: request.control.signal,
    });
    if (!reply.ok) throw new Error(reply.statusText);
    const answer = await reply.json();
    // A hint is put in words again here, so that its cards are marked.
    use(job.kind === "odds" ? answer.odds[0] : worded(job.question, answer.swaps));
  } catch {
    if (sent !== request) return;
    [sent, restUntil] = [null, Date.now() + REST_MS];
  } finally {
    clearTimeout(timer);
  }
}

/** Have a sheet made. Gives why that failed, or null. */
export async function makeSheet(path) {
  try {
    const reply = await fetch(path);
    return reply.ok ? null : (await reply.json()).message;
  } catch {
    return "The computer that makes sheets cannot be reached.";
  }
}
