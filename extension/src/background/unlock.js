// A PIN for something asked on a web page is typed in a window of our own, where the page cannot
// watch the keys. The request waits in storage, since this script may be stopped meanwhile.

import { act } from "./actions.js";
import { tell } from "./tabs.js";

/** @typedef {{action: Action, ticket: string, tabId: number, frameId?: number, windowId?: number}} Waiting */

async function readWaiting() {
  return /** @type {Waiting | undefined} */ ((await chrome.storage.session.get("waiting")).waiting);
}

/** @param {Waiting} waiting */
export async function askForPin(waiting) {
  const earlier = (await readWaiting())?.windowId;
  if (earlier) await chrome.windows.remove(earlier).catch(() => {});
  const reason = waiting.action.kind === "reveal" ? waiting.action.reason : "";
  const opened = await chrome.windows.create({
    url: chrome.runtime.getURL(`ui/unlock.html?${new URLSearchParams({ reason })}`),
    type: "popup",
    width: 380,
    height: 340,
  });
  await chrome.storage.session.set({ waiting: { ...waiting, windowId: opened?.id } });
}

/** @param {string} pin */
export async function unlock(pin) {
  const waiting = await readWaiting();
  if (!waiting) return;
  const value = await act(waiting.action, pin);
  await chrome.storage.session.remove("waiting");
  await tell(waiting.tabId, { type: "unlocked", ticket: waiting.ticket, reply: { value } }, waiting.frameId);
}
