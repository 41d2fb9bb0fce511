// Registered only while text should start hidden. It may run before or after main.js.
globalThis.hateblurStartsVeiled = true;
globalThis.hateblur?.startVeiled();
