// The straight flush's fitted values: small neural networks, one for each number of Pools left.
// A "run" is a stretch of one suit's cards in play that could still hold the hand. Each run has a
// learned vector, and their sum is the network's input. The twins are strategies/run_values.py and
// solver/methods/runs/positions.py.

import { NETWORKS } from "../facts.js";
import { ACE, JOKER } from "./rules.js";

const { count, firstPoolsLeft, runs: RUNS, shapes: SHAPES } = NETWORKS;
const CODES = 1 << 14; // the codes that a run can have: see `runCodes`
const LINES = 1 << 13; // the sets of cards that one suit can have, from a low ace to the king
const WIDTH = SHAPES[0][0] - 1; // a layer's last row is its bias
const LAYERS = SHAPES.reduce((size, [rows, units]) => size + rows * units, 0);
export const FEWEST_POOLS_LEFT = firstPoolsLeft - count + 1;

/** @type {{layers: Float32Array, runIndex: Int16Array, enoughHeld: Int16Array, runs: Uint16Array}} */
let weights;

/** @param {ArrayBuffer} file As facts.py lays it out. */
export function loadNetworks(file) {
  const layers = new Float32Array(file, 0, count * LAYERS);
  const runIndex = new Int16Array(file, layers.byteLength, CODES);
  const enoughHeld = new Int16Array(file, runIndex.byteOffset + 2 * CODES, 6 * LINES);
  const runs = new Uint16Array(file, enoughHeld.byteOffset + enoughHeld.byteLength);
  weights = { layers, runIndex, enoughHeld, runs };
}

/** A 16-bit float. @param {number} bits */
function half(bits) {
  const [power, part] = [(bits >> 10) & 31, bits & 1023];
  return (bits >> 15 ? -1 : 1) * (power ? (1024 + part) * 2 ** (power - 25) : part * 2 ** -24);
}

/** Lambert's fraction, as in strategies/learned/network.py. @param {number} wide */
function tanh(wide) {
  const x = Math.min(Math.max(wide, -4.97), 4.97);
  const xx = x * x;
  return (
    (x * (((xx + 378) * xx + 17325) * xx + 135135)) /
    (((28 * xx + 3150) * xx + 62370) * xx + 135135)
  );
}

/** A suit's runs: for each, the held bits under a leading 1. @param {number} inPlay @param {number} held @param {number} poolsLeft */
function runCodes(inPlay, held, poolsLeft) {
  const pairs = inPlay & (inPlay >> 1);
  const enough = weights.enoughHeld[LINES * Math.min(poolsLeft, 5) + held];
  const windows = pairs & (pairs >> 2) & (inPlay >> 4) & enough;
  let live = windows | (windows << 1) | (windows << 2) | (windows << 3) | (windows << 4);
  const codes = [];
  while (live) {
    const lowest = live & -live;
    const above = (live + lowest) & ~live;
    codes.push((above | (held & (above - lowest))) / lowest);
    live &= -above;
  }
  return codes;
}

/**
 * The chance of failing and the expected Pools, for a Stack that has not won. Jokers and second
 * copies count for nothing.
 * @param {number[]} stack @param {number[]} unseen @param {number} poolsLeft @param {boolean} aceLow
 */
export function fitted(stack, unseen, poolsLeft, aceLow) {
  const bit = (/** @type {number} */ card) =>
    card === JOKER ? 0 : card >> 2 === ACE ? Number(aceLow) : 2 << (card >> 2);
  const [held, left] = [new Int32Array(4), new Int32Array(4)];
  for (const card of stack) held[card & 3] |= bit(card);
  for (let card = 0; card < JOKER; card++) left[card & 3] |= unseen[card] ? bit(card) : 0;
  const codes = [...held].flatMap((own, suit) => runCodes(own | left[suit], own, poolsLeft));
  if (!codes.length) return [1, poolsLeft];
  const network = Math.max(0, firstPoolsLeft - poolsLeft);
  let values = new Float64Array(WIDTH);
  for (const code of codes) {
    const row = WIDTH * (RUNS * network + weights.runIndex[code]);
    for (let unit = 0; unit < WIDTH; unit++) values[unit] += half(weights.runs[row + unit]);
  }
  let start = LAYERS * network;
  for (const [depth, [rows, units]] of SHAPES.entries()) {
    const above = new Float64Array(units);
    for (let row = 0; row < rows; row++) {
      const below = row === rows - 1 ? 1 : depth ? tanh(values[row]) : values[row];
      for (let unit = 0; unit < units; unit++) above[unit] += below * weights.layers[start++];
    }
    values = above;
  }
  const [logFail, share] = values;
  return [Math.exp(Math.min(logFail, -1e-6)), Math.max(1, Math.min(share, 1) * poolsLeft)];
}
