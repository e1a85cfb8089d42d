// Adds text, and finds from the layout whether pieces with no space between them touch.
const GAP_SHARE = 0.15; // of a line's height; a space is about 0.22
const WIDE_GAP_PIXELS = 3;
const RAISED_SHARE = 0.2;
const MONOSPACE = /\bmono(space)?\b|courier|consolas|menlo|monaco/i;
const CLOSING = /^[.,;:!?%)\]}’”»、。，；：！？）]/, OPENING = /[([{‘“«（]$/;

const range = document.createRange();
// A page whose stylesheets did not arrive has no layout to go by.
const isUnstyled =
  Boolean(document.body && document.querySelector("link[rel~=stylesheet]")) &&
  styleOf(document.body).margin === "8px" &&
  /^"?Times/.test(styleOf(document.body).fontFamily);
// The text that the next piece may touch, and what lies between them.
const line = { text: null, padded: false, boxed: false, newItem: false };
// Counted so that an element can tell whether all of its text is set like code.
const pieces = { typed: 0, plain: 0 };

function endLine() {
  line.text = null;
}

function addGap() {
  if (nodes[nodes.length - 1] !== " ") nodes.push(" ");
  if (!line.newItem) endLine();
}

function edgeOf(text, isEnd) {
  range.selectNodeContents(text);
  const boxes = range.getClientRects();
  return boxes[isEnd ? boxes.length - 1 : 0];
}

// The gap goes before the elements that have just opened, so that it is outside a link or an emphasis.
function setApart(flag) {
  let index = nodes.length;
  while (Array.isArray(nodes[index - 1])) index--;
  if (index < nodes.length) nodes[index][1] |= flag;
  else addGap();
}

// Whether a new word or a price starts an element straight after another has ended: <a>Shoes</a><a>Bags</a>.
function meetAsLabels(before, after) {
  const ended = nodes.findLast((item) => !Array.isArray(item)) === 0 && Array.isArray(nodes.at(-1));
  return ended && /[\p{L}\d)%]\n[\p{Lu}$€£].|\p{L}\n\d/u.test(`${before.slice(-1)}\n${after.slice(0, 2)}`);
}

function joinByLayout(text, opening, context) {
  const before = line.text.data, after = text.data;
  const isSpaced = /\s/.test(before[before.length - 1] + after[0]);
  if (!line.newItem && (isSpaced || CLOSING.test(after) || OPENING.test(before))) return;
  if (!line.boxed && line.padded !== context.padded) return; // the padding of `code` in `code`s is no space
  const left = !context.opened && edgeOf(line.text, true), right = left && edgeOf(text, false);
  if (!right) return void (line.boxed && setApart(AFTER_GAP));
  if (right.top >= left.bottom - 1 || right.bottom <= left.top + 1) {
    if (line.boxed) setApart(line.newItem && right.left <= left.left ? AFTER_BREAK : AFTER_GAP);
    return;
  }
  const gap = Math.max(right.left - left.right, left.left - right.right);
  const height = Math.max(left.height, right.height);
  if (gap > Math.min(GAP_SHARE * height, WIDE_GAP_PIXELS) || (line.boxed && gap < -height / 2)) setApart(AFTER_GAP);
  else if (isUnstyled && meetAsLabels(before, after)) setApart(AFTER_GAP);
  else if (right.height < left.height && left.bottom - right.bottom > RAISED_SHARE * height) {
    const isShort = nodes[nodes.length - 1] === opening && after.length <= 4;
    if (isShort && right.top < left.top + RAISED_SHARE * height) opening[1] |= RAISED;
  }
}

// How an element sets its own text. Asked once, and only of elements that have some.
function typeOf(element, style, context) {
  if (context.code) return { readable: !context.invisible, keepsSpaces: true, typed: true };
  const keepsSpaces = style.whiteSpaceCollapse !== "collapse";
  const typed = (keepsSpaces || style.whiteSpace === "nowrap") && MONOSPACE.test(style.fontFamily);
  return { readable: !context.invisible && !isInkHidden(element, style, context), keepsSpaces, typed };
}

function addTextNode(text, element, style, opening, context) {
  const data = text.data;
  if (!/[^ \t\n\r\f]/.test(data)) {
    if (!data || (context.inRow && !context.code)) return;
    if (!(context.keepsSpaces ??= context.code || style.whiteSpaceCollapse !== "collapse")) return addGap();
    opening[1] |= KEEPS_LINES;
    endLine();
    return addText(data);
  }
  const type = (context.type ??= typeOf(element, style, context));
  if (!type.readable) return;
  if (type.keepsSpaces) opening[1] |= KEEPS_LINES;
  if (line.text && !context.code && (!type.typed || line.boxed)) joinByLayout(text, opening, context);
  if (type.typed) pieces.typed++;
  else if (/\p{L}/u.test(data)) pieces.plain++; // a listing's line numbers may be set in any way
  addText(type.keepsSpaces ? data : data.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, " "));
  line.text = text;
  line.padded = context.padded;
  line.boxed = line.newItem = false;
}

function lookOf(tag, style, flags) {
  const align = flags & BLOCK || tag === "td" || tag === "th" ? "" : style.verticalAlign;
  const shift = align === "super" ? RAISED : align === "sub" ? LOWERED : 0;
  return style.textDecorationLine.includes("line-through") ? shift | STRUCK : shift;
}
