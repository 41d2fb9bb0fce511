// The PIN, and the settings' export and import.

import { byId, download, onSubmit } from "./dom.js";
import { ask, send, usePin } from "./server.js";
import { attempt, change, overview, tell } from "./state.js";
import { say } from "./words.js";

const file = byId("settings-file", HTMLInputElement);

export function showLock() {
  byId("pin-state").textContent = say(overview.locked ? "lock.on" : "lock.off");
  byId("remove-pin").hidden = !overview.locked;
}

onSubmit("set-pin", () => {
  const pin = byId("new-pin", HTMLInputElement).value;
  if (pin !== byId("repeat-pin", HTMLInputElement).value) return tell(say("error.repeat"), true);
  return change(async () => {
    await ask("PUT", "pin", { pin });
    usePin(pin);
    byId("set-pin", HTMLFormElement).reset();
  });
});
byId("remove-pin").onclick = () => change(() => ask("DELETE", "pin"));

byId("export-settings").onclick = () =>
  attempt(async () =>
    download(await (await send("GET", "dashboard/settings")).blob(), "hateblur-settings.json"),
  );
byId("import-settings").onclick = () => file.click();
file.onchange = async () => {
  const chosen = file.files?.[0];
  if (chosen && confirm(say("backup.confirm"))) {
    await change(() => ask("PUT", "settings", chosen), "error.import");
  }
  file.value = "";
};
