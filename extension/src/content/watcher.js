// Finds the blocks whose text is new or changed, in the document and in every shadow root.
//
// Invariants:
// - It works in slices of SLICE_MS, so no page is too large.
// - A small change is read before the next paint, so text with a known verdict never shows.
// - A large one is read just after a paint, when the browser has already worked out its styles.
// - Small changes overtake a large one between its blocks, so a new post never waits for a long page.

const SLICE_MS = 8;
const SHADOW_SEARCH_MS = 2;
/** Steps between looks at the clock: enough for a post, so that a busy machine cannot split one. */
const UNTIMED_STEPS = 50;
/** Records or elements in one change, above which it counts as large. */
const LARGE_CHANGE = 400;
const OBSERVED = {
  childList: true,
  characterData: true,
  subtree: true,
  attributeFilter: ["contenteditable", "role"],
};

/**
 * @typedef {object} WatcherListener
 * @property {() => boolean} isVeiling whether each new node must be reported to `arrived`
 * @property {(node: Node) => void} arrived called before the node can be painted
 * @property {(element: Element, reading: Reading) => Generator<void>} read
 * @property {(nodes: Node[]) => void} caughtUp these arrivals have been read
 * @property {() => Generator<void>} removed some blocks may have left the page, or become editors
 */

/** Runs a generator until it ends or the time is up. @param {Generator<void>} work @param {number} ms @returns {boolean} whether it ended */
function runFor(work, ms) {
  const deadline = performance.now() + ms;
  do {
    for (let step = 0; step < UNTIMED_STEPS; step++) if (work.next().done) return true;
  } while (performance.now() < deadline);
  return false;
}

class Watcher {
  #listener;
  #observer = new MutationObserver((records) => this.#onMutations(records));
  /** Nodes whose whole subtree is to be read, by the size of the change that brought them. */
  #added = { small: /** @type {Set<Node>} */ (new Set()), large: /** @type {Set<Node>} */ (new Set()) };
  /** Nodes that lost a child, which matters only in a block with text. @type {Set<Node>} */
  #emptied = new Set();
  /** @type {WeakSet<Element>} */
  #hasText = new WeakSet();
  /** @type {WeakSet<ShadowRoot>} */
  #shadowRoots = new WeakSet();
  /** @type {Generator<void> | null} */
  #round = null;
  /** @type {Generator<void> | null} */
  #shadowSearch = null;
  #scheduled = false;
  #stopped = false;

  /** @param {WatcherListener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#observer.observe(document, OBSERVED);
  }

  get isReading() {
    return this.#round !== null;
  }

  stop() {
    this.#stopped = true;
    this.#observer.disconnect();
  }

  readEverything() {
    if (document.documentElement) this.#added.large.add(document.documentElement);
    this.#schedule(true);
  }

  /** No event tells of a shadow root given to an element already on the page, so call this now and then. */
  searchForShadowRoots() {
    this.#shadowSearch ??= this.#visitShadowRoots(document);
    if (runFor(this.#shadowSearch, SHADOW_SEARCH_MS)) this.#shadowSearch = null;
  }

  /** @param {Document | ShadowRoot} root @returns {Generator<void>} */
  *#visitShadowRoots(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
      if (shadow && this.#observe(shadow)) {
        this.#added.small.add(shadow.host);
        this.#schedule(false);
      }
      yield* shadow ? this.#visitShadowRoots(shadow) : [undefined];
    }
  }

  /** @param {ShadowRoot} root @returns {boolean} whether it is new to us */
  #observe(root) {
    if (this.#shadowRoots.has(root)) return false;
    this.#shadowRoots.add(root);
    this.#observer.observe(root, OBSERVED);
    return true;
  }

  /** @param {MutationRecord[]} records */
  #onMutations(records) {
    const veiling = this.#listener.isVeiling();
    const deadline = veiling || records.length <= LARGE_CHANGE ? Infinity : performance.now() + SLICE_MS;
    // The parser reports every node, though the top of each new subtree is enough.
    const covered = new Set();
    const tops = [];
    let size = records.length;
    for (const record of records) {
      if (performance.now() > deadline) return this.readEverything();
      const { type, target } = record;
      if (type === "childList" && record.removedNodes.length) this.#emptied.add(target);
      if (type === "attributes") this.#emptied.add(target.parentNode ?? target);
      const isInside = covered.has(target);
      for (const node of type === "childList" ? record.addedNodes : [target]) {
        if (type === "childList") covered.add(node);
        if (isInside || !(isText(node) || isElement(node))) continue;
        tops.push(node);
        if (size <= LARGE_CHANGE && isElement(node)) size += node.getElementsByTagName("*").length;
        if (veiling && type !== "attributes") this.#listener.arrived(node);
      }
    }
    const large = size > LARGE_CHANGE || document.readyState === "loading";
    for (const node of tops) this.#added[large ? "large" : "small"].add(node);
    const first = !this.#scheduled;
    this.#schedule(large);
    // A page that redraws in its own animation frame is painted before our next one.
    if (first && !large) this.#work();
  }

  /** @param {boolean} afterPaint */
  #schedule(afterPaint) {
    if (this.#scheduled) return;
    this.#scheduled = true;
    const run = () => {
      this.#scheduled = false;
      if (!this.#work()) this.#schedule(true);
    };
    const frame = requestAnimationFrame(() => {
      clearTimeout(timer);
      if (!afterPaint) run();
      else if (globalThis.scheduler) globalThis.scheduler.postTask(run, { priority: "user-blocking" });
      else setTimeout(run);
    });
    // Tabs and frames that are out of sight get no animation frames.
    const timer = setTimeout(() => {
      cancelAnimationFrame(frame);
      run();
    }, 250);
  }

  get #isIdle() {
    return !this.#round && !this.#added.small.size && !this.#added.large.size && !this.#emptied.size;
  }

  /** @returns {boolean} whether all is done */
  #work() {
    if (this.#stopped || this.#isIdle) return true;
    const round = this.#round ?? this.#readChanges("large");
    this.#round = null; // so that a round that throws is not resumed
    if (!runFor(round, SLICE_MS)) this.#round = round;
    return this.#isIdle;
  }

  /** Reads the changes of this size, and any smaller. @param {"small" | "large"} size @returns {Generator<void>} */
  *#readChanges(size) {
    yield* this.#giveWay(size);
    const [added, emptied] = [this.#added[size], this.#emptied];
    [this.#added[size], this.#emptied] = [new Set(), new Set()];
    if (emptied.size || added.has(document.documentElement)) yield* this.#listener.removed();
    /** @type {Set<Element | null>} */
    const owners = new Set();
    for (const node of added) {
      yield;
      yield* this.#giveWay(size);
      let above = parentOf(node);
      while (above && !added.has(above)) above = parentOf(above);
      if (above || !isReadable(node)) continue;
      const owner = ownerOf(node);
      if (owner !== node) owners.add(owner);
      if (isElement(node)) yield* this.#readTree(node, owner === node, size);
    }
    for (const node of emptied) {
      const owner = node.isConnected ? ownerOf(node instanceof ShadowRoot ? node.host : node) : null;
      if (owner && this.#hasText.has(owner)) owners.add(owner);
      yield;
    }
    for (const owner of owners) if (owner && isReadable(owner)) yield* this.#read(owner, true);
    // A node that changed again meanwhile waits for the next round.
    const { small, large } = this.#added;
    this.#listener.caughtUp([...added].filter((node) => !small.has(node) && !large.has(node)));
  }

  /** @param {"small" | "large"} size of the change being read */
  *#giveWay(size) {
    if (size === "large" && (this.#added.small.size || this.#emptied.size)) yield* this.#readChanges("small");
  }

  /** @param {Element} top @param {boolean} isBlock @param {"small" | "large"} size */
  *#readTree(top, isBlock, size) {
    const stack = (yield* this.#read(top, isBlock)).reverse();
    for (let block; (block = stack.pop());) {
      yield* this.#giveWay(size);
      for (const nested of (yield* this.#read(block, true)).reverse()) stack.push(nested);
    }
  }

  /** @param {Element} element @param {boolean} isBlock @returns {Generator<void, Element[]>} the nested blocks */
  *#read(element, isBlock) {
    const reading = yield* readBlock(element, (root) => this.#observe(root));
    if (isBlock && element.isConnected) {
      if (/\S/.test(reading.raw)) this.#hasText.add(element);
      if (this.#hasText.has(element)) yield* this.#listener.read(element, reading);
    }
    return reading.nested.splice(0);
  }
}
