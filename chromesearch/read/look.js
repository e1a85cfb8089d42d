// A quick look at a page that may still be loading. readiness.py decides what it means.
({ requested, stalledStyles, selectors, scriptMarks, wanted, littleText }) => {
  const NOT_TEXT = new Set(["script", "style", "noscript", "template", "svg", "select", "head"]);
  const FURNITURE =
    "nav, header, footer, aside, dialog, button, [role=navigation], [role=banner], [role=contentinfo]," +
    "[role=dialog], [role=alertdialog], [id*=cookie i], [class*=cookie-banner i], [class*=consent i]:not(body)";
  const MAIN = "main, [role=main]";
  const BUSY = /(^|[\s_-])(spinner|skeleton|loader|preloader|loading|shimmer)($|[\s_-])/i;

  // Our own world keeps this between looks. The page's own buffer of timings is small, and it may clear it.
  const timings = (globalThis.timings ??= []);
  if (!globalThis.observer) {
    globalThis.observer = new PerformanceObserver((list) => timings.push(...list.getEntries()));
    observer.observe({ type: "resource", buffered: true });
  }
  timings.push(...observer.takeRecords());
  const finished = new Map();
  // A blank frame's requests are made in this page's name.
  const framed = [...document.querySelectorAll("iframe:not([src^=http])")]
    .filter((frame) => frame.contentDocument)
    .flatMap((frame) => frame.contentWindow.performance.getEntriesByType("resource"));
  for (const { name } of [...timings, ...framed]) {
    const url = name.split("#")[0];
    finished.set(url, (finished.get(url) ?? 0) + 1);
  }
  const unfinished = [];
  requested.forEach((url, index) => {
    if (finished.get(url) > 0) finished.set(url, finished.get(url) - 1);
    else unfinished.push(index);
  });
  const durations = timings.filter((one) => one.responseStatus || one.duration > 20).map((one) => one.duration);
  durations.sort((a, b) => a - b);

  // A sheet that a script adds does not hold up the parser, so a stalled one gives way to its own copy.
  const copies = (globalThis.copies ??= new WeakSet());
  for (const link of stalledStyles.length ? document.querySelectorAll("link[rel~=stylesheet]") : []) {
    const stalled = !link.sheet && stalledStyles.includes(link.href.split("#")[0]);
    if (stalled && !copies.has(link) && matchMedia(link.media || "all").matches) {
      const copy = link.cloneNode();
      for (const type of ["load", "error"]) copy.addEventListener(type, () => link.dispatchEvent(new Event(type)));
      copies.add(copy);
      link.replaceWith(copy);
    }
  }

  const seen = { text: "", all: 0, content: 0, main: 0, hidden: 0, other: 0, hasMain: false, busy: false, loadingFrame: false };
  const pending = document.body ? [[document.body, false, false]] : [];
  const mainExists = document.querySelector(MAIN) !== null;
  while (pending.length && !(seen.all > littleText && (mainExists ? seen.main : seen.content) > littleText)) {
    let [node, inFurniture, inMain] = pending.pop();
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.data.slice(0, 20000).replace(/\s+/g, " ").trim();
      const weight = text.length + (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);
      if (text && seen.text.length < littleText) seen.text += text.slice(0, littleText) + "\n";
      seen.all += weight;
      if (!inFurniture) seen.content += weight;
      if (!inFurniture && inMain) seen.main += weight;
      continue;
    }
    if (node.nodeType !== Node.ELEMENT_NODE || NOT_TEXT.has(node.localName)) continue;
    const style = getComputedStyle(node);
    inFurniture ||= node.matches(FURNITURE) || (!inMain && node.localName === "a");
    if (style.display === "none" || style.visibility === "hidden") {
      if (!inFurniture) for (const p of node.querySelectorAll("p")) seen.hidden += p.textContent.length;
      continue;
    }
    if (node.matches(MAIN)) [seen.hasMain, inMain, inFurniture] = [true, true, false];
    seen.busy ||=
      !inFurniture &&
      node.localName !== "body" &&
      (node.matches("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])") ||
        (BUSY.test(node.getAttribute("class") + " " + node.id) && node.textContent.trim().length < 60));
    if (node.matches("a[href], iframe, embed, video, canvas") && (inMain || !mainExists) && !node.closest(FURNITURE)) {
      seen.other += node.localName === "a" ? 1 : node.offsetHeight > 200 ? 10 : 0;
    }
    let children = node.shadowRoot?.childNodes ?? node.childNodes;
    if (node.localName === "slot" && node.assignedNodes().length) children = node.assignedNodes();
    if (node.localName === "details" && !node.open) children = node.querySelectorAll(":scope > summary");
    if (node.contentDocument) {
      seen.loadingFrame ||= node.contentDocument.readyState !== "complete";
      children = node.contentDocument.body ? [node.contentDocument.body] : [];
    }
    for (let index = children.length - 1; index >= 0; index--) pending.push([children[index], inFurniture, inMain]);
  }

  // Whether a parser that waits for a script has left the content behind it.
  let last = document.body;
  while (last?.lastElementChild) last = last.lastElementChild;
  const footers = [...document.querySelectorAll("footer, [role=contentinfo], #footer, .footer, .site-footer")];
  const pastContent =
    !last?.closest(`${MAIN}, article`) &&
    (seen.main > littleText || footers.some((footer) => !footer.closest(`${MAIN}, article, section, blockquote, li`)));

  // An application's empty root, or an empty, named element among the paragraphs, is where a script will put text.
  const APP_ROOT = "#app, #root, #__next, #__nuxt, app-root";
  const NOT_FOR_TEXT = /(^|[\W_])ads?($|[\W_\d])|advert|gpt|dfp|banner|slot|player|video|share|social|widget|anchor|more-|modal/i;
  const gap =
    [...document.querySelectorAll(APP_ROOT)].find((root) => root.textContent.length < 60 && !root.shadowRoot) ??
    [...document.querySelectorAll(":is(p, div, span, td, section, ul)[id]:empty")].find(
      (one) =>
        !NOT_FOR_TEXT.test(`${one.id} ${one.className}`) &&
        !one.closest(FURNITURE) &&
        (one.localName === "span" ? one.matches(":is(p, td, li) > *") : one.matches("p, td, p ~ *")) &&
        one.checkVisibility(),
    );

  // Some gaps are filled only once a reader has scrolled to them, so the first is shown for a moment.
  const SCROLL_MS = 100;
  const scripts = [...document.scripts].filter((script) => !script.type.includes("json"));
  if (gap && scripts.length && !globalThis.scrolled && gap.getBoundingClientRect().top > innerHeight) {
    globalThis.scrolled = { at: performance.now(), top: scrollY, back: false };
    gap.scrollIntoView({ block: "center", behavior: "instant" });
  } else if (globalThis.scrolled?.back === false && performance.now() - scrolled.at > SCROLL_MS) {
    scrolled.back = true;
    scrollTo({ top: scrolled.top, behavior: "instant" });
  }

  // Timers cannot be seen without tampering with the page, but those written into it can be read.
  const ACTS_LATER = /set(Timeout|Interval)|request\w+|fetch|XMLHttp|Socket|Source|import|Listener|Observer|then|await|\bon\w+ *=|location|eval/;
  const timers = scripts
    .filter((script) => script.text.length < 20000 && script.text.includes("setTimeout"))
    .flatMap((script) => [...script.text.matchAll(/, *(\d{2,4}) *\)/g)].map((match) => match[1] / 1000));

  const shows = (selector) => [...document.querySelectorAll(selector)].some((one) => one.checkVisibility());
  const little = seen.all <= littleText;
  const navigation = performance.getEntriesByType("navigation")[0];
  let hasWanted = true;
  try {
    hasWanted = !wanted || document.querySelector(wanted) !== null;
  } catch {} // the snapshot reports a bad selector
  return {
    ...seen,
    url: location.href,
    title: document.title,
    state: document.readyState,
    received: !navigation || navigation.responseEnd > 0,
    status: navigation?.responseStatus ?? 0,
    unfinished,
    usualSeconds: (durations[durations.length >> 3] ?? 0) / 1000,
    firstByteSeconds: navigation ? (navigation.responseStart - navigation.requestStart) / 1000 : 0,
    pastContent,
    awaitsText: gap !== undefined,
    scrolling: globalThis.scrolled?.back === false,
    timers,
    hasWanted,
    scripted: scripts.some((one) => one.src || ACTS_LATER.test(one.text)) || document.querySelector("[onload]") !== null,
    refresh: document.querySelector("meta[http-equiv=refresh i]")?.content ?? "",
    asksPassword: shows("input[type=password]:not(:is(header, nav, aside, footer) *)"),
    asksName: shows("input[autocomplete~=username], input[type=email], input[name*=user i], input[name*=login i]"),
    hasForm: shows("input:is([type=email], [type=password]), textarea"),
    marks: !little
      ? []
      : [
          ...selectors.filter((selector) => document.querySelector(selector)),
          ...scriptMarks.filter((mark) => scripts.some((script) => script.text.includes(mark))),
        ],
  };
}
