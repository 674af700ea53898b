// Grading a swap as far as the evidence goes, as in strategies/advisor/grading.py.
//
// The page's own intervals are too wide to grade by. But its rollouts play every swap on the same
// deals, so the difference between two swaps is known far better than the chance of either.

/** @import { Behind, Hint, RankedSwap, Swap } from "../facts.js" */

import { ERRORS, POOLS_ERROR, POOLS_TIE, SLOW_POOLS, TIE } from "../facts.js";

const FLOORS = Object.values(ERRORS); // the least loss for each grade of error
const NEGLIGIBLE = Math.min(...FLOORS);
// Standard errors either side of a difference: about 95%.
const SURE = 2;
// The standard error, as a chance, below which it is not worth more rollouts to tell one grade of
// error from the next. It is chosen by judgement.
const FINE_ENOUGH = 0.005;

/** The least and the most chance that a swap gives up, by its rollouts. @param {Behind} behind */
function lossRange({ loss, bias }) {
  const doubt = SURE * loss.error + bias;
  return [loss.size - doubt, loss.size + doubt];
}

/** Whether more rollouts could change a swap's grade. @param {Behind} behind */
export function inDoubt(behind) {
  const { loss, delay, bias } = behind;
  const [least, most] = lossRange(behind);
  if (loss.error > FINE_ENOUGH && FLOORS.some((floor) => least < floor && floor < most))
    return true;
  // A grade is looked at again after each doubling, so it must be a standard error clear to stand.
  if (least - loss.error >= NEGLIGIBLE) return false;
  // The fault may be the leader's, so a swap that seems to be ahead of it plays on too.
  const mayBeFault = Math.abs(loss.size) + (SURE + 1) * loss.error - bias > 2 * NEGLIGIBLE;
  return mayBeFault || Math.abs(delay.size - POOLS_ERROR - SLOW_POOLS) < SURE * delay.error;
}

/** The least delay that can be held against a swap. @param {RankedSwap} played @param {RankedSwap} best */
function sureDelay(played, best) {
  const delay = played.pools - best.pools;
  if (best.basis === "exact" && played.basis === "exact") return delay;
  if (!best.pools) return 1; // it passed over a win
  // Short of certainty, the slower swap may yet have the better chance.
  return best.win < 1 - NEGLIGIBLE ? 0 : delay - POOLS_ERROR;
}

/** The `verdict` on a swap, and whether it is `faulted`. @param {Hint} hint @param {Swap} swap */
export function judge({ status, swaps }, { discard, take }) {
  const [best] = swaps;
  const [played] = swaps.filter((each) => each.discard === discard && each.take === take);
  const rivals = swaps.filter((rival) => rival !== played);
  // The least and the most chance that it can have given up.
  const [least, most] =
    best.behind && played.behind
      ? lossRange(played.behind)
      : [best.low - played.high, Math.max(0, ...rivals.map((rival) => rival.high - played.low))];
  const error = Object.keys(ERRORS).find((name) => least >= ERRORS[name]);
  let verdict = most < NEGLIGIBLE ? "good" : "unclear";
  if (status === "lost") verdict = "moot";
  else if (best.win - played.win <= TIE && played.pools - best.pools <= POOLS_TIE) {
    const sure = played.basis === "bounded" || (played.basis === "exact" && most <= TIE);
    verdict = sure ? "best" : "advised";
  } else if (error) verdict = error;
  else if (sureDelay(played, best) >= SLOW_POOLS) verdict = "slow";
  const faulted = verdict === error || verdict === "slow";
  const exact = most - Math.max(0, least) <= TIE && played.basis === "exact";
  return {
    verdict,
    played,
    best,
    faulted,
    exact,
    bettered: faulted || (exact && verdict === "good"),
  };
}

/**
 * What a swap gives up, if anything: points of chance, or Pools where the chance hardly differs.
 * @param {{played: RankedSwap, best: RankedSwap}} grade
 */
export function costOf({ played, best }) {
  const [points, pools] = [100 * (best.win - played.win), played.pools - best.pools];
  if (best.basis === "exact" && played.basis === "exact") {
    if (points >= 0.005) return `${points.toFixed(2)} points`;
    if (pools >= 0.005) return `${pools.toFixed(2)} Pools`;
    return points > 100 * TIE ? "<0.01 points" : pools > 1e-9 ? "<0.01 Pools" : null;
  }
  // An estimate that is all but certain differs from a win only by its own doubt.
  const doubtful = played.high >= best.low && played.win > 0.99;
  if (pools >= 0.005 && (points < 0.02 || doubtful)) return `about ${pools.toFixed(2)} Pools`;
  return points >= 0.005 ? `about ${points.toFixed(2)} points` : null;
}
