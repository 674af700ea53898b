// The engine's thread. Each message lists the questions that the page wants answered, most urgent
// first. Those with no answer yet go before any that is being improved.

import { hint, odds, prepare } from "./advisor.js";
import { loadNetworks } from "./network.js";

/** @typedef {{key: string, work: Generator<any, any>, answered: boolean, reportedAt: number}} Job */

/** @type {Record<string, (question: any) => Job["work"]>} */
const WORK = { hint, odds, prepare };
const REPORT_MS = 250; // between reports of progress, chosen by judgement

/** @type {Job[]} */
let jobs = [];
let due = true; // whether a step is on its way, as the first is once the networks have loaded
const turns = new MessageChannel(); // which lets messages in between steps, with no timer's delay

/** @param {Job} job */
function advance(job) {
  const { done, value: step } = job.work.next();
  if (done) return { value: step, done };
  job.answered ||= "value" in step;
  return "value" in step || performance.now() - job.reportedAt > REPORT_MS ? step : null;
}

function step() {
  const job = jobs.find(({ answered }) => !answered) ?? jobs[0];
  due = Boolean(job);
  if (!job) return;
  let news;
  try {
    news = advance(job);
  } catch (error) {
    reportError(error);
    news = { error: "The page could not work this out.", done: true };
  }
  if (news) {
    job.reportedAt = performance.now();
    postMessage({ key: job.key, ...news });
  }
  if (news?.done) jobs = jobs.filter((other) => other !== job);
  turns.port2.postMessage(null);
}

turns.port1.onmessage = step;

self.onmessage = (/** @type {MessageEvent<any[]>} */ { data }) => {
  jobs = data.map(({ key, kind, question }) => {
    const begun = jobs.find((job) => job.key === key);
    const work = () => WORK[kind](question);
    return begun ?? { key, work: work(), answered: false, reportedAt: performance.now() };
  });
  if (!due) step();
};

fetch(new URL("../networks.bin", import.meta.url))
  .then((reply) => reply.arrayBuffer())
  .then(loadNetworks)
  .catch(() => {}) // Only the straight flush needs them, and its own answer will report the fault.
  .then(step);
