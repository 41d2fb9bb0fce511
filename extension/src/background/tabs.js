// Keeps open tabs, and the icon above them, in step with the status.

import { modeOf, pageConfig, siteOf } from "../rules.js";
import { getStatus } from "./status.js";

const [CONTENT] = chrome.runtime.getManifest().content_scripts ?? [];
/** States that the user did not choose, and should be warned of. */
const TROUBLE = ["away", "refused", "failing", "noPermission"];

/** @param {number} tabId @param {BackgroundToPage} message @param {number} [frameId] */
export function tell(tabId, message, frameId) {
  // The browser's own pages have nobody listening.
  return chrome.tabs.sendMessage(tabId, message, { frameId }).catch(() => {});
}

/** Asks each frame how it is doing. Nothing is remembered, so nothing goes stale. @param {number} tabId */
export async function framesOf(tabId) {
  const frames = await chrome.scripting
    .executeScript({
      target: { tabId, allFrames: true },
      injectImmediately: true,
      func: () => globalThis.hateblur?.summary(),
    })
    .catch(() => []);
  return frames.flatMap((frame) => (frame?.result ? [{ frameId: frame.frameId, ...frame.result }] : []));
}

/** @param {number} tabId @returns {Promise<TabView>} */
export async function viewOf(tabId) {
  const [status, tab, frames, permitted] = await Promise.all([
    getStatus(),
    chrome.tabs.get(tabId),
    framesOf(tabId),
    chrome.permissions.contains({ origins: ["<all_urls>"] }),
  ]);
  const site = siteOf(tab.url);
  /** @type {Record<string, number>} */
  const counts = {};
  for (const [category, count] of frames.flatMap((frame) => Object.entries(frame.counts))) {
    counts[category] = (counts[category] ?? 0) + count;
  }
  const running = frames.some((frame) => frame.frameId === 0);
  const mode = modeOf(status, tab.url);
  /** @returns {TabView["state"]} */
  function state() {
    if (!running && !permitted) return "noPermission";
    if (status.connection !== "online") return status.connection;
    if (mode !== "on") return mode;
    if (!running) return "unreachable";
    return frames.some((frame) => frame.failing) ? "failing" : "on";
  }
  return { state: state(), site, counts, hidden: Object.values(counts).reduce((a, b) => a + b, 0) };
}

/** Without `tabId`, draws the icon for tabs where we do not run. @param {Pick<TabView, "state" | "hidden">} view @param {number} [tabId] */
function drawIcon({ state, hidden }, tabId) {
  const trouble = TROUBLE.includes(state);
  const count = hidden > 999 ? "999+" : String(hidden || "");
  return Promise.all([
    chrome.action.setIcon({ tabId, path: { 32: `/icons/${state === "on" ? "on" : "off"}-32.png` } }),
    chrome.action.setBadgeText({ tabId, text: trouble ? "!" : count }),
    chrome.action.setBadgeBackgroundColor({ tabId, color: trouble ? "#b3261e" : "#4a4f5c" }),
    chrome.action.setTitle({ tabId, title: `hateblur: ${chrome.i18n.getMessage(`state_${state}`)}` }),
  ]);
}

let drawing = Promise.resolve();

/** Redraws take turns, so the last one asked for is the one left on show. @param {number} tabId */
export function updateIcon(tabId) {
  const view = viewOf(tabId).catch(() => null); // the tab may have closed
  const draw = async () => {
    const seen = await Promise.race([view, new Promise((resolve) => setTimeout(resolve, 1000))]);
    if (seen) await drawIcon(seen, tabId).catch(() => {});
  };
  drawing = drawing.then(draw);
}

/** A page must know before its first paint that text starts hidden, so this cannot be a message. @param {boolean} wanted */
async function setVeiledStart(wanted) {
  const registered = (await chrome.scripting.getRegisteredContentScripts()).length > 0;
  if (registered && !wanted) await chrome.scripting.unregisterContentScripts();
  if (registered || !wanted) return;
  await chrome.scripting.registerContentScripts([
    {
      id: "early",
      js: ["content/early.js"],
      matches: ["<all_urls>"],
      runAt: "document_start",
      allFrames: true,
      matchOriginAsFallback: true,
    },
  ]);
}

let registering = Promise.resolve();

/** @param {Status} status */
export async function applyEverywhere(status) {
  const { active, online, hideUntilChecked, hideWhenAway } = pageConfig(status);
  const veiled = (active || modeOf(status) === "paused") && (online ? hideUntilChecked : hideWhenAway);
  registering = registering.then(() => setVeiledStart(veiled)).catch(console.error);
  drawIcon({ state: status.connection === "online" ? "unreachable" : status.connection, hidden: 0 });
  for (const { id, url } of await chrome.tabs.query({})) {
    if (id !== undefined) tell(id, { type: "configure", config: pageConfig(status, url) });
  }
}

/** Chrome leaves tabs that were open before the extension was installed or updated alone. */
export async function joinOpenTabs() {
  for (const { id: tabId } of await chrome.tabs.query({ discarded: false })) {
    if (tabId === undefined) continue;
    const target = { tabId, allFrames: true };
    framesOf(tabId)
      .then(async (frames) => {
        if (frames.length) return;
        await chrome.scripting.insertCSS({ target, files: CONTENT.css ?? [] });
        await chrome.scripting.executeScript({ target, files: CONTENT.js ?? [] });
      })
      .catch(() => {}); // a page closed to extensions
  }
}
