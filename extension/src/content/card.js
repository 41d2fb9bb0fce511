// The small card that gives the reason and offers corrections. It is the only element we ever add
// to a page, and only while the user is looking at it. Styles are set as properties, which a page's
// content security policy does not block.

const CARD_STYLE = `all: initial; display: block; position: fixed; box-sizing: border-box;
  max-width: min(24em, calc(100vw - 16px)); padding: 12px 14px; border-radius: 10px;
  color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif;
  color: light-dark(#1b1d24, #eceef3); background: light-dark(#fff, #262932);
  border: 1px solid light-dark(#c5c9d4, #555a68); box-shadow: 0 6px 24px #0004;`;
const BUTTON_STYLE = `margin: 10px 8px 0 0; padding: 5px 11px; border-radius: 7px; font: inherit; cursor: pointer;
  color: inherit; background: light-dark(#f0f1f6, #353946); border: 1px solid light-dark(#868b99, #868b99);`;

class Card {
  /** @type {HTMLElement | null} */
  host = null;
  /** @type {Element | null} */
  #focusBefore = null;

  /**
   * @param {DOMRect} near
   * @param {string} message
   * @param {Record<string, () => void>} [buttons] by the name of their label
   */
  show(near, message, buttons = {}) {
    this.close();
    /** @param {string} tag */
    const create = (tag) =>
      /** @type {HTMLElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", tag));
    const [host, panel, text] = ["hateblur-card", "div", "div"].map(create);
    host.style.cssText = "all: initial !important; position: absolute !important";
    Object.assign(panel, {
      popover: "manual",
      role: "dialog",
      tabIndex: -1,
      ariaLabel: `hateblur: ${message}`,
    });
    panel.lang = chrome.i18n.getMessage("language");
    panel.style.cssText = CARD_STYLE;
    text.textContent = message;
    panel.append(text);
    for (const [name, onClick] of Object.entries({ ...buttons, close: () => this.close() })) {
      const button = create("button");
      button.textContent = chrome.i18n.getMessage(name);
      button.style.cssText = BUTTON_STYLE;
      button.addEventListener("click", (event) => event.isTrusted && onClick());
      panel.append(button);
    }
    host.attachShadow({ mode: "open" }).append(panel);
    // Everything outside an open modal dialog is inert.
    (document.querySelector("dialog:modal") ?? document.documentElement).append(host);
    panel.showPopover();
    const { width, height } = panel.getBoundingClientRect();
    const top = near.bottom + height + 16 < innerHeight ? near.bottom + 8 : near.top - height - 8;
    panel.style.top = `${Math.max(8, top)}px`;
    panel.style.left = `${Math.max(8, Math.min(near.left, innerWidth - width - 24))}px`;
    this.host = host;
    this.#focusBefore = document.activeElement;
    panel.focus({ preventScroll: true });
  }

  close() {
    const hadFocus = this.host && document.activeElement === this.host;
    this.host?.remove();
    this.host = null;
    if (hadFocus && this.#focusBefore instanceof HTMLElement)
      this.#focusBefore.focus({ preventScroll: true });
  }
}
