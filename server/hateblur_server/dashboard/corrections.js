// The list of corrections made in the extension.

import { byId, download, make, refill } from "./dom.js";
import { ask, send } from "./server.js";
import { attempt, change } from "./state.js";
import { moment, say } from "./words.js";

/** @import { Correction } from "./types.js" */

const PAGE = 50;
const EXCERPT = 300;
let shown = PAGE;

export async function showCorrections() {
  /** @type {{corrections: Correction[]}} */
  const { corrections } = await ask("GET", "corrections");
  byId("corrections-empty").hidden = corrections.length > 0;
  byId("correction-actions").hidden = corrections.length === 0;
  byId("more-corrections").hidden = corrections.length <= shown;
  refill(byId("corrections"), corrections.slice(0, shown).map(line));
}

/** @param {Correction} correction */
function line({ id, text, verdict, label, created }) {
  const excerpt = text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text;
  const about = make("p", { className: "hint" }, `${say(`corrections.${verdict}`)} · ${moment(created)}`);
  const item = make("li", {}, make("div", {}, make("p", { id: `text-${id}`, dir: "auto" }, excerpt), about));
  if (verdict === "hide") {
    const options = ["offensive", "hate"].map((name) => new Option(say(`category.${name}`), name));
    const choice = make("select", { id: `label-${id}`, ariaLabel: say("corrections.label") }, ...options);
    choice.value = label;
    choice.onchange = () => change(() => ask("PATCH", `corrections/${id}`, { label: choice.value }));
    item.append(choice);
  }
  const onclick = () => change(() => send("DELETE", `corrections/${id}`));
  item.appendChild(make("button", { onclick }, say("remove"))).setAttribute("aria-describedby", `text-${id}`);
  return item;
}

byId("more-corrections").onclick = () => {
  shown += PAGE;
  attempt(showCorrections);
};
byId("export-corrections").onclick = () =>
  attempt(async () => {
    download(await (await send("GET", "dashboard/corrections.csv")).blob(), "hateblur-corrections.csv");
  });
byId("remove-corrections").onclick = () =>
  confirm(say("corrections.confirm")) && change(() => ask("DELETE", "corrections"));
