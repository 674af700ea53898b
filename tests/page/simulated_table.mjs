// A true deck, a GM who changes it, and a player who presses whatever the page offers. It runs in
// the page, for test_record.py. After each action, with its slips put right, the Deck view must
// allow the true deck, and must know just the cards seen since the GM last had it.

const FULL = [..."9TJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
const all = (selector) => [...document.querySelectorAll(selector)];
const cardsAt = (selector) => all(selector).map((node) => node.dataset.card);
const spelled = (cards) => [...cards].sort().join(" ");
const nameOf = (node) => node.getAttribute("aria-label") ?? node.textContent;
const button = (name) => all("#app button").find((node) => nameOf(node).match(name));
const pause = () => new Promise((resolve) => setTimeout(resolve));

/** Lets the page act on a press, and gives each of its questions the first of `answers` that fits. */
async function answering(...answers) {
  for (let turn = 0; turn < 40; turn++) await null;
  if (!document.querySelector("dialog").open) return;
  const choices = all("dialog button");
  const [fit] = answers.flatMap((answer) => choices.filter((node) => nameOf(node).match(answer)));
  (fit ?? choices[0]).click();
  await answering(...answers);
}

async function click(node, ...answers) {
  node.click();
  await answering(...answers);
}

async function press(name, ...answers) {
  if (!button(name)) throw new Error(`there is no button ${name}`);
  await click(button(name), ...answers);
}

const tap = (card, where = ".grid") => click(all(`${where} [data-card="${card}"]`)[0]);
const go = (view) => click(all("nav button").find((node) => nameOf(node) === view));
const size = () => Number(button("One card fewer").nextSibling.textContent);

async function count(cards, ...answers) {
  for (let taps = 0; size() !== cards && taps < 30; taps++) {
    await press(size() < cards ? "One card more" : "One card fewer", ...answers);
  }
}

class Table {
  constructor(seed) {
    this.state = seed;
    this.seen = new Set();
    this.order = []; // the cards still to come in the game that lies on the table
  }

  below(number) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * number);
  }

  shuffled(cards) {
    const left = [...cards];
    return cards.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  async check() {
    await go("Deck");
    const { seen, deck } = this;
    const [gone, marked] = [cardsAt(".cell.gone"), cardsAt(".cell.marked")];
    const wrong = deck.find((card) => gone.includes(card));
    if (wrong) throw new Error("a card that is there is named as gone");
    if (size() !== deck.length) throw new Error("the deck has the wrong size");
    const doubtful = FULL.filter((card) => seen.size && seen.size < deck.length && !seen.has(card));
    const possible = seen.size === deck.length ? seen : FULL;
    if (spelled(cardsAt(".cell:not(.gone)")) !== spelled(possible)) throw new Error("wrong cards");
    if (spelled(marked) !== spelled(doubtful)) throw new Error("the wrong cards count as seen");
  }

  async dealCard() {
    const [card, slip] = [this.order.shift(), this.below(12)];
    const room = all(".card.empty").length > 1;
    if (slip === 0 && this.order.length) {
      await tap(this.order[0]);
      await press("Undo");
    } else if (slip === 1 && room) {
      await tap("2c"); // a card that the deck lacks, which the player says that the GM added
      await tap("2c", ".felt");
      // Among the cards left over, one more card may have made room for a Pool until now.
      while (history.state.screen && button("Cards left")) await pause();
      if (button("Cards left")) await press("Cards left");
    }
    await tap(card);
    this.seen.add(card);
  }

  // The actions.

  async newGame() {
    await go("Play");
    if (button("Leave game")) await press("Leave game");
    await press("Straight flush");
    this.order = this.shuffled(this.deck);
    await this.playOn();
  }

  async playOn() {
    await go("Play");
    for (let steps = 3 + this.below(25); steps && this.order.length; steps--) {
      if (all(".grid").length) await this.dealCard();
      else if (button("Confirm swap|Swap and win")) {
        await click(all(".stack button")[this.below(5)]);
        await click(all(".pool button")[this.below(5)]);
        await press("Confirm swap|Swap and win");
      } else if (button("Cards left")) {
        await press("Cards left");
        while (this.order.length) await this.dealCard();
        await press("That is all", `^${this.deck.length % 5}$`);
        while (history.state.screen) await pause();
      }
    }
  }

  async gmChanges(way = this.below(3)) {
    this.deck = this.shuffled(FULL).slice(1 + this.below(8));
    await go("Deck");
    const same = size() === this.deck.length;
    const forget = button("The GM has changed it again");
    if (way === 0 || (same && !forget)) await press("Euchre");
    else if ((way === 1 || same) && forget) await click(forget, "After this game");
    await count(this.deck.length, "Yes: forget", "After this game");
    if (button("I have counted")) await press("I have counted");
    [this.seen, this.order] = [new Set(), []];
  }

  async miscount() {
    const wrong = Math.max(this.deck.length + this.below(6) - 2, this.seen.size);
    await count(wrong, "No: it is the same deck", "Cancel");
    await count(this.deck.length, "No: it is the same deck");
  }

  async tapOutAndBack() {
    const card = this.shuffled(this.order)[0];
    if (!card) return;
    await click(all(`.grid [data-card="${card}"]`)[0], "Cancel");
    if (cardsAt(".cell.gone").includes(card)) await tap(card);
  }

  async openLinksAndReturn() {
    for (const link of ["#add=2xJk&jokers=wild", "#deck=piquet"].slice(this.below(2))) {
      location.hash = link;
      while (location.hash && !document.querySelector("dialog").open) await pause();
      await answering("Use this deck", "keep what I learned");
      await go("Deck");
      if (nameOf(all("h1")[0]) !== "This game's deck") await tap("7c");
    }
    await press("Your own");
  }

  async forgetAndTakeBack() {
    const inGame = all(".prompt")[0].textContent.includes("in your game");
    await press(this.below(2) && button("The GM has") ? "The GM has" : "Standard");
    await press(!inGame && button("Take back") ? "Take back" : "Undo");
  }

  async undoAndRedo() {
    let steps = 0;
    for (
      const most = this.below(6);
      steps < most && button("Undo").ariaDisabled !== "true";
      steps++
    ) {
      await press("Undo");
    }
    for (; steps; steps--) await press("Redo");
  }

  async reload() {
    dispatchEvent(new StorageEvent("storage", { key: "stackpool" }));
    await answering();
  }
}

const ACTIONS = [
  ...["newGame", "newGame", "playOn", "playOn", "gmChanges", "miscount", "tapOutAndBack"],
  ...["openLinksAndReturn", "forgetAndTakeBack", "undoAndRedo", "reload"],
];

/** Gives what went wrong in one seeded sequence of actions, or null. */
globalThis.simulate = async (seed, length) => {
  localStorage.clear();
  const table = new Table(Math.imul(seed + 1, 0x2c1b3c6d));
  const done = [];
  try {
    await table.reload();
    await table.gmChanges(0);
    while (done.length < length) {
      done.push(ACTIONS[table.below(ACTIONS.length)]);
      await table[done.at(-1)]();
      await table.check();
    }
  } catch (error) {
    return `${error.message}, after ${done.join(", ")} from seed ${seed}`;
  }
  return null;
};
