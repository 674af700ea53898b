// Grading a swap as far as the evidence goes, as in strategies/advisor/grading.py.

/** @import { Hint, RankedSwap, Swap } from "../facts.js" */

import { ERRORS, POOLS_ERROR, POOLS_TIE, SLOW_POOLS, TIE } from "../facts.js";

const NEGLIGIBLE = Math.min(...Object.values(ERRORS));

/** The least delay that can be held against a swap. @param {RankedSwap} played @param {RankedSwap} best */
function sureDelay(played, best) {
  const delay = played.pools - best.pools;
  if (best.basis === "exact" && played.basis === "exact") return delay;
  if (!best.pools) return 1; // it passed over a win
  // Short of certainty, the slower swap may yet have the better chance.
  return best.low < 1 - NEGLIGIBLE ? 0 : delay - (played.doubt ?? POOLS_ERROR);
}

/** @param {Hint} hint @param {Swap} swap */
export function judge({ status, swaps }, { discard, take }) {
  const [best] = swaps;
  const [played] = swaps.filter((each) => each.discard === discard && each.take === take);
  const least = Math.max(0, best.low - played.high);
  const most = Math.max(
    0,
    ...swaps.map((rival) => (rival === played ? 0 : rival.high - played.low)),
  );
  const error = Object.keys(ERRORS).find((name) => least >= ERRORS[name]);
  let verdict = most < NEGLIGIBLE ? "good" : "unclear";
  if (status === "lost") verdict = "moot";
  else if (best.win - played.win <= TIE && played.pools - best.pools <= POOLS_TIE) {
    const sure = played.basis === "bounded" || (played.basis === "exact" && most <= TIE);
    verdict = sure ? "best" : "advised";
  } else if (error) verdict = error;
  else if (sureDelay(played, best) >= SLOW_POOLS) verdict = "slow";
  const faulted = verdict === error || verdict === "slow";
  const exact = most - least <= TIE && played.basis === "exact";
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
