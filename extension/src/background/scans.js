// Scans for every tab. Text out of sight takes turns, so that many open tabs cannot crowd out the
// one being read, and all tabs wait together when the server says it is busy.

import { Refusal } from "./server.js";
import { call, getStatus, refresh } from "./status.js";

let busyUntil = 0;
/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/** @param {string[]} texts @param {string} site @returns {Promise<Span[][]>} */
async function send(texts, site) {
  if (Date.now() < busyUntil) throw new Refusal("busy", "busy", busyUntil - Date.now());
  const { level } = (await getStatus()).managed;
  const body = level ? { texts, level } : { texts, site: site || undefined };
  try {
    const { results } = await call("POST", "/v1/scan", { body });
    return results.map((/** @type {{spans: Span[]}} */ result) => result.spans);
  } catch (error) {
    const { code, retryInMs = 0 } = /** @type {Refusal} */ (error);
    if (code === "busy") busyUntil = Date.now() + retryInMs;
    else refresh();
    throw error;
  }
}

/** @param {string[]} texts @param {string} site @param {boolean} urgent */
export function scan(texts, site, urgent) {
  if (urgent) return send(texts, site);
  const turn = lastTurn.then(() => send(texts, site));
  lastTurn = turn.catch(() => {});
  return turn;
}
