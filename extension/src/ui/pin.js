// Asks for the PIN when the server wants one. It is held only for the one request.

import { ask, byId, explain, say } from "./page.js";

/**
 * Fills `parent` with a PIN form.
 * @param {HTMLElement} parent
 * @param {(pin: string) => Promise<Reply<unknown>>} attempt
 * @returns {Promise<Reply<unknown> | null>} the first reply that is not about the PIN, or null if cancelled
 */
export function promptForPin(parent, attempt) {
  /** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {object} properties */
  const create = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
  const input = create("input", { type: "password", required: true, autocomplete: "off" });
  const label = create("label", { textContent: say("enterPin") });
  const problem = create("p", { className: "error", role: "alert" });
  const cancel = create("button", { type: "button", textContent: say("cancel") });
  const buttons = create("div", { className: "row" });
  const form = create("form");
  label.append(input);
  buttons.append(create("button", { className: "primary", textContent: say("unlock") }), cancel);
  form.append(label, problem, buttons);
  parent.replaceChildren(form);
  input.focus();
  return new Promise((resolve) => {
    cancel.onclick = parent.oncancel = () => resolve(null);
    form.onsubmit = async (event) => {
      event.preventDefault();
      const reply = await attempt(input.value);
      input.value = "";
      problem.textContent = explain(reply.error);
      if (!["wrong_pin", "too_many_attempts"].includes(reply.error?.code ?? "")) resolve(reply);
    };
  });
}

/** Does `action`, and shows any failure in `#problem`. @param {Action} action @returns {Promise<boolean>} */
export async function perform(action) {
  /** @param {string} [pin] */
  const attempt = (pin) => ask({ type: "act", action, pin });
  /** @type {Reply<unknown> | null} */
  let reply = await attempt();
  if (["pin_required", "too_many_attempts"].includes(reply.error?.code ?? "")) {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.ariaLabel = say("enterPin");
    dialog.showModal();
    reply = await promptForPin(dialog, attempt);
    dialog.close();
    dialog.remove();
  }
  byId("problem").textContent = explain(reply?.error);
  return reply !== null && !reply.error;
}
