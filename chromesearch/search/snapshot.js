// Serialises a results page for the engine parsers, adding what only the browser knows:
// data-hidden on what a person cannot see, data-inline on a div that flows with its text.
// With `ifChanged`, a page that is as it was at the last snapshot gives "".
(ifChanged) => {
  if (ifChanged && globalThis.unchanged) return "";
  globalThis.unchanged = true;
  new MutationObserver((_, observer) => {
    globalThis.unchanged = false;
    observer.disconnect();
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

  const SKIPPED = new Set(["script", "style", "svg", "link", "meta", "noscript", "template", "img", "canvas", "video"]);
  const VOID = new Set(["area", "base", "br", "col", "embed", "hr", "input", "source", "track", "wbr"]);
  const KEPT = new Set([
    "action", "aria-label", "aria-level", "class", "datetime", "href", "id", "lang", "method", "mu", "name", "rel",
    "role", "src", "title", "tpl", "type", "value",
  ]);
  const LONGEST_DATA_VALUE = 40; // longer ones are tokens and JSON; the name alone is the mark
  // Single quotes, since a double one is escaped again at each hop through the driver.
  const ESCAPES = { "&": "&amp;", "<": "&lt;", "'": "&#39;" };
  const escape = (text) => text.replace(/[&<']/g, (character) => ESCAPES[character]);

  const attributes = (element) => {
    let written = "";
    for (const name of element.getAttributeNames()) {
      const isData = name.startsWith("data-") && name !== "data-hidden" && name !== "data-inline";
      if (!isData && !KEPT.has(name)) continue;
      const value = element.getAttribute(name);
      const dropped = isData ? value.length > LONGEST_DATA_VALUE : value.startsWith("data:") && name === "src";
      written += dropped ? ` ${name}=''` : ` ${name}='${escape(value)}'`;
    }
    return written;
  };

  // Opacity is no test: engines fade their results in.
  const isHidden = (style, veiled) =>
    style.display === "none" ||
    (style.visibility === "hidden" && !veiled) ||
    (style.position === "absolute" && style.overflow !== "visible" && isScreenReaderSized(style));
  const isScreenReaderSized = (style) => style.width === "1px" && style.height === "1px";
  // Google also keeps a whole column of hits invisible until a late script has laid it out.
  const FEWEST_VEILED_HITS = 3;
  const isVeil = (element) =>
    element.style?.visibility === "hidden" &&
    element.style.opacity === "0" &&
    element.querySelectorAll("a h3").length >= FEWEST_VEILED_HITS;

  let html = "";
  const write = (element, insideHidden, veiled) => {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    let mark = "";
    if (!insideHidden) {
      const style = getComputedStyle(element);
      veiled ||= isVeil(element);
      insideHidden = isHidden(style, veiled);
      if (insideHidden) mark = " data-hidden";
      else if (tag === "div" && (style.display.startsWith("inline") || style.display === "contents")) mark = " data-inline";
    }
    html += `<${tag}${attributes(element)}${mark}>`;
    if (VOID.has(tag)) return;
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === Node.TEXT_NODE) html += escape(child.data);
      else if (child.nodeType === Node.ELEMENT_NODE) write(child, insideHidden, veiled);
    }
    html += `</${tag}>`;
  };

  if (document.documentElement) write(document.documentElement, false, false);
  return html.toWellFormed?.() ?? html;
}
