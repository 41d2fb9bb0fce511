// The page's own words, in the reader's language.

const LANGUAGES = ["en", "es", "fr", "it", "vi"];

/** @type {Record<string, string>} */
let phrases = {};

export function language() {
  const wanted = [localStorage.getItem("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wanted.find((code) => code && LANGUAGES.includes(code)) ?? "en";
}

/** The language with the reader's country, if the browser names one: dates and numbers depend on it. */
const region = () => navigator.languages.find((tag) => tag.split("-")[0] === language()) ?? language();

/** Load the language, and fill in every element that names a phrase. */
export async function translatePage() {
  phrases = await (await fetch(`/dashboard/locales/${language()}.json`)).json();
  document.documentElement.lang = language();
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = say(element.getAttribute("data-text") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = say(element.getAttribute("data-label") ?? "");
    if (element instanceof HTMLInputElement) element.placeholder = element.ariaLabel;
  }
}

/**
 * @param {string} key
 * @param {Record<string, string>} [values] for the phrase's {placeholders}
 */
export function say(key, values = {}) {
  return phrases[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** @param {string} key */
export const canSay = (key) => key in phrases;

/** @param {number} number */
export const count = (number) => number.toLocaleString(region());

/** @param {number} share */
export const percent = (share) => share.toLocaleString(region(), { style: "percent" });

/** @param {number} seconds since 1970 */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString(region(), { dateStyle: "medium", timeStyle: "short" });

/** @param {string} date as YYYY-MM-DD */
export const day = (date) =>
  new Date(`${date}T12:00`).toLocaleDateString(region(), { day: "numeric", month: "short" });
