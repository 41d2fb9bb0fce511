// Follows the server: whether it answers, and the settings in force.
// The browser stops this script when it is idle, so the last status is kept in storage. That is
// also how a locked profile stays locked while the server is away.

import { DEFAULT_SERVER } from "../defaults.js";
import { readAddress, readManaged, Refusal, request } from "./server.js";

const RETRY_MS = 1500;
const QUICK_TIMEOUT_MS = 4000;

/** @type {Status} */
const BEFORE_FIRST_CONTACT = {
  connection: "away",
  server: DEFAULT_SERVER,
  model: "",
  managed: {},
  settings: {
    revision: "",
    enabled: true,
    paused_until: null,
    level: "standard",
    style: "blur",
    hide_until_checked: false,
    hide_when_away: false,
    locked: false,
    history: false,
    sites: {},
  },
};

let current = chrome.storage.local
  .get("status")
  .then(({ status }) => /** @type {Status} */ (status ?? BEFORE_FIRST_CONTACT));
/** @type {(status: Status) => void} */
let onChange = () => {};

export const getStatus = () => current;

/** Calls the server that is in force. @param {string} method @param {string} path @param {Parameters<typeof request>[3]} [options] */
export async function call(method, path, options) {
  return request(await readAddress((await current).managed), method, path, options);
}

/** @param {Status} last @returns {Promise<Status>} */
async function fetchStatus(last) {
  const managed = await readManaged();
  const address = await readAddress(managed);
  const known = { ...last, managed, server: address.server };
  try {
    const options = { timeoutMs: QUICK_TIMEOUT_MS };
    const [{ model }, settings] = await Promise.all([
      request(address, "GET", "/v1/health", options),
      request(address, "GET", "/v1/settings", options),
    ]);
    // Some other program may hold the port.
    if (!model || !settings?.sites) throw new Refusal("away");
    return { ...known, connection: "online", model, settings };
  } catch (error) {
    const { code } = /** @type {Refusal} */ (error);
    return code === "busy" ? known : { ...known, connection: code === "refused" ? code : "away" };
  }
}

let refreshing = current;

/** Asks the server afresh. Calls take turns, so an old answer never replaces a newer one. */
export function refresh() {
  refreshing = refreshing.then(async (last) => {
    const status = await fetchStatus(last);
    if (JSON.stringify(status) !== JSON.stringify(last)) {
      current = Promise.resolve(status);
      chrome.storage.local.set({ status });
      onChange(status);
    }
    return status;
  });
  return refreshing;
}

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Reports every change for as long as this script runs. @param {(status: Status) => void} listener */
export async function follow(listener) {
  onChange = listener;
  for (;;) {
    const { connection, settings } = await refresh();
    // A server with many waiters answers at once, so a wait that found no change sets the pace.
    const pace = sleep(RETRY_MS);
    if (connection === "online") {
      try {
        const latest = await call("GET", `/v1/settings?after=${encodeURIComponent(settings.revision)}`);
        if (latest.revision !== settings.revision) continue;
      } catch (error) {
        const { code, retryInMs = 0 } = /** @type {Refusal} */ (error);
        await (code === "busy" ? sleep(retryInMs) : refresh());
      }
    }
    await pace;
  }
}
