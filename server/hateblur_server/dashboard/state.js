// The settings as last read, and the one way to change them.

import { byId } from "./dom.js";
import { Refusal, ask } from "./server.js";
import { canSay, moment, say } from "./words.js";

const SHUT_OUT = ["pin_required", "wrong_pin", "too_many_attempts", "dashboard_token_required"];

/** Fires "changed" when `overview` is new, and "shut-out" when the PIN or token no longer holds. */
export const events = new EventTarget();

/** @type {import("./types.js").Overview} */
export let overview;

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();
let statusTimer = 0;

export async function refresh() {
  overview = await ask("GET", "overview");
  events.dispatchEvent(new Event("changed"));
}

/**
 * Make a change, after any earlier one, and show the settings as they then are.
 * @param {() => Promise<unknown>} act
 * @param {string} [refused] the phrase for input that the server does not accept
 * @returns {Promise<boolean>} whether it was made
 */
export function change(act, refused) {
  const made = lastChange.then(() =>
    attempt(async () => {
      await act();
      await refresh();
      tell(say("saved"));
    }, refused),
  );
  lastChange = made;
  return made;
}

/**
 * Run something that calls the server, and tell the reader if it fails.
 * @param {() => Promise<unknown>} act
 * @param {string} [refused] the phrase for input that the server does not accept
 */
export async function attempt(act, refused = "error.other") {
  try {
    await act();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (SHUT_OUT.includes(error.code)) events.dispatchEvent(new Event("shut-out"));
    const key = canSay(`error.${error.code}`) ? `error.${error.code}` : refused;
    tell(say(key, { cause: error.message, time: moment(Date.now() / 1000 + error.retryAfter + 59) }), true);
    return false;
  }
}

/**
 * @param {string} message
 * @param {boolean} failed a failure stays until something else is said
 */
export function tell(message, failed = false) {
  const status = byId("status");
  status.textContent = message;
  status.classList.toggle("failed", failed);
  clearTimeout(statusTimer);
  if (!failed) statusTimer = setTimeout(() => status.replaceChildren(), 2500);
}
