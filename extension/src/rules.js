// What the settings and an administrator's policy mean for one site.

/** The host name of a web page; empty for files and the browser's own pages. @param {string} [url] */
export function siteOf(url = "") {
  return /^https?:/.test(url) ? new URL(url).hostname.replace(/\.$/, "") : "";
}

/** The longest host with a rule that covers `site`. @param {Settings} settings @param {string} site */
export function ruledHost(settings, site) {
  return site
    .split(".")
    .map((_, index, labels) => labels.slice(index).join("."))
    .find((host) => Object.hasOwn(settings.sites, host));
}

/** The dashboard shows abuse on purpose, in its preview and its corrections. @param {Status} status @param {string} url */
function isDashboard({ server }, url) {
  /** @param {string} address */
  const page = (address) => address.split(/[?#]/)[0].replace("//localhost", "//127.0.0.1").replace(/\/$/, "");
  return page(url) === page(server);
}

/** @param {Status} status @param {string} [url] of the tab, or none for pages in general @returns {Mode} */
export function modeOf(status, url = "") {
  const { settings, managed } = status;
  if (isDashboard(status, url)) return "dashboard";
  if (managed.level) return "on";
  if (!settings.enabled) return "off";
  if ((settings.paused_until ?? 0) * 1000 > Date.now()) return "paused";
  const host = ruledHost(settings, siteOf(url));
  return host && settings.sites[host] === "off" ? "siteOff" : "on";
}

/** @param {Status} status @param {string} [url] @returns {PageConfig} */
export function pageConfig(status, url) {
  const { settings, managed } = status;
  const mode = modeOf(status, url);
  return {
    active: mode === "on",
    online: status.connection === "online",
    resumeAt: mode === "paused" ? Number(settings.paused_until) * 1000 : null,
    revision: [status.server, status.model, settings.revision, managed.level, siteOf(url)].join(" "),
    style: settings.style,
    hideUntilChecked: managed.hideUntilChecked || settings.hide_until_checked,
    hideWhenAway: managed.hideWhenAway || settings.hide_when_away,
  };
}
