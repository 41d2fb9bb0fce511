// Filters one frame: joins the watcher, the checker and the masks.
//
// Invariants:
// - Only blocks that are waiting or have something to hide are kept, and only while on the page.
// - A mask stays until a newer verdict replaces it, so changes of text or settings never uncover.
// - The veil covers only text that has not been shown yet, so it cannot flicker.

const REPORT_MS = 200;

class Filter {
  #config;
  /** @type {Map<Element, Block[]>} */
  #blocks = new Map();
  /** @type {Masks<Block>} */
  masks;
  /** Keyed by a node until it is read, then by its block until that is checked. @type {Masks<Node | Block>} */
  #veil = new Masks("veil");
  /** @type {WeakSet<Node>} */
  #shown = new WeakSet();
  /** @type {WeakMap<Element, Set<string>>} */
  #revealed = new WeakMap();
  /** Hidden since the last report. @type {Counts} */
  #uncounted = {};
  #reportDue = false;
  #checker = new Checker(
    (block, spans, isNew) => this.#settle(block, spans, isNew),
    () => this.#redrawVeil(),
    () => this.#watcher.isReading,
  );
  /** @type {Watcher} */
  #watcher = new Watcher({
    isVeiling: () => this.#isVeiling(),
    arrived: (node) => this.#veilArrival(node),
    read: (element, reading) => this.#update(element, reading),
    caughtUp: (nodes) => nodes.forEach((node) => this.#veil.lift(node)),
    removed: () => this.#dropDeparted(),
  });

  /** @param {PageConfig} config */
  constructor(config) {
    this.#config = config;
    if (config.hideUntilChecked) getMaskSheet();
    this.masks = new Masks(config.style === "bar" ? "bar" : "blur");
    this.#checker.setOnline(config.online);
    if (this.#isVeiling() && document.body) this.#veilArrival(document.documentElement);
    this.#watcher.readEverything();
  }

  /** @param {PageConfig} config */
  configure(config) {
    const old = this.#config;
    if (JSON.stringify(config) === JSON.stringify(old)) return;
    this.#config = config;
    this.#checker.setOnline(config.online);
    if (config.style !== old.style) {
      const blocks = [...this.masks.laid.keys()];
      this.masks.liftAll();
      this.masks = new Masks(config.style === "bar" ? "bar" : "blur");
      for (const block of blocks) this.#mask(block);
    }
    if (config.revision !== old.revision) {
      this.#checker.forgetVerdicts();
      this.#watcher.readEverything();
    }
    this.#redrawVeil();
  }

  stop() {
    this.#watcher.stop();
    this.#checker.stop();
    this.masks.liftAll();
    this.#veil.liftAll();
  }

  /** Work that no event announces. */
  keepUp() {
    this.masks.restore();
    this.#veil.restore();
    this.#watcher.searchForShadowRoots();
  }

  readEverything() {
    this.#watcher.readEverything();
  }

  coveredRanges() {
    return [...this.masks.laid.values(), ...this.#veil.laid.values()].flatMap(({ ranges }) => ranges);
  }

  /** @returns {PageSummary} */
  summary() {
    /** @type {Counts} */
    const counts = {};
    for (const block of this.masks.laid.keys()) Filter.#count(block, counts);
    return { counts, failing: this.#checker.failing };
  }

  /** @param {Block} block @param {Counts} counts */
  static #count(block, counts) {
    for (const { category } of block.spans) counts[category] = (counts[category] ?? 0) + 1;
  }

  /** The hidden blocks that are revealed together with `block`. @param {Block} block */
  groupOf(block) {
    if (this.#config.style !== "post") return [block];
    const post = postOf(block);
    return [...this.masks.laid.keys()].filter((other) => other === block || post.contains(other.element));
  }

  /** @param {Block[]} blocks @param {boolean} revealed */
  setRevealed(blocks, revealed) {
    for (const { element, text } of blocks) {
      const texts = this.#revealed.get(element) ?? new Set();
      texts[revealed ? "add" : "delete"](text);
      this.#revealed.set(element, texts);
      for (const block of this.#blocks.get(element) ?? []) this.#mask(block);
    }
  }

  /** Replaces the blocks of an element. @param {Element} element @param {Reading} reading */
  *#update(element, reading) {
    const fresh = [];
    for (const block of Block.allIn(element, reading)) {
      fresh.push(block);
      yield;
    }
    const old = this.#blocks.get(element) ?? [];
    this.#blocks.set(element, fresh);
    if (!fresh.length) this.#blocks.delete(element);
    for (const block of fresh) {
      for (const earlier of old) block.inherit(earlier);
      const verdict = this.#checker.verdictOn(block.text);
      if (verdict) {
        this.#settle(block, verdict, false);
      } else {
        this.#checker.add(block);
        this.#mask(block);
        this.#veilBlock(block);
      }
      yield;
    }
    for (const block of old) this.#drop(block);
  }

  /** @param {Block} block @param {Span[]} spans @param {boolean} isNew */
  #settle(block, spans, isNew) {
    Object.assign(block, { spans, checked: true });
    if (isNew && !block.counted) Filter.#count(block, this.#uncounted);
    block.counted = spans.length > 0;
    this.#mask(block);
    this.#veil.lift(block);
    for (const range of block.ranges()) this.#shown.add(range.startContainer);
    if (spans.length) return;
    const others = this.#blocks.get(block.element)?.filter((other) => other !== block);
    if (others?.length) this.#blocks.set(block.element, others);
    else this.#blocks.delete(block.element);
  }

  /** @param {Block} block */
  #mask(block) {
    const hidden = block.spans.length > 0 && !this.#revealed.get(block.element)?.has(block.text);
    if (hidden || this.masks.laid.has(block)) this.report();
    if (!hidden) return this.masks.lift(block);
    if (this.#config.style !== "post") {
      return this.masks.lay(
        block,
        block.spans.flatMap((span) => block.ranges(span)),
      );
    }
    const post = postOf(block);
    const around = post === block.element ? [] : textRangesIn(post);
    const pictures = post.matches("html, body") ? [] : post.querySelectorAll("img, video, canvas");
    return this.masks.lay(block, [...block.ranges(), ...around], [...pictures]);
  }

  /** @param {Block} block */
  #drop(block) {
    if (this.masks.laid.has(block)) this.report();
    this.#checker.remove(block);
    this.masks.lift(block);
    this.#veil.lift(block);
  }

  *#dropDeparted() {
    for (const [element, blocks] of this.#blocks) {
      yield;
      if (element.isConnected && !(this.masks.laid.has(blocks[0]) && !isReadable(element))) continue;
      this.#blocks.delete(element);
      for (const block of blocks) this.#drop(block);
    }
  }

  #isVeiling() {
    const { online, hideUntilChecked, hideWhenAway } = this.#config;
    return online && !this.#checker.failing ? hideUntilChecked : hideWhenAway;
  }

  /** @param {Node} node */
  #veilArrival(node) {
    this.#shown.delete(node);
    if (isReadable(node)) this.#veil.lay(node, [rangeIn(node)]);
  }

  /** @param {Block} block */
  #veilBlock(block) {
    if (block.checked || !this.#isVeiling()) return;
    const unseen = block.ranges().filter((range) => !this.#shown.has(range.startContainer));
    this.#veil.lay(block, unseen);
  }

  #redrawVeil() {
    this.report();
    if (!this.#isVeiling()) this.#veil.liftAll();
    else if (this.#config.hideWhenAway) this.#watcher.readEverything();
  }

  /** Has the icon redrawn and the history brought up to date, soon. */
  report() {
    if (this.#reportDue) return;
    this.#reportDue = true;
    setTimeout(() => {
      askBackground({ type: "report", counts: this.#uncounted });
      this.#uncounted = {};
      this.#reportDue = false;
    }, REPORT_MS);
  }
}
