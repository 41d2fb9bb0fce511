import { modeOf, ruledHost } from "../rules.js";
import { ask, byId, followStatus, offerPermission, say, showState, translate } from "./page.js";
import { perform } from "./pin.js";

const PAUSE_MINUTES = 15;

translate();
// With `?tab=ID` the popup can be opened as an ordinary page.
const tabId =
  Number(new URLSearchParams(location.search).get("tab")) ||
  (await chrome.tabs.query({ active: true, currentWindow: true }))[0].id;

/** @type {Status} */
let status;
let site = "";

async function drawTab() {
  /** @type {Reply<TabView>} */
  const { value: view } = await ask({ type: "view", tabId });
  if (!view) return;
  site = view.site;
  showState(view.state, status);
  const hidden = view.state !== "on" && !view.hidden;
  Object.assign(byId("hidden"), { hidden, textContent: say("hiddenHere", view.hidden) });
  const counts = Object.entries(view.counts).map(
    ([category, count]) => `${say(`category_${category}`)} ${count}`,
  );
  Object.assign(byId("counts"), { hidden: !view.hidden, textContent: counts.join(" · ") });
}

const isPaused = () => modeOf(status) === "paused";
/** The host whose rule is on show. A new rule leaves out "www", so as to cover the whole site. */
const host = () => ruledHost(status.settings, site) ?? site.replace(/^www\.(?=.+\.)/, "");

/** @param {Status} latest */
async function draw(latest) {
  status = latest;
  await drawTab();
  const { settings, managed, connection, server } = status;
  byId("enabled").checked = modeOf(status) !== "off";
  byId("level").value = managed.level ?? settings.level;
  byId("site-row").hidden = !site;
  byId("site-name").textContent = say("onSite", host());
  byId("site").value = (!managed.level && ruledHost(settings, site) && settings.sites[host()]) || "";
  const until = new Date(Number(settings.paused_until) * 1000).toLocaleTimeString(say("language"), {
    timeStyle: "short",
  });
  byId("pause").textContent = isPaused() ? say("resume", until) : say("pause", PAUSE_MINUTES);
  for (const id of ["enabled", "level", "site", "pause"]) {
    byId(id).disabled = connection !== "online" || Boolean(managed.level);
  }
  byId("pause").disabled ||= !settings.enabled;
  const lock = managed.level ? say("error_managed") : settings.locked ? say("locked") : "";
  Object.assign(byId("lock"), { hidden: !lock, textContent: lock });
  byId("dashboard").setAttribute("href", server);
}

/** @param {object} changes */
async function change(changes) {
  await perform({ kind: "change", changes });
  // After a refusal this puts the control back.
  await draw((await ask({ type: "status" })).value);
}

byId("enabled").onchange = () => change({ enabled: byId("enabled").checked });
byId("level").onchange = () => change({ level: byId("level").value });
byId("site").onchange = () => change({ site: { host: host(), rule: byId("site").value || null } });
byId("pause").onclick = () =>
  change({ paused_until: isPaused() ? null : Math.round(Date.now() / 1000) + PAUSE_MINUTES * 60 });

offerPermission(drawTab);
await followStatus(draw);
setInterval(drawTab, 500);
