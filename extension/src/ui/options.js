import { readAddress, readManaged } from "../background/server.js";
import { ask, byId, followStatus, say, showState, translate } from "./page.js";
import { perform } from "./pin.js";

/** The address as typed, with or without a scheme; null if it is not a web address. */
function typedAddress() {
  const typed = byId("server").value.trim();
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  return url && /^https?:$/.test(url.protocol) && !/\s/.test(typed) ? url : null;
}

function warnIfRemote() {
  byId("remote").hidden = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(typedAddress()?.hostname ?? "localhost");
}

/** @param {Status} status */
function draw(status) {
  const { settings, managed, connection, server } = status;
  showState(connection, status);
  byId(`style-${settings.style}`).checked = true;
  byId("veil").checked = managed.hideUntilChecked || settings.hide_until_checked;
  byId("styles").disabled = connection !== "online";
  byId("veil").disabled = connection !== "online" || Boolean(managed.hideUntilChecked);
  for (const id of ["server", "token", "save"]) byId(id).disabled = Boolean(managed.server);
  byId("managed").hidden = !managed.server;
  byId("dashboard").setAttribute("href", server);
}

/** @param {object} changes */
async function change(changes) {
  await perform({ kind: "change", changes });
  draw((await ask({ type: "status" })).value);
}

translate();
byId("styles").onchange = ({ target }) => change({ style: /** @type {HTMLInputElement} */ (target).value });
byId("veil").onchange = () => change({ hide_until_checked: byId("veil").checked });
byId("server").oninput = warnIfRemote;
byId("address").onsubmit = async (event) => {
  event.preventDefault();
  const url = typedAddress();
  byId("saved").textContent = "";
  if (!url) {
    byId("problem").textContent = say("error_bad_address");
    return;
  }
  const address = {
    server: url.origin + url.pathname.replace(/\/+$/, ""),
    token: byId("token").value.trim(),
  };
  byId("server").value = address.server;
  if (await perform({ kind: "connect", address })) byId("saved").textContent = say("saved");
};

const policy = await readManaged();
const saved = await readAddress(policy);
byId("server").value = saved.server;
byId("token").value = policy.token ? "" : saved.token;
warnIfRemote();
followStatus(draw);
