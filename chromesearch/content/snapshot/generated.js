// Text that the styles make: ::before, ::after, counters and list markers.
const MAX_GENERATED_LENGTH = 200;
const CONTENT_PART = /"((?:[^"\\]|\\.)*)"|counters?\(([^,)]+)(?:, "([^"]*)")?(?:, ([\w-]+))?\)|url\("[^"]*"\)|( \/ )/g;
// Anything else is a bullet, a rule, an arrow or an icon's glyph.
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%°±✓✔✗✘✅❌★]/u;
const PUNCTUATION = /^\s*[,:()[\]]\s*$/;
const ICON_FONT = /icon|awesome|material symbols/i;
const SIGN = /^\s*[-+−]\s*$/;
const ROMAN = Object.entries({
  m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1,
});

// For each name, its nested instances. One lasts until the parent of the element that made it ends.
const counters = new Map();

function numeral(value, kind = "decimal") {
  let text = "";
  if (value > 0 && /-(alpha|latin)$/.test(kind)) {
    for (; value > 0; value = Math.floor((value - 1) / 26)) text = String.fromCharCode(97 + ((value - 1) % 26)) + text;
  } else if (value > 0 && value < 4000 && kind.endsWith("-roman")) {
    for (const [letters, worth] of ROMAN) for (; value >= worth; value -= worth) text += letters;
  } else text = String(value).padStart(kind === "decimal-leading-zero" ? 2 : 0, "0");
  return kind.startsWith("upper") ? text.toUpperCase() : text;
}

function instancesOf(name) {
  if (!counters.has(name)) counters.set(name, []);
  return counters.get(name);
}

function resetCounter(name, value, depth) {
  const instances = instancesOf(name);
  if (instances.at(-1)?.depth === depth) instances.pop();
  instances.push({ value, depth });
}

// Returns whether the style counts anything.
function count(style, depth) {
  const reset = style.counterReset, increment = style.counterIncrement;
  if (reset === "none" && increment === "none") return false;
  for (const [, name, value] of reset.matchAll(/(\S+) (-?\d+)/g)) resetCounter(name, Number(value), depth);
  for (const [, name, step] of increment.matchAll(/(\S+) (-?\d+)/g)) {
    if (!instancesOf(name).length) resetCounter(name, 0, depth);
    instancesOf(name).at(-1).value += Number(step);
  }
  return true;
}

function endCounters(depth) {
  for (const instances of counters.values()) while (instances.at(-1)?.depth > depth) instances.pop();
}

function contentText(content, list) {
  let text = "";
  for (const [, string, name, separator, kind, alternative] of content.matchAll(CONTENT_PART)) {
    if (alternative) break;
    if (string) text += string.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/g, (_, code, character) => character ?? " ");
    else if (name) {
      const values = name === "list-item" ? [list?.number ?? 0] : instancesOf(name).map(({ value }) => value);
      text += (separator ? values : values.slice(-1)).map((value) => numeral(value, kind)).join(separator);
    }
  }
  return text;
}

function showsGenerated(style) {
  if (style.display === "none" || style.visibility !== "visible" || isSeeThrough(style, style.display)) return false;
  if (parseFloat(style.fontSize) < MIN_FONT_PIXELS || /^rgba.*, 0\)$/.test(style.color)) return false;
  if (style.overflow !== "visible" && (parseFloat(style.width) <= 1 || parseFloat(style.height) <= 1)) return false;
  if ([style.left, style.top, style.textIndent].some((offset) => parseFloat(offset) < -FAR_PIXELS)) return false;
  return !style.transform.startsWith("matrix(0, 0, 0, 0") && !ICON_FONT.test(style.fontFamily);
}

// Returns whether the element has such a part.
function addGenerated(element, pseudo, opening, depth, context) {
  const style = styleOf(element, pseudo), content = style.content;
  if (content === "none" || content === "normal") return false;
  count(style, depth + 1);
  if (!context.invisible) addContent(element, style, content, pseudo === "::before", opening, context);
  return true;
}

function addContent(element, style, content, isBefore, opening, context) {
  const text = contentText(content, context.list);
  if (!text || text.length > MAX_GENERATED_LENGTH) return;
  const isSign = isBefore && SIGN.test(text);
  if (!(isSign || MEANINGFUL.test(text) || PUNCTUATION.test(text)) || !showsGenerated(style)) return;
  if (isSign && !/^\s*[\p{Sc}\d.,]+\s*\S{0,3}\s*$/u.test(element.textContent.slice(0, 40))) {
    endLine();
    return addLeaf("sign", 0, "", { sign: text.trim() }); // a diff's mark, or else a bullet or a toggle
  }
  if (context.code || (MONOSPACE.test(style.fontFamily) && /^[\d\s.]+$/.test(text))) return; // line numbers and prompts
  if (isBefore && opening[0] === "li" && content.includes("counter")) {
    (opening[3] ??= {}).marker = oneLine(text);
    return;
  }
  const isBox = !/^inline(-block)?$/.test(style.display) && !PUNCTUATION.test(text);
  const gapAt = (side) =>
    isBox || parseFloat(style[`margin${side}`]) + parseFloat(style[`padding${side}`]) >= WIDE_GAP_PIXELS ? " " : "";
  if (isBefore && line.boxed) addGap();
  addText(gapAt("Left") + text + gapAt("Right"));
  if (!PUNCTUATION.test(text)) pieces.plain++;
  endLine();
}

function startList(element) {
  const step = element.reversed ? -1 : 1;
  const first = element.hasAttribute("start") ? element.start : element.reversed ? element.childElementCount : 1;
  return { number: (first ?? 1) - step, step, bullet: element.localName === "ol" ? "-" : "" };
}

// What stands before a list's item. An unordered list's bullet goes without saying.
function markerOf(element, style, list) {
  list.number = element.hasAttribute("value") ? element.value : list.number + list.step;
  const kind = style.listStyleType;
  if (style.display !== "list-item" || /^(none|disc|circle|square|disclosure)/.test(kind)) return list.bullet;
  const own = styleOf(element, "::marker").content;
  const text = own === "normal" && !kind.startsWith('"') ? numeral(list.number, kind) + "." : "";
  const marker = asLabel(text || contentText(own === "normal" ? kind : own, list));
  return MEANINGFUL.test(marker) ? marker : list.bullet;
}
