// What a user can ask for. The server checks the PIN; the extension never stores it.

import { readAddress, Refusal, request } from "./server.js";
import { call, getStatus, refresh } from "./status.js";

/** Passes if the PIN is right, or if there is none. @param {string} [pin] */
async function provePin(pin) {
  const { settings, connection } = await getStatus();
  if (settings.locked || connection === "online") await call("POST", "/v1/reveal", { pin });
}

/** @param {Address} address @param {string} [pin] */
async function connect(address, pin) {
  const { server } = await readAddress((await getStatus()).managed);
  // Moving to a server without a PIN would lift the lock, so the present server must agree.
  if (address.server !== server) await provePin(pin);
  const settings = await request(address, "GET", "/v1/settings", { timeoutMs: 5000 }).catch((error) => {
    throw error.code === "away" ? new Refusal("not_found_there") : error;
  });
  if (!settings?.sites) throw new Refusal("not_found_there");
  await chrome.storage.local.set({ address });
}

/** @param {Action} action @param {string} [pin] @returns {Promise<string[]>} the ids of new corrections */
export async function act(action, pin) {
  const uncovers = action.kind === "reveal" || (action.kind === "correct" && action.verdict === "fine");
  if (uncovers && (await getStatus()).managed.allowReveal === false) throw new Refusal("managed");
  const ids = [];
  switch (action.kind) {
    case "reveal":
      await provePin(pin);
      return [];
    case "correct":
      for (const text of action.texts) {
        ids.push(
          (await call("POST", "/v1/corrections", { body: { text, verdict: action.verdict }, pin })).id,
        );
      }
      break;
    case "undo":
      for (const id of action.ids) await call("DELETE", `/v1/corrections/${encodeURIComponent(id)}`, { pin });
      break;
    case "change":
      await call("PATCH", "/v1/settings", { body: action.changes, pin });
      break;
    case "connect":
      await connect(action.address, pin);
  }
  await refresh();
  return ids;
}
