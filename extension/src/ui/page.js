// What all of the extension's own pages need.

const USUAL_PORT = "8756";

/** @param {string} name @param {(string | number)[]} values */
export const say = (name, ...values) => chrome.i18n.getMessage(name, values.map(String));

/** @template {HTMLElement} [T=HTMLInputElement] @param {string} id @returns {T} */
export const byId = (id) => /** @type {T} */ (document.getElementById(id));

/** Fills in each element marked `data-say`. */
export function translate() {
  document.documentElement.lang = say("language");
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.getAttribute("data-say") ?? "");
  }
}

/** @param {{type: string, [field: string]: unknown}} message @returns {Promise<Reply<any>>} */
export const ask = (message) => chrome.runtime.sendMessage(message);

/** @param {Failure} [error] */
export function explain(error) {
  if (!error) return "";
  return say(`error_${error.code}`, Math.ceil((error.retryInMs ?? 0) / 1000)) || error.message;
}

/** Calls `draw` now and whenever the status changes. @param {(status: Status) => void} draw */
export async function followStatus(draw) {
  chrome.storage.local.onChanged.addListener(
    ({ status }) => status && draw(/** @type {Status} */ (status.newValue)),
  );
  // Asking also keeps the background script awake.
  setInterval(() => ask({ type: "status" }), 10_000);
  // The last known status comes at once, even when the server hangs.
  const { status } = await chrome.storage.local.get("status");
  if (status) draw(/** @type {Status} */ (status));
  draw((await ask({ type: "status" })).value);
}

/** Fills in `#state`, and `#advice` with `#command` when there is something to do. @param {TabView["state"] | "online"} state @param {Status} status */
export function showState(state, status) {
  const advice = say(`advice_${state}`, status.server);
  const line = byId("state");
  const text = say(`state_${state}`);
  // Writing the same words again would have a screen reader repeat them.
  if (line.textContent !== text) line.textContent = text;
  line.dataset.tone = ["on", "online"].includes(state)
    ? "good"
    : advice && state !== "unreachable"
      ? "bad"
      : "";
  Object.assign(byId("advice"), { textContent: advice, hidden: !advice });
  const { port } = URL.parse(status.server) ?? {};
  byId("command").textContent =
    port && port !== USUAL_PORT ? `hateblur serve --port ${port}` : "hateblur serve";
  byId("command").hidden = state !== "away";
}

/** Firefox lets a user withhold access to sites. The request must come straight from a click. @param {() => void} then */
export async function offerPermission(then) {
  const origins = ["<all_urls>"];
  const button = byId("permit");
  button.hidden = await chrome.permissions.contains({ origins });
  button.onclick = async () => {
    button.hidden = await chrome.permissions.request({ origins });
    then();
  };
}
