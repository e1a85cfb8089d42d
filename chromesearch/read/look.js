// A quick look at a page that may still be loading. look.py says what it means.
({ selectors, scriptMarks, wanted, littleText, refreshHeader }) => {
  const NOT_TEXT = new Set(["script", "style", "noscript", "template", "svg", "select", "head"]);
  const FURNITURE =
    "nav, header, footer, aside, dialog, button, [role=navigation], [role=banner], [role=contentinfo]," +
    "[role=dialog], [role=alertdialog], [class*=cookie-banner i], [class*=consent i]:not(body), [id*=consent i]," +
    ".textLayer"; // the last is a PDF viewer's, whose text is not the page's own
  const MAIN = "main, [role=main]";
  const APP_ROOT = "#app, #root, #__next, #__nuxt, app-root";
  const SPINNER = /(^|[\s_-])(spinner|skeleton|loader|preloader|loading|shimmer)($|[\s_-])/i;
  const LONGEST_TIMER_SECONDS = 3, LONGEST_INLINE_SCRIPT = 20000, GRACE_SECONDS = 1, LEAST_ELEMENT_BYTES = 30;

  const isSpinner = (element) =>
    (element.matches("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])") ||
      (SPINNER.test(`${element.getAttribute("class")} ${element.id}`) && element.textContent.trim().length < 60)) &&
    // Pictures are not loaded, so their placeholders stay for good.
    !element.matches("body, img, picture, iframe, video, :has(img, picture, video), :has(+ img), img + *") &&
    element.checkVisibility({ opacityProperty: true });

  const seen = { text: "", all: 0, content: 0, main: 0, hidden: 0, other: 0, hasMain: false, busy: false };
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
      // Slides and tabs are marked as put away on purpose.
      if (!inFurniture && node.ariaHidden !== "true") for (const p of node.querySelectorAll("p")) seen.hidden += p.textContent.length;
      continue;
    }
    if (node.matches(MAIN)) [seen.hasMain, inMain, inFurniture] = [true, true, false];
    seen.busy ||= !inFurniture && isSpinner(node);
    if (node.matches("a[href], iframe, embed, object, video, canvas") && (inMain || !mainExists) && !node.closest(FURNITURE)) {
      seen.other += node.localName === "a" ? 1 : node.offsetHeight > 140 ? 10 : 0;
    }
    let children = node.shadowRoot?.childNodes ?? node.childNodes;
    if (node.localName === "slot" && node.assignedNodes().length) children = node.assignedNodes();
    if (node.localName === "details" && !node.open) children = node.querySelectorAll(":scope > summary");
    if (node.contentDocument) children = node.contentDocument.body ? [node.contentDocument.body] : [];
    for (let index = children.length - 1; index >= 0; index--) pending.push([children[index], inFurniture, inMain]);
  }
  seen.busy ||= [...document.querySelectorAll(APP_ROOT)].some(
    (root) => !root.firstElementChild && !root.textContent.trim() && !root.shadowRoot && root.checkVisibility(),
  );

  const navigation = performance.getEntriesByType("navigation")[0];
  const secondsSince = (moment) => (moment ? (performance.now() - moment) / 1000 : 0);

  // Timers cannot be seen without tampering with the page, but those written into it can be read.
  const ACTS_LATER = /set(Timeout|Interval)|request\w+|fetch|XMLHttp|Socket|Source|Worker|import|Listener|Observer|then|await|\bon\w+ *=|location|eval/;
  const WRITES_TEXT = /innerHTML|outerHTML|textContent|innerText|insertAdjacent|\.append\(|fetch\(/;
  const AWAITS_PERSON = /click|submit|key(up|down|press)|mouse|scroll|resize/i;
  const scripts = [...document.scripts].filter((script) => !script.type.includes("json"));
  const written = scripts.map((script) => script.text).filter((text) => text.length < LONGEST_INLINE_SCRIPT);
  const little = seen.all <= littleText;
  const delays = written
    .filter((text) => text.includes("setTimeout") && (little || WRITES_TEXT.test(text)) && !AWAITS_PERSON.test(text))
    .flatMap((text) => [...text.matchAll(/, *(\d{2,4}) *\)/g)].map((match) => match[1] / 1000))
    .filter((seconds) => seconds <= LONGEST_TIMER_SECONDS);

  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.content ?? refreshHeader;
  const refreshIn = refresh.match(/^\s*(\d+)[\d.]*\s*[;,]\s*\S/)?.[1] - secondsSince(navigation?.loadEventEnd);

  // What UTF-8 becomes when it is read as Windows-1252, or as one of the Asian encodings.
  const GARBLED = /[Â-ß][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|[à-ï][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]{2}|\ufffd/;
  const namesEncoding = document.querySelector("meta[charset], meta[content*=charset i]") !== null;

  const shows = (selector) => [...document.querySelectorAll(selector)].some((one) => one.checkVisibility());
  const framed = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument).filter(Boolean);
  const mayRun = !matchMedia("(scripting: none)").matches;
  let hasWanted = true;
  try {
    hasWanted = !wanted || document.querySelector(wanted) !== null;
  } catch {} // the snapshot reports a bad selector
  return {
    ...seen,
    url: location.href,
    title: document.title,
    state: document.readyState,
    status: navigation?.responseStatus ?? 0,
    hasWanted,
    scripted:
      mayRun &&
      (scripts.some((one) => one.src || ACTS_LATER.test(one.text)) ||
        framed.some((inner) => inner.scripts.length) ||
        document.querySelector("[onload], iframe[loading=lazy]") !== null),
    isDrawn: document.getElementsByTagName("*").length * LEAST_ELEMENT_BYTES > (navigation?.decodedBodySize || Infinity),
    listens: written.some((text) => text.includes("new WebSocket(")),
    timerIn: Math.max(0, ...delays) - secondsSince(navigation?.domContentLoadedEventEnd),
    refreshIn: refreshIn > -GRACE_SECONDS ? refreshIn : null,
    asksPassword: shows("input[type=password]:not(:is(header, nav, aside, footer) *)"),
    asksName: shows("input[autocomplete~=username], input[type=email], input[name*=user i], input[name*=login i]"),
    hasForm: shows("input:is([type=email], [type=password]), textarea"),
    draws: [document, ...framed].some((one) => [...one.querySelectorAll("canvas")].some((canvas) => canvas.offsetHeight > 300)),
    isMisdecoded: document.characterSet !== "UTF-8" && !namesEncoding && GARBLED.test(document.documentElement?.textContent),
    marks: !little
      ? []
      : [
          ...selectors.filter((selector) => document.querySelector(selector)),
          ...scriptMarks.filter((mark) => scripts.some((script) => script.text.includes(mark))),
        ],
  };
}
