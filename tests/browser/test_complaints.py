"""What users of similar extensions complain of, numbered. The tenth is in test_real_server.py."""

import json

from playwright.sync_api import expect
from werkzeug.wrappers import Response

from .tabs import eventually

ON = "hateblur: Filtering this page"
# Notes, in every animation frame, whether each paragraph was covered when that frame was painted.
WATCH_FRAMES = """<script>
  const states = {};
  const afterFrameCallbacks = new ResizeObserver(() => {
    const ranges = [...CSS.highlights.values()].flatMap((highlight) => [...highlight]);
    for (const p of document.querySelectorAll("p")) {
      const state = ranges.some((range) => range.startContainer.contains(p.firstChild)) ? "covered" : "shown";
      if (p.firstChild && (states[p.id] ??= []).at(-1) !== state) states[p.id].push(state);
    }
    afterFrameCallbacks.disconnect();
  });
  (function everyFrame() {
    afterFrameCallbacks.observe(document.documentElement);
    requestAnimationFrame(everyFrame);
  })();
  window.states = states;
</script>"""


def add_paragraph(tab, name, text):
    properties = json.dumps({"id": name, "textContent": text})
    tab.run(f"document.body.append(Object.assign(document.createElement('p'), {properties}))")


def test_1_a_react_page_is_untouched_and_stays_current(tab, site, node_modules):
    libraries = [node_modules / name / "umd" / f"{name}.production.min.js" for name in ("react", "react-dom")]
    tab.show(
        "<div id=root></div>"
        + "".join(f"<script src={site.publish(path.read_bytes(), '.js')}></script>" for path in libraries)
        + """<script>
        Object.assign(window, { errors: [], changes: 0 });
        addEventListener("error", (event) => errors.push(event.message));
        const app = ReactDOM.createRoot(root);
        const observer = new MutationObserver((records) => (changes += records.length));
        observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
        window.render = (posts) => {
          ReactDOM.flushSync(() => app.render(Object.entries(posts).map(
            ([key, text]) => React.createElement("p", { key }, key, " says ", text))));
          observer.takeRecords();
        };
        </script>"""
    )
    tab.run("window.changes = 0; render({ a: 'you idiot', b: 'hello' })")
    tab.expect_hidden("idiot")
    tab.run("render({ b: 'what a piece of trash', a: 'sorry', c: 'idiots' })")
    tab.expect_hidden("piece of trash", "idiots")
    tab.run("render({ a: 'all is well' })")
    tab.expect_hidden()
    assert tab.run("return [root.innerHTML, errors, changes]") == ["<p>a says all is well</p>", [], 0]


def test_2_editors_are_never_read_and_the_caret_stays(tab, backend):
    tab.show("""<div id=editor contenteditable>secret <b>idiot</b></div>
        <input value="secret idiot"><input type=password value="secret"><textarea>secret idiot</textarea>
        <select><option>secret idiot</select><div role=textbox>secret idiot</div>
        <div class=monaco-editor><p>secret</p></div><p style="-webkit-text-security:disc">secret</p>
        <div contenteditable=plaintext-only><p><template shadowrootmode=open>secret</template></p></div>
        <div id=later>later idiots</div><p>plain idiot</p>""")
    tab.expect_hidden("idiot", "idiots")
    tab.run("""later.contentEditable = true; later.append(" secret");
        editor.focus(); getSelection().collapse(editor.firstChild, 3)""")
    for key in "xyz":
        tab.press(key)
    add_paragraph(tab, "last", "piece of trash")
    tab.expect_hidden("idiot", "piece of trash")
    assert tab.run("return [editor.textContent, getSelection().anchorOffset]") == ["secxyzret idiot", 6]
    assert sorted(backend.texts) == ["later idiots", "piece of trash", "plain idiot"]


def test_3_a_phrase_runs_through_italics_and_links(tab, backend):
    tab.show("""<p>😀 What a
          piece <i>of</i>   <a href=#>tra<b>sh</b></a> you are.</p>
        <div style="display:flex"><span>sam</span><span>idiot</span><span>Reply</span></div>
        <div>Hello <div style="display:inline-flex"><span>@sam</span></div>, friend<br>bye</div>""")
    tab.expect_hidden("piece ", "of", "   ", "tra", "sh", "idiot")
    assert sorted(backend.texts) == sorted(
        ["😀 What a piece of trash you are.", "sam", "idiot", "Reply", "Hello @sam , friend\nbye"]
    )


def test_4_late_rerendered_and_recycled_text(tab, backend):
    tab.show(WATCH_FRAMES + "<p id=row>a kind row</p>")
    add_paragraph(tab, "late", "late idiot")
    tab.expect_hidden("idiot")
    tab.run("row.firstChild.data = 'a piece of trash'")
    tab.expect_hidden("idiot", "piece of trash")
    tab.run("row.firstChild.data = 'a kind row'")
    tab.expect_hidden("idiot")
    tab.run("states.late = []; late.outerHTML = late.outerHTML; row.textContent = 'a piece of trash'")
    tab.expect_hidden("idiot", "piece of trash")
    tab.run("late.append(', 5 seconds ago')")
    eventually(lambda: sorted(backend.texts)[-1], "late idiot, 5 seconds ago")
    eventually(lambda: tab.run("return states.late"), ["covered"])
    assert len(backend.texts) == len(set(backend.texts)), "unchanged text was sent again"


def test_5_frames_and_nested_shadow_roots(tab, site):
    other = site.publish("<p>cross idiot")
    tab.show(f"""<iframe src={other} sandbox=allow-scripts></iframe><iframe srcdoc="<p>inline idiot"></iframe>
        <iframe id=blank></iframe><div id=outer></div><late-post></late-post><script>
        blank.contentDocument.write("<p>written idiot"); blank.contentDocument.close();
        const open = outer.attachShadow({{ mode: "open" }});
        open.innerHTML = "<p>open idiot1</p><div></div>";
        window.closedRoot = open.lastChild.attachShadow({{ mode: "closed" }});
        closedRoot.innerHTML = "<p>closed idiot2</p>";
        </script>""")
    eventually(lambda: tab.icon()[0], "5")
    tab.run("""closedRoot.append("added idiot3");
        customElements.define("late-post", class extends HTMLElement {
          constructor() { super().attachShadow({ mode: "open" }).innerHTML = "<p>late idiot4</p>"; }
        })""")
    tab.expect_hidden("idiot1", "idiot2", "idiot3", "idiot4")
    assert [tab.hidden_in_frame(index) for index in range(3)] == [["idiot"]] * 3
    eventually(tab.icon, ("7", ON))


def test_6_text_in_view_is_checked_first(tab, backend):
    posts = "".join(
        f"<p id=p{n} style='height:90px;margin:0'>post {n} {'word ' * 20}</p>" for n in range(300)
    )
    tab.show(WATCH_FRAMES)
    tab.run(f"document.body.innerHTML = {json.dumps(posts)}; p200.scrollIntoView()")
    eventually(lambda: len(backend.texts), 300)
    order = [text.split()[1] for text in backend.texts]
    assert order.index("202") < order.index("100")


def test_6_a_new_post_does_not_wait_for_a_long_page_to_be_read(chrome_tab):
    chrome_tab.show("<p id=first>idiot</p><main id=long hidden></main>")
    chrome_tab.expect_hidden("idiot")
    chrome_tab.run("""long.innerHTML = `<div>${"<p></p>".repeat(2000)}<p id=end>idiot</p></div>`;
        await null;
        first.insertAdjacentHTML("afterend", "<p id=post>idiot</p>")""")
    # The verdict is known, so the masks come in the order of reading.
    order = "return [...CSS.highlights.get('hateblur-blur')].map((mask) => mask.endContainer.parentNode.id)"
    eventually(lambda: [name for name in chrome_tab.run(order) if name != "first"], ["post", "end"])


def test_6_hide_until_checked_shows_nothing_early_and_does_not_flicker(tab, backend):
    backend.change(hide_until_checked=True)
    tab.expect_in_step(backend)
    backend.open_gate.clear()
    tab.show(WATCH_FRAMES + "<p id=kind>kind words</p><p id=rude>idiot</p>")
    eventually(lambda: tab.run("return states"), {"kind": ["covered"], "rude": ["covered"]})
    backend.open_gate.set()
    eventually(tab.veiled, "")
    tab.run("kind.append(' and more')")
    add_paragraph(tab, "late", "idiots")
    backend.change(level="strict")
    eventually(lambda: backend.texts.count("idiot"), 2)
    eventually(tab.veiled, "")
    assert tab.run("return states") == {
        "kind": ["covered", "shown"],
        "rude": ["covered"],
        "late": ["covered"],
    }


def test_6_hide_until_checked_lifts_when_the_server_hangs(chrome_tab, backend):
    backend.change(hide_until_checked=True)
    chrome_tab.expect_in_step(backend)
    backend.open_gate.clear()
    chrome_tab.show("<p>kind words</p>")
    eventually(lambda: "kind words" in chrome_tab.veiled())
    eventually(chrome_tab.veiled, "")
    eventually(lambda: chrome_tab.icon()[0], "!")


def test_7_endless_scroll_keeps_nothing_of_posts_that_left(chrome_tab, backend):
    chrome_tab.show("<main id=feed></main>")
    chrome_tab.run("""window.gone = [];
        for (let page = 0; page < 20; page++) {
          gone.push(...[...feed.children].map((post) => new WeakRef(post)));
          feed.innerHTML = Array.from({ length: 50 }, (_, n) => `<p>post ${n} idiot${page}</p>`).join("");
          for (const _ of "ab") await new Promise(requestAnimationFrame);
        }""")
    chrome_tab.expect_hidden(*["idiot19"] * 50)

    def posts_still_in_memory():
        chrome_tab.page.request_gc()
        return chrome_tab.run("return gone.filter((post) => post.deref()).length")

    eventually(posts_still_in_memory, 0)


def test_7_a_long_feed_that_is_drawn_again_is_not_sent_again(chrome_tab, backend):
    chrome_tab.show("".join(f"<p>post {n} {'word ' * 1800}</p>" for n in range(80)))
    eventually(lambda: len(backend.texts), 80)
    chrome_tab.run("document.body.innerHTML += '<p>idiot</p>'")
    chrome_tab.expect_hidden("idiot")
    assert len(backend.texts) == 81


def test_8_the_icon_tells_when_nothing_is_filtered_and_filtering_resumes(tab, backend):
    tab.show("<p>idiot</p>")
    eventually(tab.icon, ("1", ON))
    backend.go_away()
    eventually(tab.icon, ("!", "hateblur: The server is not running"))
    add_paragraph(tab, "late", "idiots")
    backend.away = False
    tab.expect_hidden("idiot", "idiots")
    eventually(tab.icon, ("2", ON))
    backend.change(enabled=False)
    eventually(tab.icon, ("", "hateblur: Switched off"))


def test_8_the_icon_tells_when_only_scans_fail(chrome_tab, backend):
    backend.scan_fault = Response("broken", 500)
    chrome_tab.show("<p>idiot</p>")
    eventually(chrome_tab.icon, ("!", "hateblur: This page is not being checked"))
    backend.scan_fault = None
    eventually(chrome_tab.icon, ("1", ON))
    chrome_tab.goto("chrome://version")
    read = "chrome.tabs.query({ active: true }).then(([{ id }]) => chrome.action.getTitle({ tabId: id }))"
    eventually(lambda: chrome_tab.browser.inside.evaluate(read), "hateblur: Not filtering this page")


def test_9_settings_outlive_the_background_script_and_no_pin_is_kept(chrome_tab, backend):
    browser = chrome_tab.browser
    backend.pin.set("739184")
    chrome_tab.show("<p>damn idiot</p>")
    popup = browser.open_popup(chrome_tab.page)
    popup.get_by_label("Level").select_option("strict")
    popup.get_by_role("textbox").fill("739184")
    popup.keyboard.press("Enter")
    chrome_tab.expect_hidden("damn", "idiot")
    popup.close()

    session = browser.context.new_cdp_session(chrome_tab.page)
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    chrome_tab.page.reload()
    chrome_tab.expect_hidden("damn", "idiot")
    popup = browser.open_popup(chrome_tab.page)
    expect(popup.get_by_label("Level")).to_have_value("strict")
    areas = "Promise.all(['local', 'session', 'sync'].map((area) => chrome.storage[area].get()))"
    stored = json.dumps([popup.evaluate(areas), popup.evaluate("({ ...localStorage, ...sessionStorage })")])
    assert '"locked": true' in stored
    assert "739184" not in stored


def test_11_short_emoji_and_very_long_texts(tab, backend):
    post = "A calm sentence. " * 400 + "You idiot1"
    book = "Another calm sentence. " * 6000 + "You idiot2"
    unbroken = "x" + "😀" * 6000 + " idiot3"
    tab.show(f"<p>🖕</p><p>ok</p><p>{post}</p><p>{book}</p><p>{unbroken}</p>")
    tab.expect_hidden("🖕", "idiot1", "idiot2", "idiot3")
    assert {"ok", post} <= set(backend.texts)
    assert sum(text.count("😀") for text in backend.texts) == 6000
