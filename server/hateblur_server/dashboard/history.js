// Charts of how much was hidden.

import { byId, make } from "./dom.js";
import { ask } from "./server.js";
import { attempt, change, overview } from "./state.js";
import { count, day, say } from "./words.js";

/** @import { Category, Counts, History, Tally } from "./types.js" */

/** @type {Category[]} */
const CATEGORIES = ["hate", "offensive", "profanity", "custom"];

const period = byId("period", HTMLSelectElement);
const keep = byId("keep-history", HTMLInputElement);

/** @param {Counts} counts */
const total = (counts) => CATEGORIES.reduce((sum, category) => sum + (counts[category] ?? 0), 0);

/** @param {Tally[]} tallies */
const largest = (tallies) => Math.max(1, ...tallies.map(({ counts }) => total(counts)));

/** @param {Category} category */
const key = (category) => make("span", { className: `key ${category}` }, say(`category.${category}`));

export async function showHistory() {
  keep.checked = overview.settings.history;
  /** @type {History} */
  const { days, sites, categories } = await ask("GET", `history?days=${period.value}`);
  byId("history-empty").hidden = total(categories) > 0;
  byId("charts").hidden = total(categories) === 0;
  showDays(days);
  showDayTable(days);
  const most = Math.max(1, ...Object.values(categories));
  byId("by-category").replaceChildren(
    ...CATEGORIES.map((category) => row(key(category), { [category]: categories[category] }, most)),
  );
  byId("by-site").replaceChildren(
    ...sites.map(({ name, counts }) => row(name || say("history.files"), counts, largest(sites))),
  );
}

/** @param {Tally[]} days */
function showDays(days) {
  const top = largest(days);
  const columns = days.map(({ name, counts }) => bar(day(name), counts, top, "height"));
  const marks = [days[0], days[days.length >> 1], days[days.length - 1]];
  byId("by-day").replaceChildren(
    make(
      "div",
      { className: "row spread hint" },
      count(top),
      make("div", { className: "row" }, ...CATEGORIES.map(key)),
    ),
    make("div", { className: "plot" }, ...columns),
    make("div", { className: "row spread hint" }, ...marks.map(({ name }) => make("span", {}, day(name)))),
  );
}

/** @param {Tally[]} days */
function showDayTable(days) {
  const titles = [say("history.day"), ...CATEGORIES.map((category) => say(`category.${category}`))];
  const rows = days
    .filter(({ counts }) => total(counts))
    .map(({ name, counts }) => [day(name), ...CATEGORIES.map((category) => count(counts[category] ?? 0))]);
  byId("day-table").replaceChildren(
    make("tr", {}, ...titles.map((title) => make("th", { scope: "col" }, title))),
    ...rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)))),
  );
}

/**
 * @param {HTMLElement | string} name
 * @param {Counts} counts
 * @param {number} top the count that fills the row
 */
function row(name, counts, top) {
  const label = make("span", {}, name);
  const drawn = bar(label.textContent ?? "", counts, top, "width");
  return make("li", {}, label, drawn, make("span", {}, count(total(counts))));
}

/**
 * @param {string} name
 * @param {Counts} counts
 * @param {number} top the count that fills the space
 * @param {"width" | "height"} length
 */
function bar(name, counts, top, length) {
  const drawn = make("div", { title: name });
  drawn.style[length] = `${(100 * total(counts)) / top}%`;
  for (const category of CATEGORIES.filter((each) => counts[each])) {
    const segment = drawn.appendChild(make("span", { className: `segment ${category}` }));
    segment.style.flexGrow = String(counts[category]);
    drawn.title += `\n${say(`category.${category}`)}: ${count(counts[category] ?? 0)}`;
  }
  return drawn;
}

period.onchange = () => attempt(showHistory);
keep.onchange = () => {
  const history = keep.checked;
  change(() => ask("PATCH", "settings", { history }));
};
byId("erase-history").onclick = () =>
  confirm(say("history.confirm")) && change(() => ask("DELETE", "history"));
