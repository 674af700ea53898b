// Estimates for what no search covers. A quick measure of each Stack's appeal ranks the swaps.
// Rollouts, all on the same deals, then check that ranking and give the chances. docs/page.md gives
// the method and how well it does.

/** @import { Behind, Chance, Difference } from "../facts.js" */
/** @import { Outcomes } from "./playouts.js" */
/** @import { State } from "./position.js" */

import { NETWORKS, POOL_SIZE, TARGETS, TIE } from "../facts.js";
import { exactly, isKnown } from "./exact.js";
import { inDoubt } from "./grades.js";
import { countsOf } from "./groups.js";
import { FEWEST_POOLS_LEFT, fitted } from "./network.js";
import { Player } from "./player.js";
import { expected, Playouts } from "./playouts.js";
import { sum } from "./position.js";
import { JOKER, STRAIGHT, STRAIGHT_FLUSH } from "./rules.js";
import { poolsToStraight } from "./straights.js";

// The weights of a player to whom distant plans count for much, chosen by judgement. See player.js.
const PATIENT = { base: 0.8, pull: 0.3 };
const Z = 1.96; // standard errors either side of a 95% interval
// Standard errors by which rollouts must favour a swap to overrule the ranking. It is high by
// judgement, since up to 24 swaps get the chance.
const CONVINCING = 3;
// How far the rollouts' player may misjudge a difference early in a straight flush, where it is
// weakest, as a share of one game's standard deviation. On 475 such swaps, from seeds that the
// benchmark does not use, 0.02 left none of `hint`'s mistakes unmarked and 0.04 began to.
const EARLY_BIAS = 0.025;

/** @param {number[]} numbers */
const mean = (numbers) => sum(numbers) / numbers.length;

/** Whether this is a straight flush early enough for the fitted networks. @param {State} state */
const hasNetwork = ({ goal, poolsLeft }) =>
  goal.target === STRAIGHT_FLUSH && poolsLeft >= FEWEST_POOLS_LEFT;

/**
 * The networks' own chances, for a position that the standard deck can lead to. Otherwise null.
 * @param {State} state @param {number[][]} stacks @returns {Chance[] | null}
 */
export function fittedChances(state, stacks) {
  const { goal, stack, pool, unseen, poolsLeft } = state;
  const usual = poolsLeft <= NETWORKS.firstPoolsLeft && sum(unseen) === POOL_SIZE * poolsLeft + 2;
  if (!hasNetwork(state) || !usual || !goal.aceLow || !isKnown(state)) return null;
  const counts = countsOf([...stack, ...pool]).map((count, card) => count + unseen[card]);
  if (counts[JOKER] || Math.max(...counts) > 1) return null;
  return stacks.map((after) => {
    const [fail, pools] = fitted(after, unseen, poolsLeft, goal.aceLow);
    if (fail === 1) return exactly(fail, pools);
    const half = NETWORKS.spread * Math.sqrt(fail * (1 - fail)) + NETWORKS.floor;
    const [low, high] = [Math.max(0, 1 - fail - half), Math.min(1, 1 - fail + half)];
    return { win: 1 - fail, low, high, basis: "estimated", pools };
  });
}

/** How good each Stack looks, the higher the better. @param {State} state @param {number[][]} stacks */
export function appeal(state, stacks) {
  const { goal, stack, pool, unseen, poolsLeft } = state;
  const likely = expected(unseen, state.candidates, state.missing);
  if (goal.target === STRAIGHT) {
    return poolsToStraight(goal, stacks, likely, poolsLeft).map((pools) => -pools);
  }
  /** @param {number[]} left @param {{base: number, pull: number}} [player] */
  const weights = (left, player) => {
    const scores = new Player(goal, player).score(stack, pool, left, poolsLeft, true);
    return stacks.map((after) => {
      const give = stack.findIndex((card, place) => card !== after[place]);
      const same = pool.findIndex((card) => stack.includes(card));
      return give < 0
        ? scores[POOL_SIZE * stack.indexOf(pool[same]) + same]
        : scores[POOL_SIZE * give + pool.indexOf(after[give])];
    });
  };
  if (!hasNetwork(state) || (goal.wild && (unseen[JOKER] || [...stack, ...pool].includes(JOKER)))) {
    return weights(likely);
  }
  // The networks know one sure copy of each card. A patient player, to whom distant plans count
  // for much, says how far this deck differs.
  const own = weights(likely, PATIENT);
  const plain = weights(
    unseen.map((count) => Math.min(1, count)),
    PATIENT,
  );
  return stacks.map((after, at) => {
    const [fail] = fitted(after, unseen, poolsLeft, goal.aceLow);
    return plain[at] > 0 ? (-Math.log(fail) * own[at]) / plain[at] : 0;
  });
}

/**
 * The mean of `rival` less `leader` over the deals that both played, and its standard error.
 * @param {number[]} rival @param {number[]} leader @returns {Difference}
 */
function difference(rival, leader) {
  const lags = rival.slice(0, leader.length).map((value, game) => value - leader[game]);
  const size = mean(lags);
  // One extra game's worth of spread keeps a few lucky games from deciding.
  const spread = sum(lags.map((each) => (each - size) ** 2)) + 1;
  return { size, error: Math.sqrt(spread) / lags.length };
}

/** Whether `rival` clearly wins more, or sooner if neither ever fails. @param {Outcomes} rival @param {Outcomes} leader */
function beats(rival, leader) {
  const [loss, delay] = [
    difference(rival.lost, leader.lost),
    difference(rival.pools, leader.pools),
  ];
  const { size, error } = rival.lost.includes(1) || leader.lost.includes(1) ? loss : delay;
  return size < -CONVINCING * error;
}

/** An end of Wilson's interval, which stays right near 0 and 1. @param {number} share @param {number} games @param {number} side */
function wilson(share, games, side) {
  const z2 = Z ** 2 / games;
  return (share + z2 / 2 + side * Math.sqrt(z2 * (share - share ** 2 + z2 / 4))) / (1 + z2);
}

/**
 * The best play does no worse than the player. It may do better: by every spoilt game, and by the
 * target's allowance, which is a share of one game's standard deviation.
 * @param {State} state @param {Outcomes} outcomes @param {number} win @param {number} pools
 * @returns {Chance}
 */
function chanceOf({ goal }, { lost, spoilt }, win, pools) {
  const [games, own] = [lost.length, 1 - mean(lost)];
  const most = Math.min(1, wilson(Math.min(1, own + spoilt / games), games, 1));
  const high = most + TARGETS[goal.target - 1].allowance * Math.sqrt(most * (1 - most));
  const low = Math.max(0, wilson(own, games, -1));
  return {
    win,
    low: Math.min(low, win),
    high: Math.min(1, Math.max(high, win)),
    basis: "estimated",
    pools,
  };
}

/** Neither 0 nor 1 is proved, so an estimate stays half a game short of both. @param {number} fail @param {number} games */
const winOf = (fail, games) => 1 - Math.min(Math.max(fail, 0.5 / games), 1 - 0.5 / games);

/** Isotonic regression: the nearest sequence that never falls. @param {number[]} values @param {number[]} weights */
function rising(values, weights) {
  /** @type {{total: number, weight: number, size: number}[]} */
  const blocks = [];
  for (const [at, value] of values.entries()) {
    let block = { total: value * weights[at], weight: weights[at], size: 1 };
    for (let last = blocks.at(-1); last; last = blocks.at(-1)) {
      if (last.total / last.weight <= block.total / block.weight) break;
      blocks.pop();
      const size = last.size + block.size;
      block = { total: last.total + block.total, weight: last.weight + block.weight, size };
    }
    blocks.push(block);
  }
  return blocks.flatMap(({ total, weight, size }) => Array(size).fill(total / weight));
}

/** Swaps to estimate, a little at first and then more closely. */
export class Race {
  /** @param {State} state @param {number[][]} stacks None has won, or is without hope. */
  constructor(state, stacks) {
    this.state = state;
    this.games = new Playouts(state, stacks);
    this.order = [...stacks.keys()];
    this.rankBy(appeal(state, stacks));
  }

  /** Games are too noisy to order close swaps, so this stands unless they are convincing. @param {number[]} scores */
  rankBy(scores) {
    this.order.sort((a, b) => (Math.abs(scores[b] - scores[a]) < TIE ? 0 : scores[b] - scores[a]));
  }

  /**
   * Play `few` games for every swap and `many` for the `finalists`, of which there are `ifSure`
   * where games are short and all won. It yields the share done, and gives the `standings`.
   * @param {{few: number, many: number, finalists: number, ifSure: number}} round
   */
  *run({ few, many, finalists, ifSure }) {
    const { outcomes } = this.games;
    for (const done of this.games.playUpTo(this.order, few)) yield done / 2;
    const [first] = this.order;
    const rivals = this.order.filter((at) => beats(outcomes[at], outcomes[first]));
    const close = this.order.filter((at) => !beats(outcomes[first], outcomes[at]));
    const most = outcomes[first].lost.includes(1) ? finalists : ifSure;
    const ahead = [...new Set([first, ...rivals, ...close])].slice(0, most);
    for (const done of this.games.playUpTo(ahead, many)) yield (1 + done) / 2;
    this.elect(ahead);
    return this.standings(rising);
  }

  /**
   * Go on with the swaps whose grade is still in doubt, doubling their games up to `most`. By then
   * each difference from the leader can stand by itself, whatever the ranking says.
   * @param {number} first @param {number} most
   */
  *settle(first, most) {
    const { outcomes } = this.games;
    for (let games = first; games <= most; games *= 2) {
      const [leader, ...rest] = this.order;
      const open = rest.filter((at) => inDoubt(this.behind(outcomes[at], outcomes[leader])));
      if (!open.length) break;
      for (const done of this.games.playUpTo([leader, ...open], games)) {
        yield ((1 + done) * games) / (2 * most);
      }
      this.elect([leader, ...open]);
    }
    return this.standings((lags) => lags);
  }

  /** What a swap gives up against the leader. @param {Outcomes} own @param {Outcomes} leader @returns {Behind} */
  behind(own, leader) {
    const risk = mean(own.lost);
    return {
      loss: difference(own.lost, leader.lost),
      delay: difference(own.pools, leader.pools),
      bias: hasNetwork(this.state) ? EARLY_BIAS * Math.sqrt(risk * (1 - risk)) : 0,
    };
  }

  /** The first of these swaps leads, unless a later one beats it. @param {number[]} some */
  elect(some) {
    const { outcomes } = this.games;
    const leader = some.reduce((best, at) => (beats(outcomes[at], outcomes[best]) ? at : best));
    this.order = [leader, ...this.order.filter((at) => at !== leader)];
  }

  /**
   * Each swap's chance and its place `at` among the Stacks, the leader's first. A chance is the
   * leader's less the difference from it, once `smooth` has had the differences in ranked order.
   * @param {(lags: number[], games: number[]) => number[]} smooth
   */
  standings(smooth) {
    const ranked = this.order.map((at) => this.games.outcomes[at]);
    const games = ranked.map(({ lost }) => lost.length);
    const lags = ranked.map((each) => this.behind(each, ranked[0]));
    const [losses, delays] = /** @type {const} */ (["loss", "delay"]).map((part) =>
      smooth(
        lags.map((each) => each[part].size),
        games,
      ).map((lag, place) => (place ? Math.max(0, lag) : 0)),
    );
    const [fail, pools] = [mean(ranked[0].lost), mean(ranked[0].pools)];
    return ranked.map((each, place) => {
      const win = winOf(fail + losses[place], games[0]);
      // Where chances are all but equal, swaps rank by their Pools, so none may seem quicker.
      const later = fail < 0.01 || !losses[place] ? delays[place] : lags[place].delay.size;
      const length = Math.min(Math.max(1, pools + later), this.state.poolsLeft);
      const chance = { ...chanceOf(this.state, each, win, length), behind: lags[place] };
      return { at: this.order[place], chance };
    });
  }
}

/** The chance from a fresh shuffle. @param {Playouts} playouts @param {number} games */
export function* estimateOpening(playouts, games) {
  yield* playouts.playUpTo([0], games);
  const [own] = playouts.outcomes;
  return chanceOf(playouts.state, own, winOf(mean(own.lost), games), mean(own.pools));
}
