// A true deck, a GM who changes it, and a player who does whatever the page offers, for
// test_record.py. Nothing is drawn: this calls the modules behind the buttons under Node, which is
// quick enough for thousands of sequences. simulated_table.mjs presses the buttons themselves.
//
// After each action, with its slips put right, the page must allow the true deck, and must know
// just the cards seen since the GM last had it. The arguments are a site's folder of modules, the
// number of sequences, and the actions in each. A line is printed for each sequence that fails.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

/** As much of an element as the page needs to put a question. */
class Element {
  childNodes = [];
  append(child) {
    this.childNodes.push(child);
  }
  setAttribute() {}
  removeAttribute() {}
}

let replies = []; // Each question gets the first of these that one of its buttons begins with.

class Dialog extends Element {
  showModal() {
    const buttons = this.childNodes[2].childNodes;
    const labelled = (reply) => buttons.filter((b) => b.childNodes[0].data.startsWith(reply));
    replies.flatMap(labelled)[0]?.onclick();
    queueMicrotask(() => this.onclose());
  }
  close(answer) {
    this.returnValue = answer;
  }
}

const [stored, events] = [new Map(), new EventTarget()];
const browser = {
  addEventListener: events.addEventListener.bind(events),
  dispatchEvent: events.dispatchEvent.bind(events),
  document: {
    querySelector: () => new Dialog(),
    createElement: () => new Element(),
    createElementNS: () => new Element(),
  },
  history: { pushState() {}, replaceState() {} },
  localStorage: { getItem: (key) => stored.get(key), setItem: stored.set.bind(stored) },
  location: new URL("https://example.com/"),
  Node: { TEXT_NODE: 3 },
  Text: class {
    constructor(data) {
      this.data = data;
    }
  },
  Worker: class {},
};
Object.assign(globalThis, browser);
globalThis.navigator ??= {};
let clock = 0;
Date.now = () => clock;

const [folder, sequences, length] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(`${folder}/${name}.js`));
const { merge, realSize, shuffle, without } = await load("engine/deck");
const { deckFrom, entry, knowledgeFrom, seenIn } = await load("engine/knowledge");
const { readDeckFile } = await load("engine/reading");
const { editCards } = await load("editor");
const { enter, ranOut } = await load("entry");
const { PRESETS } = await load("facts");
const { present, withSwap } = await load("game");
const { savedDeck } = await load("keeping");
const { openLink } = await load("link");
const { takeBack } = await load("mend");
const page = await load("records");
const { real } = await load("store");

const FULL = PRESETS.euchre.cards;
const TARGET = "straight-flush";
const SAME = "No: it is the same deck";
const size = () => realSize(deckFrom(page.knownNow()));
const union = (a, b) => merge(a, b, Math.max);

function answering(...labels) {
  replies = [...labels, "Blank", "Start a new game"];
}

class Table {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x2c1b3c6d);
    this.seen = []; // since the GM last had the deck
    this.order = []; // the shuffle of the game that lies on the table
    this.dealt = 0; // how much of it has been entered
  }

  random = () => {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  };
  below = (number) => Math.floor(this.random() * number);
  shuffled = (cards) => shuffle([...cards], this.random);

  check(known = page.knownNow()) {
    const { cards } = deckFrom(known);
    const gone = without(FULL, cards).filter((card) => this.deck.includes(card));
    assert.deepEqual(gone, [], "a card that is there is named as gone");
    assert.equal(realSize(deckFrom(known)), this.deck.length, "the deck has the wrong size");
    assert.deepEqual(seenIn(known), this.seen, "the wrong cards count as seen");
    assert.ok(!cards.includes("2c"), "a card that was entered by mistake has stayed");
  }

  /** Steps the count to `cards`, a tap at a time. */
  async count(cards, ...labels) {
    answering(...labels);
    for (let taps = 0; size() !== cards && taps < 30; taps++) {
      await page.recount(size() + Math.sign(cards - size()));
    }
  }

  async deal(number) {
    const cards = this.order.slice(this.dealt, this.dealt + number);
    const slip = this.below(8);
    answering("Add to the deck");
    if (slip === 0) {
      await enter([this.order.at(-1)]);
      real.undo();
    } else if (slip === 1) {
      await enter(["2c"]);
      takeBack(real.game.cards.indexOf("2c"));
    }
    assert.ok(await enter(cards), `${cards} were refused`);
    this.dealt += cards.length;
    this.seen = union(this.seen, this.order.slice(0, this.dealt));
  }

  // The actions.

  async newGame() {
    answering();
    if (real.game && this.below(2)) page.leaveGame();
    await page.startGame(TARGET);
    [this.order, this.dealt] = [this.shuffled(this.deck), 0];
    await this.playOn();
  }

  async playOn() {
    for (let steps = 1 + this.below(10); steps && this.order.length; steps--) {
      const { ending, empty, turn, stack, pool } = present(real.game);
      const left = this.order.length - this.dealt;
      if (ending === "won") return;
      if (ending) {
        if (left) await this.deal(left);
        answering(String(left), SAME);
        await ranOut();
        this.order = [];
      } else if (empty.length) await this.deal(5);
      else {
        const choice = { give: stack[this.below(5)], take: pool[this.below(5)] };
        real.change("a swap", { game: withSwap(real.game, turn, choice) });
      }
    }
  }

  async mendAnEarlierCard() {
    if (!this.order.length || !page.playing()) return;
    const place = this.below(this.dealt);
    answering("Add to the deck");
    for (const card of ["2c", this.order[place]]) {
      takeBack(place);
      await enter([card]);
    }
  }

  /** The GM pulls cards, puts pulled ones back, and may slip in a joker or a second copy. */
  async gmChanges(way = this.below(3)) {
    // A card that the player was told is gone stays out, until they start again.
    if (way === 0) this.allowed = FULL;
    const kept = this.shuffled(this.allowed).slice(this.below(8));
    this.deck = [...kept, ...[[], [], [kept[0]], ["Jk"]][this.below(4)]];
    answering("After this game", "End it");
    if (way === 0) await page.startAgain({ did: "starting again", deck: PRESETS.euchre });
    else if (way === 1 || !this.seen.length || size() === this.deck.length) await page.gmHadIt("");
    await this.count(this.deck.length, "Yes: forget", "After this game");
    await page.observe("counting", [entry("count", this.deck.length)]);
    [this.seen, this.order] = [[], []];
  }

  async gmPullsACardOpenly() {
    const [card] = this.shuffled(without(this.deck, without(this.deck, FULL)));
    if (this.deck.length < 15 || without(this.deck, [card]).includes(card)) return;
    if (real.game) page.leaveGame();
    await editCards(card, false);
    this.allowed = without(this.allowed, [card]);
    [this.deck, this.seen, this.order] = [
      without(this.deck, [card]),
      without(this.seen, [card]),
      [],
    ];
    await this.count(this.deck.length, SAME);
  }

  /** A change to the deck puts away a game that is over. */
  async changingTheDeck(change) {
    await change();
    if (!real.game) this.order = [];
  }

  miscount() {
    return this.changingTheDeck(async () => {
      await this.count(Math.max(this.deck.length + this.below(7) - 3, this.seen.length), SAME);
      await this.count(this.deck.length, SAME);
    });
  }

  tapOutAndBack() {
    return this.changingTheDeck(async () => {
      const [card] = this.shuffled(deckFrom(page.knownNow()).cards);
      answering();
      if (await editCards(card, false)) await editCards(card, true);
    });
  }

  tapInAndBack() {
    return this.changingTheDeck(async () => {
      const [card] = this.shuffled(["2c", "Jk", ...FULL.slice(0, 2)]);
      answering();
      if (await editCards(card, true)) await editCards(card, false);
    });
  }

  openALinkAndReturn() {
    return this.changingTheDeck(async () => {
      location.hash = ["add=2xJk&jokers=wild", "deck=piquet"][this.below(2)];
      answering("Use this deck", "No: keep", "Yes: start again");
      await openLink();
      if (!page.playing()) await editCards("7c", this.below(2) > 0);
      real.change("choosing a deck", { using: 0 });
    });
  }

  async openALinkedPosition() {
    location.hash = "target=quads&stack=KhKs2c9c4d&pool=Kd4sQd8c8d";
    answering("Open it");
    await openLink();
    page.leaveGame();
    this.order = [];
  }

  forgetAndTakeBack() {
    return this.changingTheDeck(async () => {
      answering("After this game");
      await page.gmHadIt("");
      if (real.game) real.undo();
      else page.takeOut(0, real.now.records[0].at(-1));
    });
  }

  undoAndRedo() {
    let steps = 0;
    for (const most = this.below(12); steps < most && real.canUndo; steps++) real.undo();
    for (; steps; steps--) real.redo();
  }

  readTheSavedDeck() {
    this.check(knowledgeFrom(readDeckFile(savedDeck())));
  }

  reload() {
    dispatchEvent(new Event("storage"));
  }
}

const ACTIONS = [
  ...["newGame", "newGame", "newGame", "playOn", "playOn", "mendAnEarlierCard", "gmChanges"],
  ...["gmPullsACardOpenly", "miscount", "tapOutAndBack", "tapInAndBack", "openALinkAndReturn"],
  ...["openALinkedPosition", "forgetAndTakeBack", "undoAndRedo", "readTheSavedDeck", "reload"],
];

for (let seed = 0; seed < sequences; seed++) {
  const [table, done] = [new Table(seed), []];
  stored.clear();
  table.reload();
  try {
    await table.gmChanges(0);
    while (done.length < length) {
      clock += 60_000; // a minute between actions
      done.push(ACTIONS[table.below(ACTIONS.length)]);
      await table[done.at(-1)]();
      table.check();
    }
  } catch (error) {
    console.log(`${error.message.split("\n")[0]}, after ${done.join(", ")} from seed ${seed}`);
  }
}
