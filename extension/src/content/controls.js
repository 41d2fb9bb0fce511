// What a user does on the page: reveal by click or keys, correct, undo, and copy.

/** The rectangles that `ranges` fill on the screen. @param {StaticRange[]} ranges */
function boxesOf(ranges) {
  const live = new Range();
  return ranges.flatMap(({ startContainer: node, startOffset, endOffset }) => {
    const { length } = /** @type {Text} */ (node);
    live.setStart(node, Math.min(startOffset, length));
    live.setEnd(node, Math.min(endOffset, length));
    return [...live.getClientRects()];
  });
}

/** Where `ranges` begin and how far down they reach; no height if they are not displayed. @param {StaticRange[]} ranges */
function boxAround(ranges) {
  const boxes = boxesOf(ranges).sort((a, b) => a.top - b.top);
  const { left = 0, top = 0 } = boxes[0] ?? {};
  return new DOMRect(left, top, 0, (boxes.at(-1)?.bottom ?? 0) - top);
}

/** @param {Node} node @param {unknown} ancestor */
function isInside(node, ancestor) {
  let element = parentOf(node);
  while (element && element !== ancestor) element = parentOf(element);
  return element !== null;
}

/** A correction matches whole words only, and a drag seldom ends exactly on one. @param {Range} range */
function growToWords(range) {
  const words = new Intl.Segmenter(undefined, { granularity: "word" });
  /** @param {Node} node @param {number} at */
  const wordAt = (node, at) => (isText(node) ? words.segment(node.data).containing(at) : undefined);
  const first = wordAt(range.startContainer, range.startOffset);
  const last = wordAt(range.endContainer, range.endOffset - 1);
  if (first) range.setStart(range.startContainer, first.index);
  if (last) range.setEnd(range.endContainer, last.index + last.segment.length);
}

/** @param {Block[]} blocks */
function reasonFor(blocks) {
  const categories = new Set(blocks.flatMap((block) => block.spans.map((span) => span.category)));
  return [...categories].map((category) => chrome.i18n.getMessage(`reason_${category}`)).join(" ");
}

/** Whether the keyboard is in a field or an editor, also one inside a shadow root. */
function isTyping() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement);) focused = inner;
  return focused !== null && !isReadable(focused) && document.activeElement?.localName !== "hateblur-card";
}

class Controls {
  #card = new Card();
  #guard = new SelectionGuard(() => this.#getFilter()?.coveredRanges() ?? []);
  #getFilter;
  /** The request whose PIN is being typed. @type {{ticket: string, resolve(reply: Reply<string[]>): void} | undefined} */
  #awaitingPin;

  /** @param {() => Filter | null} getFilter */
  constructor(getFilter) {
    this.#getFilter = getFilter;
  }

  /** Call now and then: `document.open()` erases listeners, and new masks may fall under a selection. */
  keepUp() {
    for (const type of ["click", "keydown", "copy", "wheel"]) {
      window.addEventListener(type, this.#onEvent, { capture: true, passive: type === "wheel" });
    }
    for (const type of ["selectstart", "selectionchange", "pointermove", "keydown", "scroll"]) {
      window.addEventListener(type, this.#guard.update, { capture: true, passive: true });
    }
    if (getSelection()?.type === "Range") this.#guard.update();
  }

  #onEvent = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    if (event.type === "wheel") return this.#card.close();
    const handled =
      (event.type === "click" && this.#onClick(/** @type {MouseEvent} */ (event))) ||
      (event.type === "keydown" && this.#onKey(/** @type {KeyboardEvent} */ (event))) ||
      (event.type === "copy" && this.#onCopy(/** @type {ClipboardEvent} */ (event)));
    if (handled) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };

  #hidden() {
    return [...(this.#getFilter()?.masks.laid ?? [])];
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    if (event.target === this.#card.host) return false;
    this.#card.close();
    const path = event.composedPath();
    const { clientX: x, clientY: y } = event;
    /** @param {DOMRect} box */
    const isHit = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    for (const [block, { ranges, covered }] of this.#hidden()) {
      // Comparing with the event's target rules out text that lies under a menu or a dialog.
      const targeted = ranges.filter(({ startContainer: node }) => {
        const slot = /** @type {Text} */ (node).assignedSlot;
        return isInside(node, path[0]) || (slot && path.includes(slot));
      });
      if (boxesOf(targeted).some(isHit) || covered.some((element) => element === path[0])) {
        this.#reveal(block, ranges);
        return true;
      }
    }
    return false;
  }

  /** @param {KeyboardEvent} event */
  #onKey({ code, key, altKey, shiftKey, ctrlKey, metaKey }) {
    if (key === "Escape" && this.#card.host) return (this.#card.close(), true);
    if (!altKey || !shiftKey || ctrlKey || metaKey || !this.#getFilter() || isTyping()) return false;
    if (code === "KeyH") return this.hideSelection();
    if (code !== "KeyU") return false;
    if (this.revealNext()) return true;
    askBackground({ type: "revealNext" });
    return false;
  }

  /** Copying a selection must not hand over what it hides. @param {ClipboardEvent} event */
  #onCopy({ clipboardData }) {
    const selection = getSelection();
    if (!selection || !clipboardData || isTyping()) return false;
    const blocks = this.#hidden()
      .filter(([, { ranges }]) => ranges.some((range) => isSelected(selection, range)))
      .map(([block]) => block);
    const selected = selection.toString();
    const copied = withoutHidden(selected, blocks);
    if (copied === selected) return false;
    clipboardData.setData("text/plain", copied);
    return true;
  }

  /** Reveals the first hidden text in view or below it, else the first on the page. */
  revealNext() {
    const places = this.#hidden()
      .map(([block, { ranges }]) => ({ block, ranges, box: boxAround(ranges) }))
      .filter(({ box }) => box.height > 0)
      .sort((a, b) => a.box.top - b.box.top);
    const next = places.find(({ box }) => box.bottom > 0) ?? places[0];
    if (!next) return false;
    parentOf(next.ranges[0].startContainer)?.scrollIntoView({ block: "nearest", behavior: "instant" });
    this.#reveal(next.block, next.ranges);
    return true;
  }

  hideSelection() {
    const selection = getSelection();
    if (!selection?.anchorNode || isTyping() || !isReadable(selection.anchorNode)) return false;
    if (!selection.toString().trim()) return false;
    growToWords(selection.getRangeAt(0));
    const texts = [selection.toString().trim()];
    const near = selection.getRangeAt(0).getBoundingClientRect();
    selection.removeAllRanges();
    this.#correct(near, texts, "hide", () => {});
    return true;
  }

  /** @param {string} ticket @param {Reply<string[]>} reply */
  onUnlocked(ticket, reply) {
    if (ticket === this.#awaitingPin?.ticket) this.#awaitingPin.resolve(reply);
  }

  /** @param {Block} block @param {StaticRange[]} ranges */
  async #reveal(block, ranges) {
    const near = boxAround(ranges);
    const blocks = this.#getFilter()?.groupOf(block) ?? [];
    const reason = reasonFor(blocks);
    if (!(await this.#perform({ kind: "reveal", reason }, near, reason))) return;
    const hideAgain = () => this.#getFilter()?.setRevealed(blocks, false);
    const texts = blocks.map(({ text }) => text);
    this.#getFilter()?.setRevealed(blocks, true);
    this.#card.show(near, reason, {
      hideAgain: () => (hideAgain(), this.#card.close()),
      thisIsFine: () => this.#correct(near, texts, "fine", hideAgain),
    });
  }

  /** @param {DOMRect} near @param {string[]} texts @param {"fine" | "hide"} verdict @param {() => void} onUndo */
  async #correct(near, texts, verdict, onUndo) {
    const ids = await this.#perform({ kind: "correct", texts, verdict }, near);
    if (!ids) return;
    this.#card.show(near, chrome.i18n.getMessage(`corrected_${verdict}`), {
      undo: async () => {
        if (!(await this.#perform({ kind: "undo", ids }, near))) return;
        onUndo();
        this.#card.close();
      },
    });
  }

  /** Shows why, if the action is refused. @param {Action} action @param {DOMRect} near @param {string} [preface] */
  async #perform(action, near, preface = "") {
    const ticket = String(Math.random());
    let reply = await askBackground({ type: "act", action, ticket });
    if (reply.error?.code === "pin_required") {
      reply = await new Promise((resolve) => (this.#awaitingPin = { ticket, resolve }));
    }
    if (!reply.error) return /** @type {string[]} */ (reply.value);
    const seconds = String(Math.ceil((reply.error.retryInMs ?? 0) / 1000));
    const why = chrome.i18n.getMessage(`error_${reply.error.code}`, seconds) || reply.error.message;
    this.#card.show(near, `${preface} ${why}`.trim());
    return null;
  }
}
