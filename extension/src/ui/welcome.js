import { ask, byId, explain, followStatus, offerPermission, say, showState, translate } from "./page.js";

const highlight = new Highlight();
CSS.highlights.set("hateblur-blur", highlight);

async function scanExample() {
  const text = byId("typed").value;
  /** @type {Reply<Span[][]>} */
  const { value, error } = await ask({ type: "scan", texts: [text] });
  if (text !== byId("typed").value) return;
  if (error) {
    byId("verdict").textContent = explain(error);
    return;
  }
  const node = new Text(text);
  byId("example").replaceChildren(node);
  highlight.clear();
  for (const { start, end } of value[0]) {
    highlight.add(
      new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: end }),
    );
  }
  const reasons = new Set(value[0].map(({ category }) => say(`reason_${category}`)));
  byId("verdict").textContent = [...reasons].join(" ") || say("nothingHidden");
}

translate();
byId("typed").value = say("example");
byId("typed").oninput = scanExample;
offerPermission(() => ask({ type: "status" }));
followStatus((status) => {
  showState(status.connection, status);
  byId("dashboard").setAttribute("href", status.server);
  byId("try").hidden = status.connection !== "online";
  if (status.connection === "online") scanExample();
});
