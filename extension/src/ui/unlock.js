import { ask, byId, explain, say, translate } from "./page.js";
import { promptForPin } from "./pin.js";

translate();
byId("reason").textContent = new URLSearchParams(location.search).get("reason") || say("locked");

async function closeWindow() {
  const tab = await chrome.tabs.getCurrent();
  if (tab?.id !== undefined) await chrome.tabs.remove(tab.id);
}

addEventListener("keydown", ({ key }) => key === "Escape" && closeWindow());
for (;;) {
  const reply = await promptForPin(byId("prompt"), (pin) => ask({ type: "unlock", pin }));
  if (!reply?.error) break;
  byId("problem").textContent = explain(reply.error);
}
closeWindow();
