// The result. `nodes` is a flat stream of [tag, flags, names, attributes?] (open), a string (text) and 0 (close).
const MAX_NODES = 500000;
const MAX_DEPTH = 1500;
const MAX_CHARACTERS = 30000000;
// A reader does not see a label, so one that is long enough to carry an instruction is left out.
const MAX_LABEL_LENGTH = 40;
const MAX_LINK_TEXT_LENGTH = 120;

const nodes = [];
const links = [];
const tooLarge = new RangeError("too_large");
let visited = 0, characters = 0;

function visit(depth) {
  if (++visited > MAX_NODES || depth > MAX_DEPTH) throw tooLarge;
}

function addText(text) {
  if ((characters += text.length) > MAX_CHARACTERS) throw tooLarge;
  nodes.push(text);
}

function addLeaf(tag, flags, names, attributes, text) {
  nodes.push(attributes ? [tag, flags, names, attributes] : [tag, flags, names]);
  if (text) addText(text);
  nodes.push(0);
}

function asLabel(text) {
  const label = oneLine(text);
  return label.length <= MAX_LABEL_LENGTH ? label : "";
}

const labelOf = (element) => asLabel(attribute(element, "aria-label") || attribute(element, "title"));

function textSince(start) {
  let text = "";
  for (let index = start; index < nodes.length && text.length < 2 * MAX_LINK_TEXT_LENGTH; index++) {
    const item = nodes[index];
    if (typeof item === "string") text += item;
    else if (item && (!(item[1] & INLINE) || item[1] & AFTER_GAP)) text += " ";
  }
  return text;
}

function addLink(element, address, text) {
  let words = oneLine(text).slice(0, MAX_LINK_TEXT_LENGTH);
  words ||= labelOf(element) || asLabel(element.querySelector("img")?.alt ?? element.textContent);
  links.push(words, address);
}

// The links of a closed menu are still the page's.
function addUnseenLinks(element) {
  const inner = element.firstElementChild ? element.querySelectorAll("a[href]") : [];
  for (const link of element.localName === "a" ? [element] : inner) {
    if (typeof link.href === "string") addLink(link, link.href, oneLine(link.textContent).slice(0, MAX_LABEL_LENGTH));
  }
}
