/**
 * Sends a message to the background script. Never throws.
 * @param {{type: string, [field: string]: unknown}} message
 * @returns {Promise<Reply<any>>}
 */
async function askBackground(message) {
  try {
    const reply = await chrome.runtime.sendMessage(message);
    if (reply) return reply;
  } catch {
    // The extension was removed or reloaded under this page.
  }
  return { error: { code: "away", message: "" } };
}
