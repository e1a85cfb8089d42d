// Watches a page until it has been calm for `calm` seconds with nothing `awaited` left, or for `longest` seconds.
// Seconds are counted in the page's own timer ticks, so on a busy machine they pass more slowly.
async ({ awaited, calm, longest, stirred }, timings) => {
  const TICK_MS = 10, LATE_MS = 30, LONGEST_TICK_MS = 50, AFTER_CHANGE_MS = 50, NO_FRAMES_MS = 300, NEAR_TICKS = 5;
  const LOADS_NO_TEXT = new Set(["img", "image", "css", "video", "audio", "track", "beacon", "ping"]);
  const NOT_TEXT = new Set(["script", "style", "noscript", "template"]);
  const holdsText = (node) => !NOT_TEXT.has(node.localName) && node.nodeType !== Node.COMMENT_NODE && /\S/.test(node.textContent);
  const changesText = ({ type, target, addedNodes, removedNodes }) =>
    !NOT_TEXT.has(target.localName) && (type === "characterData" || [...addedNodes, ...removedNodes].some(holdsText));

  const watch = (globalThis.watch ??= { calmMs: 0, changed: true, roots: new WeakSet(), frames: [], size: 0, mark: 0 });
  const ticks = (watch.ticks ??= { now: 0, lastId: 0, ofChange: 0, ofTimer: -Infinity });
  watch.observer ??= new MutationObserver((records) => {
    if (records.some(changesText)) [watch.changed, watch.calmMs, ticks.ofChange] = [true, 0, ticks.now];
  });

  // The mark leaves digits out, so that a clock is no change.
  function measure() {
    let size = 0, mark = 0;
    const roots = [document];
    watch.frames = [];
    for (const root of roots) {
      // Observing the parser would slow it down.
      if (!watch.roots.has(root) && document.readyState !== "loading") {
        watch.roots.add(root);
        watch.observer.observe(root, { subtree: true, childList: true, characterData: true });
        watch.calmMs = 0;
      }
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode()); ) {
        if (node.nodeType === Node.ELEMENT_NODE) {
          if (node.shadowRoot) roots.push(node.shadowRoot);
          else if (node.localName === "iframe" || node.localName === "frame") {
            watch.frames.push(node);
            if (node.contentDocument) roots.push(node.contentDocument);
          }
        } else if (!NOT_TEXT.has(node.parentNode.localName)) {
          const text = node.data;
          for (let index = 0; index < text.length; index++) {
            const code = text.charCodeAt(index);
            if (code <= 32) continue;
            size++;
            if (code < 48 || code > 57) mark = (Math.imul(mark, 31) + code) | 0;
          }
        }
      }
    }
    Object.assign(watch, { size, mark, changed: false });
  }

  const navigation = () => performance.getEntriesByType("navigation")[0];
  const isParsed = () =>
    (document.readyState === "complete" || navigation()?.domContentLoadedEventEnd > 0) &&
    watch.frames.every((frame) => frame.contentDocument?.readyState !== "loading");
  const finished = [];
  function collect() {
    if (!watch.roots.has(document) && document.readyState !== "loading") measure();
    for (const [url, initiator] of timings()) {
      finished.push(url);
      const place = awaited.indexOf(url.split("#")[0]);
      if (place >= 0) awaited.splice(place, 1);
      if (!LOADS_NO_TEXT.has(initiator)) watch.calmMs = 0;
    }
  }

  // A calm counts only once the frame callbacks and idle callbacks that were due at its start have had their turn.
  // A frame that is out of view gets neither.
  const calmMs = () => (watch.turn?.over || watch.calmMs >= NO_FRAMES_MS ? watch.calmMs : 0);
  function awaitTurn() {
    const turn = (watch.turn = { left: 2, over: false });
    for (const ask of [requestAnimationFrame, requestIdleCallback]) ask(() => (turn.over = !--turn.left));
  }

  // The page's timers are numbered along with ours, so a gap shows that it has set one, though not for when.
  function tick(resume) {
    const id = setTimeout(resume, TICK_MS);
    if (id > ticks.lastId + 1) ticks.ofTimer = ticks.now;
    if (ticks.wasLate && ticks.ofTimer === ticks.now) watch.calmMs = 0;
    ticks.lastId = id;
    ticks.now++;
  }

  // Where scripts are forbidden ours runs, but gets no timers.
  const inert = matchMedia("(scripting: none)").matches;
  let passedMs = 0;
  if (stirred) watch.calmMs = 0;
  collect();
  // New text may call for less calm than was asked for.
  const isCalm = () => calmMs() >= (watch.changed ? Math.min(calm * 1000, AFTER_CHANGE_MS) : calm * 1000);
  while (!inert && passedMs < longest * 1000 && !(isParsed() && !awaited.length && isCalm())) {
    if (!watch.calmMs && isParsed() && !awaited.length) awaitTurn();
    const before = performance.now();
    await new Promise(tick);
    const tookMs = performance.now() - before;
    ticks.wasLate = tookMs > LATE_MS;
    passedMs += ticks.wasLate ? Math.min(tookMs, LONGEST_TICK_MS) : TICK_MS;
    // A late tick may be the machine's doing. Unless the page set a timer then, it costs only the end of a long calm.
    const later = ticks.wasLate ? Math.max(0, watch.calmMs - AFTER_CHANGE_MS) : watch.calmMs + TICK_MS;
    watch.calmMs = !isParsed() || awaited.length ? 0 : later;
    collect();
  }
  if (passedMs || watch.changed || document.readyState === "loading") measure();
  return {
    finished,
    inert,
    parsed: isParsed(),
    received: !navigation() || navigation().responseEnd > 0,
    loaded: document.readyState === "complete",
    passed: passedMs / 1000,
    calm: calmMs() / 1000,
    size: watch.size,
    mark: watch.mark,
    timed: ticks.ofTimer >= ticks.ofChange - NEAR_TICKS,
  };
}
