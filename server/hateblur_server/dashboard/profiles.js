// The profile being edited. Each control saves as soon as it is changed.

import { byId, make, onSubmit, refill } from "./dom.js";
import { showPreview } from "./preview.js";
import { ask } from "./server.js";
import { attempt, change, overview } from "./state.js";
import { percent, say } from "./words.js";

/** @import { Thresholds } from "./types.js" */

const SLIDERS = /** @type {const} */ (["hate", "offensive"]);
const LISTS = /** @type {const} */ (["always", "never"]);
const SWITCHES = /** @type {const} */ (["hide_until_checked", "hide_when_away"]);

const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);
const list = (/** @type {string} */ id) => byId(id, HTMLTextAreaElement);
const levels = byId("levels").querySelectorAll("input");
const style = byId("style", HTMLSelectElement);
const newRule = byId("new-rule", HTMLSelectElement);

let chosen = "";
/** @type {Thresholds} where the sliders stand, saved or not */
let sliders = { hate: null, offensive: null };
/** @type {Set<HTMLElement>} fields whose text is not saved yet, which a redraw must leave alone */
const unsaved = new Set();

const profile = () => overview.settings.profiles[chosen];
const preview = () => attempt(() => showPreview(chosen, sliders));

/**
 * @param {object} fields
 * @param {string} [refused]
 */
function save(fields, refused) {
  const path = `profiles/${chosen}`;
  return change(() => ask("PATCH", path, fields), refused);
}

export function showProfiles() {
  const { profiles, active } = overview.settings;
  if (!Object.hasOwn(profiles, chosen)) chosen = active;
  refill(byId("profile-list"), Object.keys(profiles).map(profileButton));
  byId("profile-actions").hidden = chosen === active;
  showText(input("profile-name"), profile().name);
  for (const name of LISTS) showText(list(name), profile()[name].join("\n"));
  for (const level of levels) level.checked = level.value === profile().level;
  for (const name of SWITCHES) input(name).checked = profile()[name];
  style.value = profile().style;
  refill(byId("sites"), Object.keys(profile().sites).sort().map(siteRow));
  if (!SLIDERS.some((name) => unsaved.has(input(`slider-${name}`)))) {
    sliders = { hate: null, offensive: null, ...profile().thresholds[profile().level] };
  }
  showSliders();
  preview();
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
function showText(field, text) {
  if (!unsaved.has(field)) field.value = text;
}

/** @param {string} id */
function profileButton(id) {
  const { name } = overview.settings.profiles[id];
  const onclick = () => {
    chosen = id;
    unsaved.clear();
    showProfiles();
  };
  const label = id === overview.settings.active ? say("profile.active", { name }) : name;
  return make("button", { id: `choose-${id}`, ariaPressed: String(id === chosen), onclick }, label);
}

/** @param {string} host */
function siteRow(host) {
  const options = [...newRule.options].map(({ text, value }) => new Option(text, value));
  const rule = make("select", { id: `rule-${host}`, ariaLabel: host }, ...options);
  rule.value = profile().sites[host];
  rule.onchange = () => save({ site: { host, rule: rule.value } });
  const remove = make("button", { ariaLabel: `${say("remove")} ${host}` }, say("remove"));
  remove.onclick = () => save({ site: { host, rule: null } });
  return make("li", {}, make("span", {}, host), rule, remove);
}

// A slider runs from hiding little to hiding much, so it is the threshold turned round.
function showSliders() {
  const { level } = profile();
  for (const name of SLIDERS) {
    const threshold = sliders[name] ?? overview.thresholds[level][name];
    const slider = input(`slider-${name}`);
    slider.value = String(Math.round(100 - 100 * threshold));
    slider.disabled = name === "offensive" && level === "light";
    slider.ariaValueText = say(slider.disabled ? "sliders.unused" : "sliders.from", {
      score: percent(threshold),
    });
    byId(`reading-${name}`).textContent = slider.ariaValueText;
  }
}

/**
 * Save a field when the reader has done with it, and until then keep redraws from overwriting it.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {() => object} fields
 * @param {string} [refused]
 */
function saveWhenDone(field, fields, refused) {
  field.addEventListener("input", () => unsaved.add(field));
  field.addEventListener("change", async () => {
    const sent = field.value;
    if ((await save(fields(), refused)) && field.value === sent && unsaved.delete(field)) showProfiles();
  });
}

/** @param {Thresholds} thresholds */
const atThisLevel = (thresholds) => ({
  thresholds: { ...profile().thresholds, [profile().level]: thresholds },
});

for (const name of SLIDERS) {
  const slider = input(`slider-${name}`);
  slider.oninput = () => {
    sliders = { ...sliders, [name]: (100 - slider.valueAsNumber) / 100 };
    showSliders();
    preview();
  };
  saveWhenDone(slider, () => atThisLevel(sliders));
}
for (const name of LISTS) {
  saveWhenDone(list(name), () => ({ [name]: list(name).value.split(/[\n\t,;]/) }), "error.words");
}
saveWhenDone(input("profile-name"), () => ({ name: input("profile-name").value }), "error.name");
for (const level of levels) level.onchange = () => save({ level: level.value });
for (const name of SWITCHES) input(name).onchange = () => save({ [name]: input(name).checked });
style.onchange = () => save({ style: style.value });
input("own-sample").oninput = preview;
byId("reset-sliders").onclick = () => save(atThisLevel({ hate: null, offensive: null }));

byId("use-profile").onclick = async () => {
  await change(() => ask("PATCH", "settings", { active: chosen }));
  byId(`choose-${chosen}`).focus();
};
byId("remove-profile").onclick = async () => {
  if (!confirm(say("profile.confirm", { name: profile().name }))) return;
  await change(() => ask("DELETE", `profiles/${chosen}`));
  byId(`choose-${chosen}`).focus();
};
onSubmit("add-profile", () =>
  change(async () => {
    const { settings } = await ask("POST", "profiles", { name: input("new-profile").value });
    chosen = Object.keys(settings.profiles).at(-1) ?? chosen;
    unsaved.clear();
    input("new-profile").value = "";
  }, "error.name"),
);
onSubmit("add-site", async () => {
  const site = { host: input("new-site").value, rule: newRule.value };
  if (await save({ site }, "error.site")) input("new-site").value = "";
});
