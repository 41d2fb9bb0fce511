// HTTP calls to the hateblur server. Only the background script makes them: a content script's
// request would carry the page's origin, which the server refuses.

import { DEFAULT_SERVER } from "../defaults.js";

// Longer than the server's 20 s wait for a change, shorter than Chrome's 30 s limit on a worker's fetch.
const TIMEOUT_MS = 27_000;

export class Refusal extends Error {
  /** @param {string} code @param {string} [message] @param {number} [retryInMs] */
  constructor(code, message = code, retryInMs) {
    super(message);
    this.code = code;
    this.retryInMs = retryInMs;
  }
}

/** @returns {Promise<Managed>} */
export function readManaged() {
  // Firefox throws when there is no policy.
  return chrome.storage.managed.get().catch(() => ({}));
}

/** @param {Managed} managed @returns {Promise<Address>} */
export async function readAddress(managed) {
  const { address } = /** @type {{address?: Address}} */ (await chrome.storage.local.get("address"));
  const own = address ?? { server: DEFAULT_SERVER, token: "" };
  return { server: managed.server ?? own.server, token: managed.token ?? own.token };
}

/** Retry-After holds either seconds or a date. @param {Response} response */
function readRetryAfter(response) {
  const header = response.headers.get("Retry-After") ?? "";
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? wait : 1000;
}

/**
 * @param {Address} address
 * @param {string} method
 * @param {string} path
 * @param {{body?: object, pin?: string, timeoutMs?: number}} [options]
 * @returns {Promise<any>} the reply's JSON
 * @throws {Refusal} "away", "busy", "refused", or the server's own code
 */
export async function request(address, method, path, { body, pin, timeoutMs = TIMEOUT_MS } = {}) {
  let response, reply;
  try {
    response = await fetch(address.server.replace(/\/+$/, "") + path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(address.token && { Authorization: `Bearer ${address.token}` }),
        ...(pin && { "X-Hateblur-Pin": pin }),
      },
      cache: "no-store",
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(timeoutMs),
    });
    // A proxy's 503 or 401 need not be JSON.
    reply = [204, 401, 503].includes(response.status) ? null : await response.json();
  } catch {
    throw new Refusal("away");
  }
  if (response.ok) return reply;
  if (response.status === 401) throw new Refusal("refused");
  if (response.status === 503) throw new Refusal("busy", "busy", readRetryAfter(response));
  throw new Refusal(reply?.error?.code ?? "away", reply?.error?.message, readRetryAfter(response));
}
