// Getting in, the tabs, and the notices above them.

import { showCorrections } from "./corrections.js";
import { byId, make, onSubmit, refill } from "./dom.js";
import { showHistory } from "./history.js";
import { showLock } from "./lock.js";
import { showProfiles } from "./profiles.js";
import { ask, send, usePin, useToken } from "./server.js";
import { attempt, change, events, overview, refresh, tell } from "./state.js";
import { language, moment, say, translatePage } from "./words.js";

const IDLE_MINUTES = 5;

/** @type {Record<string, () => unknown>} */
const VIEWS = { history: showHistory, profiles: showProfiles, corrections: showCorrections, lock: showLock };

const pinField = byId("sign-in-pin", HTMLInputElement);
const languageField = byId("language", HTMLSelectElement);
const isInside = () => !byId("inside").hidden;
let lastUse = Date.now();

/** @param {"no-token" | "sign-in" | "inside"} screen */
function showScreen(screen) {
  for (const id of ["no-token", "sign-in", "inside"]) byId(id).hidden = id !== screen;
  byId("tabs").hidden = !isInside();
  byId("lock-now").hidden = !(isInside() && overview.locked);
  if (screen === "sign-in") pinField.focus();
}

/** Go in if no PIN is needed; otherwise show what is. */
function enter() {
  usePin("");
  return attempt(async () => {
    if ((await (await send("GET", "settings")).json()).locked) return showScreen("sign-in");
    await refresh().catch((error) => {
      if (error.code !== "dashboard_token_required") throw error;
      showScreen("no-token");
    });
  });
}

function render() {
  showScreen("inside");
  const current = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "history";
  for (const name of Object.keys(VIEWS)) byId(`view-${name}`).hidden = name !== current;
  for (const link of byId("tabs").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${current}` ? "page" : null;
  }
  document.title = `${say(`tab.${current}`)} · hateblur`;
  showNotices();
  attempt(async () => VIEWS[current]());
}

function showNotices() {
  const { enabled, paused_until: pausedUntil } = overview.settings;
  const resume = () => ask("PATCH", "settings", { enabled: true, paused_until: null });
  const notices = overview.notices.map(({ kind, time, file }) =>
    notice(say(`notice.${kind}`, { time: moment(time), file: file ?? "" }), "notice.dismiss", () =>
      ask("DELETE", "notices"),
    ),
  );
  if (!enabled) notices.push(notice(say("notice.off"), "notice.resume", resume));
  else if (pausedUntil && pausedUntil > Date.now() / 1000) {
    notices.push(notice(say("notice.paused", { time: moment(pausedUntil) }), "notice.resume", resume));
  }
  refill(byId("notices"), notices);
}

/**
 * @param {string} message
 * @param {string} action the button's phrase
 * @param {() => Promise<unknown>} act
 */
function notice(message, action, act) {
  const button = make("button", { onclick: () => change(act) }, say(action));
  return make("div", { className: "card notice row spread" }, make("p", {}, message), button);
}

/** Take the token out of the link that `hateblur dashboard` opens. */
function takeToken() {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!token) return false;
  useToken(token);
  history.replaceState(null, "", "/");
  return true;
}

/** Reloading forgets the PIN, and leaves nothing of the dashboard in the page. */
function lockIfIdle() {
  const idle = isInside() && overview.locked && Date.now() - lastUse > IDLE_MINUTES * 60_000;
  if (idle) location.reload();
  return idle;
}

onSubmit("sign-in", () =>
  attempt(async () => {
    usePin(pinField.value);
    pinField.value = "";
    useToken((await ask("POST", "sign-in")).token);
    tell("");
    await refresh();
  }),
);
byId("lock-now").onclick = () => location.reload();
languageField.onchange = async () => {
  localStorage.setItem("language", languageField.value);
  await translatePage();
  if (isInside()) render();
};
events.addEventListener("changed", render);
events.addEventListener("shut-out", enter);
addEventListener("hashchange", () => {
  tell("");
  if (takeToken()) enter();
  else if (isInside()) attempt(refresh);
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && isInside() && !lockIfIdle()) attempt(refresh);
});
// The Back button could otherwise bring the page back, unlocked, from the browser's memory.
addEventListener("pageshow", (event) => event.persisted && location.reload());
for (const use of ["pointerdown", "keydown"]) {
  addEventListener(use, () => lockIfIdle() || (lastUse = Date.now()), true);
}
setInterval(lockIfIdle, 30_000);

takeToken();
languageField.value = language();
byId("gate-command").textContent =
  `hateblur dashboard${location.port === "8756" ? "" : ` --port ${location.port}`}`;
await translatePage();
await enter();
