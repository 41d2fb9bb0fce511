// The background script's entry: it routes the browser's events and the other scripts' messages.

import { pageConfig, siteOf } from "../rules.js";
import { act } from "./actions.js";
import { scan } from "./scans.js";
import { Refusal } from "./server.js";
import { call, follow, getStatus, refresh } from "./status.js";
import { applyEverywhere, framesOf, joinOpenTabs, tell, updateIcon, viewOf } from "./tabs.js";
import { askForPin, unlock } from "./unlock.js";

/** @typedef {{tabId: number, frameId: number, url?: string, incognito: boolean}} Frame */

/** @type {Record<string, (message: any, frame: Frame) => Promise<unknown>>} */
const FROM_PAGES = {
  config: async (_, { url }) => pageConfig(await getStatus(), url),
  scan: ({ texts, urgent }, { url }) => scan(texts, siteOf(url), urgent),
  maskStyles: async () => (await fetch("/content/masks.css")).text(),
  async report({ counts }, { tabId, url, incognito }) {
    updateIcon(tabId);
    if (Object.keys(counts).length && !incognito && (await getStatus()).settings.history) {
      await call("POST", "/v1/counts", { body: { site: siteOf(url), counts } });
    }
  },
  async act({ action, ticket }, { tabId, frameId }) {
    if (!["reveal", "correct", "undo"].includes(action.kind)) throw new Refusal("managed");
    return act(action).catch(async (error) => {
      if (error.code === "pin_required") await askForPin({ action, ticket, tabId, frameId });
      throw error;
    });
  },
  // The keys were pressed in a frame with nothing hidden; another frame may have something.
  async revealNext(_, { tabId }) {
    const frame = (await framesOf(tabId)).find(({ counts }) => Object.keys(counts).length);
    if (frame) await tell(tabId, { type: "revealNext" }, frame.frameId);
  },
};

/** @type {Record<string, (message: any) => Promise<unknown>>} */
const FROM_OWN_PAGES = {
  status: refresh,
  view: ({ tabId }) => viewOf(tabId),
  act: ({ action, pin }) => act(action, pin),
  unlock: ({ pin }) => unlock(pin),
  scan: ({ texts }) => scan(texts, "", true),
};

/** @param {{type: string}} message @param {chrome.runtime.MessageSender} sender */
async function answer(message, { url, tab, frameId = 0 }) {
  if (url?.startsWith(chrome.runtime.getURL(""))) return FROM_OWN_PAGES[message.type](message);
  if (tab?.id === undefined) return undefined;
  // Frames follow the rule of the site in the address bar.
  const frame = { tabId: tab.id, frameId, url: frameId === 0 ? url : tab.url, incognito: tab.incognito };
  return FROM_PAGES[message.type](message, frame);
}

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  answer(message, sender).then(
    (value) => reply({ value }),
    (error) => reply({ error: { code: error.code, message: error.message, retryInMs: error.retryInMs } }),
  );
  return true;
});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "hide",
    title: chrome.i18n.getMessage("hideThis"),
    contexts: ["selection"],
  });
  applyEverywhere(await refresh());
  joinOpenTabs();
  if (reason === "install") chrome.tabs.create({ url: chrome.runtime.getURL("ui/welcome.html") });
});

chrome.runtime.onStartup.addListener(async () => applyEverywhere(await refresh()));
chrome.permissions.onAdded.addListener(() => refresh().then(joinOpenTabs));
chrome.storage.onChanged.addListener((changes, area) => {
  if (area === "managed" || changes.address) refresh();
});
chrome.contextMenus.onClicked.addListener(({ frameId }, tab) => {
  if (tab?.id !== undefined) tell(tab.id, { type: "hideSelection" }, frameId);
});

follow(applyEverywhere);
