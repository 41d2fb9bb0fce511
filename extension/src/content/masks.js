// Hides text without changing the DOM: highlights cover the letters, and finished animations
// restyle what a highlight cannot reach (SVG text, high-contrast mode, the pictures in a hidden post).

const POST = "article, [role=article], [role=listitem], li, blockquote, tr, .post, .comment, .message";
/** Beyond this many characters of other text, the element is a page or a thread rather than a post. */
const POST_EXTRA_CHARACTERS = 1200;
/** This mode paints every highlight in legible colours. */
const HIGH_CONTRAST = matchMedia("(forced-colors: active)");
const BLURRED_WHOLE = { filter: "blur(0.5em)" };

/** The post around a block, or else the block itself. @param {Block} block */
function postOf({ element, text }) {
  for (let post = /** @type {Element | null} */ (element); post; post = parentOf(post)) {
    if (!post.matches(POST)) continue;
    const isOnePost =
      post.getElementsByTagName("*").length < LARGE_CHANGE &&
      !post.querySelector("article, [role=article]") &&
      collapseSpace(post.textContent ?? "").length <= text.length + POST_EXTRA_CHARACTERS;
    return isOnePost ? post : element;
  }
  return element;
}

/** @param {Element} element */
function* textRangesIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (isReadable(walker.currentNode)) yield rangeIn(walker.currentNode);
}

/** The nearest element with a box of its own around `range`. @param {StaticRange} range */
function holderOf(range) {
  let holder = elementAt(range.startContainer);
  while (holder && getComputedStyle(holder).display === "contents") holder = parentOf(holder);
  return holder;
}

/** @param {Element} element @param {Keyframe} style */
function restyle(element, style) {
  const animation = element.animate([style, style], { fill: "forwards" });
  // Otherwise the browser drops it when a later mask restyles the same element.
  animation.persist();
  return animation;
}

/** @type {CSSStyleSheet | undefined} */
let maskSheet;

/** masks.css, for shadow roots. It fills a moment after the first call. */
function getMaskSheet() {
  if (!maskSheet)
    askBackground({ type: "maskStyles" }).then(({ value }) => maskSheet?.replaceSync(value ?? ""));
  return (maskSheet ??= new CSSStyleSheet());
}

/** The manifest's CSS misses shadow roots in Firefox, and in Chrome sizes the blur by the host's font. @param {ShadowRoot} root */
function styleShadowRoot(root) {
  // Firefox shows a content script this list only on the page's own view of the root.
  const sheets = (root.wrappedJSObject ?? root).adoptedStyleSheets;
  if (!sheets.includes(getMaskSheet())) sheets.push(getMaskSheet());
}

/** A set of masks of one look. Each is laid under a key, and lifted by it. @template Key */
class Masks {
  /** @type {Map<Key, {ranges: StaticRange[], roots: ShadowRoot[], covered: Element[], animations: Animation[]}>} */
  laid = new Map();
  #highlight = new Highlight();
  #name;

  /** @param {"blur" | "bar" | "veil"} look */
  constructor(look) {
    this.#name = `hateblur-${look}`;
    // Above any highlight of the page's own, and a verdict above a veil.
    this.#highlight.priority = look === "veil" ? 2 ** 30 : 2 ** 30 + 1;
  }

  /** Pages may reset the highlight registry or their adopted style sheets, so call this now and then. */
  restore() {
    if (this.laid.size) this.#register();
    for (const root of new Set([...this.laid.values()].flatMap(({ roots }) => roots))) styleShadowRoot(root);
  }

  #register() {
    if (CSS.highlights.get(this.#name) !== this.#highlight) CSS.highlights.set(this.#name, this.#highlight);
  }

  /** @param {Key} key @param {StaticRange[]} ranges @param {Element[]} [pictures] */
  lay(key, ranges, pictures = []) {
    this.lift(key);
    if (!ranges.length) return;
    for (const range of ranges) this.#highlight.add(range);
    const beyondHighlights = ranges.filter(
      (range) => HIGH_CONTRAST.matches || range.startContainer.parentNode instanceof SVGTextContentElement,
    );
    const holders = [...new Set(beyondHighlights.flatMap((range) => holderOf(range) ?? []))];
    const animations = [
      ...holders.map((holder) =>
        restyle(holder, holder instanceof SVGElement ? { opacity: 0 } : BLURRED_WHOLE),
      ),
      ...pictures.map((picture) => restyle(picture, { filter: "contrast(0)" })),
    ];
    const roots = ranges
      .map((range) => range.startContainer.getRootNode())
      .filter((root) => root instanceof ShadowRoot);
    this.laid.set(key, { ranges, roots, covered: [...holders, ...pictures], animations });
    this.#register();
    roots.forEach(styleShadowRoot);
  }

  /** @param {Key} key */
  lift(key) {
    const mask = this.laid.get(key);
    if (!mask) return;
    this.laid.delete(key);
    for (const range of mask.ranges) this.#highlight.delete(range);
    for (const animation of mask.animations) animation.cancel();
  }

  liftAll() {
    for (const key of this.laid.keys()) this.lift(key);
  }
}
