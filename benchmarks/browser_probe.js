// Runs in the page for browser.py, which defines INSULTS: it plants them, and times how long each is readable in view.

window.probe = (() => {
  const GIVE_UP_MS = 5000;
  const READING_MS = 100;
  const delays = { added: [], scrolled: [] };
  let serial = 0;

  const nextFrame = () => new Promise(requestAnimationFrame);
  const masks = () => [...(CSS.highlights.get("hateblur-blur") ?? [])];
  const isInView = (post) => {
    const { top, bottom } = post.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };

  // Every text is new, so that none is answered from the extension's cache.
  function paragraph(text) {
    return Object.assign(document.createElement("p"), { textContent: `${text} (${++serial})` });
  }
  const insult = () => paragraph(INSULTS[serial % INSULTS.length]);

  function inPost(text) {
    const post = document.createElement("article");
    const line = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    post.append(line("header", `reader_${serial % 500}`), text, line("footer", "Reply · Share"));
    return post;
  }

  /** Times `insults` from `start` until the frame in which each is hidden. */
  async function time(kind, insults, start) {
    const waiting = new Set(insults.filter(isInView));
    const seen = [...waiting];
    while (waiting.size && performance.now() - start < GIVE_UP_MS) {
      await nextFrame();
      for (const { startContainer } of masks()) {
        if (waiting.delete(startContainer.parentNode)) delays[kind].push(performance.now() - start);
      }
    }
    for (const _ of waiting) delays[kind].push(Infinity);
    await new Promise((resolve) => setTimeout(resolve, start + READING_MS - performance.now()));
    return seen;
  }

  return {
    delays,

    /** Adds two screens of posts at a time, one in five an insult, and jumps through them. */
    async growFeed(count, fillers) {
      for (let done = 0; done < count; done += 20) {
        const texts = Array.from({ length: 20 }, (_, index) =>
          index % 5 === 2 ? insult() : paragraph(fillers[serial % fillers.length]),
        );
        const insults = texts.filter((_, index) => index % 5 === 2);
        const posts = texts.map(inPost);
        let start = performance.now();
        document.body.append(...posts);
        posts[0].scrollIntoView();
        const seen = await time("added", insults, start);
        start = performance.now();
        posts.at(-1).scrollIntoView();
        await time("scrolled", insults.filter((post) => !seen.includes(post)), start);
      }
    },

    /** Plants insults all down a page that has just loaded, jumps to each, and adds another beside it. */
    async jumpThroughPage(stops) {
      const places = [...document.querySelectorAll("p")].filter((p) => p.checkVisibility() && p.offsetHeight);
      const planted = Array.from({ length: stops }, (_, stop) => {
        const post = insult();
        places[Math.floor((stop * places.length) / stops)]?.after(post);
        return post;
      });
      for (const post of [...planted].reverse()) {
        let start = performance.now();
        post.scrollIntoView({ block: "center", behavior: "instant" });
        await time("scrolled", [post], start);
        planted.push(insult());
        start = performance.now();
        post.after(planted.at(-1));
        await time("added", planted.slice(-1), start);
      }
      for (const post of planted) post.remove();
    },

    /** Text that is not displayed is sent only once the extension has read the whole page. */
    async waitUntilAllIsRead() {
      const last = document.body.appendChild(Object.assign(insult(), { hidden: true }));
      const start = performance.now();
      const isHidden = () => masks().some((mask) => mask.startContainer.parentNode === last);
      while (!isHidden() && performance.now() - start < 10 * GIVE_UP_MS) await nextFrame();
      last.remove();
      await nextFrame();
    },

    /** Each blurred stretch of text. One that runs through several nodes counts once. */
    blurs() {
      const found = [];
      let last;
      for (const mask of masks()) {
        const { startContainer: node, startOffset, endOffset } = mask;
        const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
        walker.currentNode = node;
        const runsOn =
          startOffset === 0 && last?.endOffset === last?.endContainer.length && walker.previousNode() === last?.endContainer;
        found.push((runsOn ? found.pop() : "") + node.data.slice(startOffset, endOffset));
        last = mask;
      }
      return found.map((text) => text.replace(/\s+/g, " "));
    },
  };
})();
