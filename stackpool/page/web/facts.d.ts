// What facts.py generates as facts.js, and the shapes that the engine passes around.

/** As in solver/deck.py, but with lists of cards in place of counts. */
export interface Deck {
  cards: string[];
  jokers: string | null;
  ace_low: boolean;
  /** The one house rule that the page follows. It is absent if there is no limit. */
  max_pools?: number;
  missing: number;
  seen: string[];
  unknown: number;
}
/** One line of a record, and what a record amounts to. See engine/knowledge.js. */
export interface Entry {
  kind: string;
  text: string;
}
export interface Knowledge {
  possible: string[];
  shown: string[];
  count: number | null;
  pulled: number;
  unchecked: boolean;
  jokers: string | null;
  ace_low: boolean;
  max_pools?: number;
}
export interface Position {
  target: string;
  deck: Deck;
  stack: string[];
  pool: string[];
  discards: string[];
  forgotten: number;
}
export interface Chance {
  win: number;
  low: number;
  high: number;
  basis: string;
  pools: number;
}
export interface Swap {
  discard: string;
  take: string;
}
/** A mean difference between two swaps over the same deals, with its standard error. */
export interface Difference {
  size: number;
  error: number;
}
/** How a swap's rollouts compare with the leading swap's. `bias` allows for their player's errors. */
export interface Behind {
  loss: Difference;
  delay: Difference;
  bias: number;
}
export interface RankedSwap extends Chance, Swap {
  behind?: Behind;
}
export interface Hint {
  status: string;
  advice: string;
  reason: string;
  assumption: string | null;
  swaps: RankedSwap[];
}
/** A plan is [group, cards needed] for each group that it draws on. */
export interface Plans {
  unit: string;
  groupOf: number[];
  plans: number[][][];
}
export interface Target {
  name: string;
  difficulty: number;
  label: string;
  phrase: string;
  spellings: string[];
  lacks: string;
  standard: Chance;
  /** Without the low ace, then with it. */
  plans: Plans[];
  player: { base: number; pull: number };
  allowance: number;
}

export const STACK_SIZE: number;
export const POOL_SIZE: number;
export const MAX_CARDS: number;
export const CARDS: string[];
export const RANKS: string;
export const SUITS: string;
export const SUIT_SYMBOLS: string;
export const RANK_NAMES: string[];
export const RANK_PLURALS: string[];
export const SUIT_NAMES: string[];
export const SUIT_PLURALS: string[];
export const LEARNED: string;
export const NUMBERS: string[];
/** For each house rule, by its kind of line in a deck file: the text that leaves it as written. */
export const WRITTEN_RULES: Record<string, string>;
export const TARGETS: Target[];
export const TIE: number;
export const POOLS_TIE: number;
export const ERRORS: Record<string, number>;
export const SLOW_POOLS: number;
export const POOLS_ERROR: number;
export const MOST_TABLED: number;
export const PRESETS: Record<string, Deck>;
export const FAMILIES: Record<string, string[]>;
export const SYMBOLS: Record<string, string>;
export const PATTERNS: Record<string, string>;
export const REWRITES: string[][];
export const NETWORKS: {
  firstPoolsLeft: number;
  count: number;
  shapes: number[][];
  runs: number;
  spread: number;
  floor: number;
};

export const HOUSE_DECK: Deck;
export const SHEETS: Record<string, Deck>;
export const SERVED: boolean;
export const SHARED_ADDRESS: string | null;
