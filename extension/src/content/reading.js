// Reads the page as a person does: in blocks (a paragraph, a post, a table cell) whose text runs
// on through links, italics and shadow roots. What a user can type in is never read.

const NEVER_READ = `head, script, style, noscript, template, iframe, canvas, video, audio, title, desc,
  metadata, hateblur-card, input, textarea, select, datalist, [role=textbox], [role=searchbox],
  [contenteditable]:not([contenteditable=false i]), .monaco-editor, .CodeMirror, .cm-editor, .ace_editor`;
const SHADOW_HOST = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
/** Chrome only. Firefox opens closed shadow roots through a property of the element. */
const { dom: chromeDom } = chrome;

/**
 * The text of one block as it stands in the DOM, and where each text node begins in it.
 * @typedef {{raw: string, pieces: {node: Text, at: number, length: number}[], nested: Element[]}} Reading
 */

/** @param {Node} node @returns {node is Element} */
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

/** @param {Node} node @returns {node is Text} */
const isText = (node) => node.nodeType === Node.TEXT_NODE;

/** The parent element, or the host above the top of a shadow tree. @param {Node} node @returns {Element | null} */
function parentOf(node) {
  return node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

/** `node` if it is an element, else the element around it. @param {Node} node */
const elementAt = (node) => (isElement(node) ? node : parentOf(node));

/** @param {Element} element @returns {ShadowRoot | null} */
function shadowOf(element) {
  if (!SHADOW_HOST.test(element.localName) || !(element instanceof HTMLElement)) return null;
  return (
    element.shadowRoot ?? element.openOrClosedShadowRoot ?? chromeDom?.openOrClosedShadowRoot(element) ?? null
  );
}

/** Whether neither `node` nor anything around it is an editor or code. @param {Node} node */
function isReadable(node) {
  if (!node.isConnected || document.designMode === "on") return false;
  let element = elementAt(node);
  for (; element; element = /** @type {ShadowRoot} */ (element.getRootNode()).host) {
    if (element.closest(NEVER_READ)) return false;
  }
  return true;
}

/** @param {Element} element @param {string} [display] */
function startsBlock(element, display = getComputedStyle(element).display) {
  if (/^(inline|contents|ruby)/.test(display)) return false;
  // A mention in a post is often an inline flex box, whose children compute as blocks.
  const parent = parentOf(element);
  return !parent || display === "none" || getComputedStyle(parent).display !== "inline-flex";
}

/** The block whose text includes `node`. @param {Node} node */
function ownerOf(node) {
  let element = elementAt(node);
  while (element && element !== document.documentElement && !startsBlock(element))
    element = parentOf(element);
  return element;
}

/**
 * Reads the text of `block`, and lists the blocks nested in it without entering them.
 * It yields after each node, so that the caller can spread a large block over several tasks.
 * @param {Element} block
 * @param {(root: ShadowRoot) => void} onShadowRoot
 * @returns {Generator<void, Reading>}
 */
function* readBlock(block, onShadowRoot) {
  /** @type {Reading} */
  const reading = { raw: "", pieces: [], nested: [] };

  /** @param {Element} element @returns {Generator<void>} */
  function* readInside(element) {
    const style = getComputedStyle(element);
    const isField = style.getPropertyValue("-webkit-user-modify").startsWith("read-write");
    if (isField || /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"))) return;
    const keepsLines = style.whiteSpaceCollapse !== "collapse";
    const shadow = shadowOf(element);
    if (shadow) onShadowRoot(shadow);
    // A copy, since the page may move children while we pause.
    for (const node of [...(shadow?.childNodes ?? []), ...element.childNodes]) {
      if (isText(node)) {
        const { data } = node;
        reading.pieces.push({ node, at: reading.raw.length, length: data.length });
        reading.raw += keepsLines ? data : data.replaceAll("\n", " ");
      } else if (isElement(node) && !node.matches(NEVER_READ)) {
        yield* readElement(node);
      }
      yield;
    }
  }

  /** @param {Element} element @returns {Generator<void>} */
  function* readElement(element) {
    const { display } = getComputedStyle(element);
    if (element.localName === "br") {
      reading.raw += "\n";
    } else if (startsBlock(element, display)) {
      reading.nested.push(element);
      if (display !== "none") reading.raw += "\n";
    } else {
      // Buttons and badges stand apart by their padding, with no space in the source.
      const gap = /^(inline|contents|ruby)$/.test(display) ? "" : " ";
      reading.raw += gap;
      yield* readInside(element);
      reading.raw += gap;
    }
  }

  yield* readInside(block);
  return reading;
}
