// The most recently used verdicts. A fingerprint stands for each text, so that a long session costs
// little memory and a long page fits whole.

const MOST_VERDICTS = 50_000;
/** Random, so that nobody can write abuse with the fingerprint of a harmless text. */
const FINGERPRINT_SEEDS = crypto.getRandomValues(new Int32Array(2));
/** @type {Span[]} */
const NOTHING_TO_HIDE = [];

/** 53 bits, from two multiplicative hashes. The browser's own digests are asynchronous. @param {string} text */
function fingerprintOf(text) {
  let low = FINGERPRINT_SEEDS[0];
  let high = FINGERPRINT_SEEDS[1];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(at), 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ text.charCodeAt(at), 0x85ebca77);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

class VerdictCache {
  /** @type {Map<number, Span[]>} */
  #verdicts = new Map();

  /** @param {string} text */
  get(text) {
    const key = fingerprintOf(text);
    const spans = this.#verdicts.get(key);
    if (spans && this.#verdicts.delete(key)) this.#verdicts.set(key, spans);
    return spans;
  }

  /** @param {string} text @param {Span[]} spans */
  set(text, spans) {
    this.#verdicts.set(fingerprintOf(text), spans.length ? spans : NOTHING_TO_HIDE);
    if (this.#verdicts.size <= MOST_VERDICTS) return;
    const [oldest] = this.#verdicts.keys();
    this.#verdicts.delete(oldest);
  }
}
