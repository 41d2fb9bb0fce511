// Sample sentences as the profile would show them.

import { byId, make } from "./dom.js";
import { ask } from "./server.js";
import { percent, say } from "./words.js";

/** @import { Result, Thresholds } from "./types.js" */

const SAMPLES = ["harmless", "defence", "swearing", "rude", "insult", "stereotype", "hate"];

const peek = byId("peek", HTMLInputElement);
/** @type {[string, Thresholds] | null} */
let wanted = null;
let busy = false;

/**
 * One request at a time: while a slider is dragged, only its latest place is asked about.
 * @param {string} profileId
 * @param {Thresholds} sliders
 */
export async function showPreview(profileId, sliders) {
  wanted = [profileId, sliders];
  if (busy) return;
  busy = true;
  try {
    while (wanted) {
      const [id, thresholds] = wanted;
      wanted = null;
      const own = byId("own-sample", HTMLInputElement).value;
      const texts = [...SAMPLES.map((name) => say(`sample.${name}`)), own].filter((text) => text.trim());
      /** @type {{results: Result[]}} */
      const { results } = await ask("POST", `profiles/${id}/preview`, { texts, thresholds });
      byId("preview").replaceChildren(...results.map((result, index) => line(texts[index], result)));
    }
  } finally {
    busy = false;
  }
}

/**
 * @param {string} text
 * @param {Result} result
 */
function line(text, { spans, scores }) {
  const shown = make("span", {});
  let reached = 0;
  for (const { start, end } of spans) {
    if (end <= reached) continue;
    shown.append(text.slice(reached, start), make("mark", {}, text.slice(Math.max(start, reached), end)));
    reached = end;
  }
  shown.append(text.slice(reached));
  const category = spans[0]?.category;
  if (!category) return make("li", {}, shown, make("span", { className: "hint" }, say("preview.shown")));
  const score = category === "hate" || category === "offensive" ? ` ${percent(scores[category])}` : "";
  const reason = make("span", { className: `hint key ${category}` }, say(`category.${category}`) + score);
  return make("li", {}, shown, reason);
}

peek.onchange = () => byId("preview").classList.toggle("peek", peek.checked);
