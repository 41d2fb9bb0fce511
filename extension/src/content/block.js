// One text for the server, and the way back from its offsets to the page's text nodes.

// Far longer than a post, which must reach the model whole. A longer block goes in several parts.
const LONGEST_TEXT = 10_000;
const WORTH_CHECKING = /[\p{L}\p{So}\p{Extended_Pictographic}]/u;
const UNEVEN_SPACE = /\s{2,}|[^\S \n]/g;

/** Whitespace as the browser shows it. @param {string} raw */
function collapseSpace(raw) {
  return raw.trim().replace(UNEVEN_SPACE, (space) => (space.includes("\n") ? "\n" : " "));
}

class Block {
  /** What to hide. Until `checked`, these are carried over from the block's earlier text. @type {Span[]} */
  spans = [];
  checked = false;
  /** Whether the history has counted it. */
  counted = false;
  #reading;
  #raw;
  #from;

  /** @param {Element} element @param {Reading} reading @param {number} from @param {number} to */
  constructor(element, reading, from, to) {
    const raw = reading.raw.slice(from, to);
    this.element = element;
    this.text = collapseSpace(raw);
    this.#reading = reading;
    this.#raw = raw.trimStart();
    this.#from = to - this.#raw.length;
  }

  /** Every text in a reading, with nothing left out. @param {Element} element @param {Reading} reading */
  static *allIn(element, reading) {
    for (let from = 0, to; from < reading.raw.length; from = to) {
      to = from + Block.#lengthOfPart(reading.raw.slice(from, from + LONGEST_TEXT + 1));
      if (WORTH_CHECKING.test(reading.raw.slice(from, to))) yield new Block(element, reading, from, to);
    }
  }

  /** A part ends at a line, else a sentence, else a word, else a whole character. @param {string} raw */
  static #lengthOfPart(raw) {
    if (raw.length <= LONGEST_TEXT) return raw.length;
    const cut = ["\n", ". ", " "].map((mark) => raw.lastIndexOf(mark)).find((at) => at > LONGEST_TEXT / 2);
    return cut ? cut + 1 : LONGEST_TEXT - Number(/[\udc00-\udfff]$/.test(raw));
  }

  /** @param {number} offset in `text` @returns {number} the same place in the reading */
  #place(offset) {
    let place = offset;
    for (const space of this.#raw.matchAll(UNEVEN_SPACE)) {
      if (space.index >= place) break;
      place += space[0].length - 1;
    }
    return this.#from + place;
  }

  /**
   * One range for each text node, because a range cannot cross into a shadow root. They are static:
   * the browser must adjust every live range on every change to the page.
   * @param {{start: number, end: number}} [span] the whole text by default
   */
  ranges({ start, end } = { start: 0, end: this.text.length }) {
    const [from, to] = [this.#place(start), this.#place(end)];
    return this.#reading.pieces
      .filter(({ at, length }) => at < to && at + length > from)
      .map(({ node, at, length }) => rangeIn(node, Math.max(from - at, 0), Math.min(to - at, length)));
  }

  /** Keeps words hidden that were hidden in `earlier`, until this text has its own verdict. @param {Block} earlier */
  inherit(earlier) {
    for (const span of earlier.spans) {
      const same = earlier.text === this.text;
      const start = same ? span.start : this.text.indexOf(earlier.text.slice(span.start, span.end));
      if (start < 0) continue;
      this.spans.push({ ...span, start, end: start + span.end - span.start });
      this.counted ||= earlier.counted;
    }
  }
}

/** @param {Node} node @param {number} [startOffset] @param {number} [endOffset] */
function rangeIn(node, startOffset = 0, endOffset = isText(node) ? node.length : node.childNodes.length) {
  return new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset });
}
