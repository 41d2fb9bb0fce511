// The browser paints a selection above every highlight, so selecting hidden text would show it.
// While a selection touches a mask, the element that holds it is blurred as a whole.

/** @param {Selection} selection @param {StaticRange} range */
function isSelected(selection, { startContainer: node, startOffset, endOffset }) {
  // Browsers do not say reliably how far a selection reaches into a shadow tree.
  if (node.getRootNode() !== document) return true;
  const { endOffset: length } = rangeIn(node);
  return Array.from({ length: selection.rangeCount }, (_, index) => selection.getRangeAt(index)).some(
    (selected) =>
      selected.startContainer.getRootNode() === document &&
      selected.comparePoint(node, Math.min(endOffset, length)) >= 0 &&
      selected.comparePoint(node, Math.min(startOffset, length)) <= 0,
  );
}

/** @param {Element} element */
function isNearView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > -2 * innerHeight && top < 3 * innerHeight;
}

class SelectionGuard {
  /** @type {Map<Element, Animation>} */
  #blurred = new Map();
  #due = false;
  #getRanges;

  /** @param {() => StaticRange[]} getRanges all that is covered */
  constructor(getRanges) {
    this.#getRanges = getRanges;
  }

  /** Call on any event that may change the selection. The blur is in place before the next paint. */
  update = () => {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.#blur(this.#holdersOfSelectedMasks());
    });
  };

  #holdersOfSelectedMasks() {
    /** @type {Set<Element>} */
    const holders = new Set();
    const selection = getSelection();
    if (selection?.type !== "Range") return holders;
    for (const range of this.#getRanges()) {
      const holder = holderOf(range);
      if (holder && isNearView(holder) && isSelected(selection, range)) holders.add(holder);
    }
    return holders;
  }

  /** @param {Set<Element>} holders */
  #blur(holders) {
    for (const [holder, animation] of this.#blurred) {
      if (holders.has(holder)) continue;
      animation.cancel();
      this.#blurred.delete(holder);
    }
    for (const holder of holders) {
      if (!this.#blurred.has(holder)) this.#blurred.set(holder, restyle(holder, BLURRED_WHOLE));
    }
  }
}

/** `text` with the hidden spans of `blocks` blacked out. @param {string} text @param {Block[]} blocks */
function withoutHidden(text, blocks) {
  const secrets = new Set(
    blocks.flatMap((block) => block.spans.map(({ start, end }) => block.text.slice(start, end))),
  );
  for (const secret of secrets) {
    const words = secret.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    text = text.replace(new RegExp(words.join("\\s*"), "gi"), "███");
  }
  return text;
}
