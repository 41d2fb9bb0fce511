// The content scripts' entry: it starts and stops the filter as the background script says.

const KEEP_UP_MS = 250;
/** Asking keeps the background script, which follows the server, awake while a page is on show. */
const HEARTBEAT_MS = 10_000;

/** @type {Filter | null} */
let filter = null;
let configured = false;
/** @type {number | undefined} */
let resumeTimer;
const controls = new Controls(() => filter);

/** @param {PageConfig} config */
function configure(config) {
  configured = true;
  clearTimeout(resumeTimer);
  // Timers overflow after 24 days.
  if (config.resumeAt)
    resumeTimer = setTimeout(askForConfig, Math.min(config.resumeAt - Date.now() + 50, 1e9));
  if (config.active) {
    filter?.configure(config);
    filter ??= new Filter(config);
  } else {
    filter?.stop();
    filter = null;
  }
  if (window === top) askBackground({ type: "report", counts: {} });
}

async function askForConfig() {
  const { value } = await askBackground({ type: "config" });
  if (value) configure(value);
}

globalThis.hateblur = {
  summary: () => filter?.summary() ?? { counts: {}, failing: false },
  startVeiled() {
    if (configured) return;
    filter ??= new Filter({
      active: true,
      online: false,
      resumeAt: null,
      revision: "",
      style: "blur",
      hideUntilChecked: true,
      hideWhenAway: true,
    });
  },
};

chrome.runtime.onMessage.addListener((/** @type {BackgroundToPage} */ message) => {
  if (message.type === "configure") configure(message.config);
  if (message.type === "unlocked") controls.onUnlocked(message.ticket, message.reply);
  if (message.type === "hideSelection") controls.hideSelection();
  if (message.type === "revealNext") controls.revealNext();
});

const timers = [
  setInterval(() => {
    // The extension was removed or updated: leave the page to its successor.
    if (!chrome.runtime?.id) {
      timers.forEach(clearInterval);
      filter?.stop();
      filter = null;
    } else if (filter && !document.hidden) {
      controls.keepUp();
      filter.keepUp();
    }
  }, KEEP_UP_MS),
  setInterval(() => (!configured || (window === top && !document.hidden)) && askForConfig(), HEARTBEAT_MS),
];

// A tab that slept, or a page back from history, may have missed a change of settings.
document.addEventListener("visibilitychange", () => document.hidden || askForConfig());
// Style sheets that came late may have changed what is a block.
window.addEventListener("load", () => filter?.readEverything());
HIGH_CONTRAST.addEventListener("change", () => filter?.readEverything());
controls.keepUp();
if (globalThis.hateblurStartsVeiled) globalThis.hateblur.startVeiled();
askForConfig();
