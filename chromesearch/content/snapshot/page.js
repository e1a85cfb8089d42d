// Chooses the roots, and returns them with what the page says about itself.
const MAX_LINKED_DATA_LENGTH = 200000;
const META_NAMES = /title|author|creator|byl|date|time|site|type|description|application-name|generator|content_tier/;

function matchesIn(root, selector) {
  const found = [...root.querySelectorAll(selector)];
  if (found.length) return found;
  for (const element of root.querySelectorAll("*")) {
    const inner = element.shadowRoot ?? element.contentDocument;
    if (inner) found.push(...matchesIn(inner, selector));
  }
  return found;
}

function outermost(matches) {
  const kept = [];
  for (const match of matches) if (!kept[kept.length - 1]?.contains(match)) kept.push(match);
  return kept;
}

function metadata() {
  const found = {};
  for (const element of document.querySelectorAll("meta[content]")) {
    const name = (attribute(element, "property") || element.name || attribute(element, "itemprop")).toLowerCase();
    if (META_NAMES.test(name)) found[name] ??= element.content.slice(0, 2 * MAX_NAME_LENGTH);
  }
  return found;
}

const failure = (error) => ({ html: "", frames: [], error });
const selector = options?.selector;
endEntrances();
let roots = [document.body ?? document.documentElement].filter(Boolean);
if (selector) {
  try {
    roots = outermost(matchesIn(document, selector));
  } catch {
    return failure("bad_selector");
  }
  if (!roots.length) return failure("no_match");
  const shown = roots.filter((root) => root.checkVisibility({ visibilityProperty: true }));
  if (shown.length) roots = shown;
}
try {
  for (const root of roots) {
    nodes.push(["div", BLOCK, ""]);
    endLine();
    addElement(root, 0, { kind: {} }, true);
    nodes.push(0);
  }
} catch (error) {
  if (error instanceof RangeError) return failure("too_large");
  throw error;
}
const linkedData = [...document.querySelectorAll('script[type="application/ld+json"]')]
  .map((script) => script.textContent)
  .filter((text) => text.length < MAX_LINKED_DATA_LENGTH);
const next = document.querySelector("link[rel~=next i][href]")?.href ?? "";
const page = { title: document.title, url: document.URL, selected: Boolean(selector), meta: metadata(), next };
return { html: JSON.stringify({ ...page, linkedData, links, nodes }), frames };
