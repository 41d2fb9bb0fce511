// Gets a verdict for each block: first those in view, then those nearby, then the rest.

/** Small enough that the first verdicts come back in a blink. */
const BATCH_CHARACTERS = 1500;
const BATCH_TEXTS = 50;
const RETRY_MS = 2000;
/** After this long without a verdict the user is told, and hide-until-checked lifts. */
const PATIENCE_MS = 5000;

class Checker {
  /** Whether scans fail or take too long. */
  failing = false;
  #onVerdict;
  #onFailingChange;
  #isReading;
  #cache = new VerdictCache();
  /** @type {Map<Element, Set<Block>>} */
  #waiting = new Map();
  /** Waiting elements that are in view, nearby, and anywhere. @type {Set<Element>[]} */
  #queues = [new Set(), new Set(), new Set()];
  #observers = ["0px", "150%"].map((margin, rank) => this.#observeWithin(margin, this.#queues[rank]));
  /** @type {Set<string>} */
  #inFlight = new Set();
  #requests = 0;
  #online = false;
  #notBefore = 0;
  /** @type {number | undefined} */
  #wakeUp;
  /** @type {number | undefined} */
  #patience;

  /**
   * @param {(block: Block, spans: Span[], isNew: boolean) => void} onVerdict
   * @param {() => void} onFailingChange
   * @param {() => boolean} isReading
   */
  constructor(onVerdict, onFailingChange, isReading) {
    this.#isReading = isReading;
    this.#onVerdict = onVerdict;
    this.#onFailingChange = onFailingChange;
  }

  /** @param {string} margin @param {Set<Element>} queue */
  #observeWithin(margin, queue) {
    const options = { rootMargin: margin, scrollMargin: margin };
    return new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!this.#waiting.has(target)) continue;
        queue[isIntersecting ? "add" : "delete"](target);
        this.#queues[2].add(target);
      }
      this.#sendIn(0);
    }, options);
  }

  /** @param {boolean} online */
  setOnline(online) {
    if (online && !this.#online) this.#notBefore = 0;
    this.#online = online;
    this.#sendIn(0);
  }

  stop() {
    this.setOnline(false);
    this.#waiting.clear();
    clearTimeout(this.#patience);
    for (const observer of this.#observers) observer.disconnect();
  }

  forgetVerdicts() {
    this.#cache = new VerdictCache();
  }

  /** @param {string} text */
  verdictOn(text) {
    return this.#cache.get(text);
  }

  /** @param {Block} block */
  add(block) {
    const { element } = block;
    this.#waiting.set(element, (this.#waiting.get(element) ?? new Set()).add(block));
    for (const observer of this.#observers) observer.observe(element);
    // A tab in the background is not told what is in view.
    if (document.hidden) this.#queues[2].add(element);
    if (this.#queues[2].has(element)) this.#sendIn(0);
  }

  /** @param {Block} block @returns {boolean} whether it was waiting */
  remove(block) {
    const { element } = block;
    const blocks = this.#waiting.get(element);
    if (!blocks?.delete(block)) return false;
    if (!blocks.size) {
      this.#waiting.delete(element);
      for (const queue of this.#queues) queue.delete(element);
      for (const observer of this.#observers) observer.unobserve(element);
    }
    return true;
  }

  /** @param {number} ms */
  #sendIn(ms) {
    if (this.#wakeUp !== undefined && this.#notBefore > performance.now()) return;
    clearTimeout(this.#wakeUp);
    this.#wakeUp = setTimeout(() => {
      this.#wakeUp = undefined;
      this.#send();
    }, ms);
  }

  #send() {
    const wait = this.#notBefore - performance.now();
    if (!this.#online) return;
    if (wait > 0) return this.#sendIn(wait);
    for (const [rank, queue] of this.#queues.entries()) {
      // Text in view does not wait for a request that is already under way.
      if (this.#requests >= (rank === 0 ? 2 : 1)) return;
      // Text in view may be among what is still being read.
      if (rank === 2 && this.#isReading()) return this.#sendIn(100);
      const batch = this.#takeBatch(queue);
      if (batch.length) {
        this.#check(batch, rank < 2);
        return this.#sendIn(0);
      }
    }
    if (!this.#waiting.size) this.#setFailing(false);
  }

  /** @param {Set<Element>} queue */
  #takeBatch(queue) {
    /** @type {Block[]} */
    const batch = [];
    const deadline = performance.now() + SLICE_MS;
    let characters = 0;
    for (const element of queue) {
      for (const block of this.#waiting.get(element) ?? []) {
        if (characters >= BATCH_CHARACTERS || batch.length >= BATCH_TEXTS) return batch;
        if (performance.now() > deadline) return (this.#sendIn(0), batch);
        if (this.#inFlight.has(block.text)) continue;
        // An element can become an editor while it waits.
        const known = isReadable(element) ? this.#cache.get(block.text) : [];
        if (known) {
          this.#settle(block, known, false);
        } else {
          batch.push(block);
          this.#inFlight.add(block.text);
          characters += block.text.length;
        }
      }
    }
    return batch;
  }

  /** @param {Block[]} batch @param {boolean} urgent */
  async #check(batch, urgent) {
    const cache = this.#cache;
    if (urgent) this.#patience ??= setTimeout(() => this.#setFailing(true), PATIENCE_MS);
    this.#requests += 1;
    const { value, error } = await askBackground({
      type: "scan",
      texts: batch.map(({ text }) => text),
      urgent,
    });
    this.#requests -= 1;
    for (const { text } of batch) this.#inFlight.delete(text);
    if (error) {
      this.#notBefore = performance.now() + (error.code === "busy" ? Number(error.retryInMs) : RETRY_MS);
      if (error.code !== "busy") this.#setFailing(true);
    } else {
      this.#setFailing(false);
      // Verdicts made under earlier settings are of no use.
      for (const [index, block] of cache === this.#cache ? batch.entries() : []) {
        cache.set(block.text, value[index]);
        this.#settle(block, value[index], true);
      }
    }
    this.#send();
  }

  /** @param {Block} block @param {Span[]} spans @param {boolean} isNew */
  #settle(block, spans, isNew) {
    if (this.remove(block)) this.#onVerdict(block, spans, isNew);
  }

  /** @param {boolean} failing */
  #setFailing(failing) {
    clearTimeout(this.#patience);
    this.#patience = undefined;
    if (failing === this.failing) return;
    this.failing = failing;
    this.#onFailingChange();
  }
}
