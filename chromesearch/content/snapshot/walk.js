// Walks the elements as they are rendered, through shadow roots and slots.
const UNREAD = new Set(
  "style noscript template video audio object embed head link meta title rt rp datalist".split(" "),
);
const KEPT_EMPTY = new Set(["td", "th", "tr", "hr"]);
const FIELDS = new Set(["input", "select", "textarea"]);
const UNREAD_WHEN_UNSEEN = new Set([...FIELDS, "svg", "canvas", "iframe", "img"]);
const TABLE_PARTS = new Set(["table", "thead", "tbody", "tfoot", "tr", "td", "th"]);

const isNextName = named("next");

function attributesOf(element, tag, id, role, style, outer) {
  if (!id && !role && (tag === "span" || tag === "div" || tag === "p")) return undefined;
  let found;
  const keep = (name, value = attribute(element, name)) => {
    if (value) (found ??= {})[name] = String(value);
  };
  keep("id", id);
  keep("role", role);
  if (tag === "a") {
    if (attribute(element, "href") && typeof element.href === "string") keep("href", element.href);
    keep("rel");
    keep("name");
    keep("label", labelOf(element));
  } else if (tag === "td" || tag === "th") {
    if (element.colSpan > 1) keep("colspan", element.colSpan);
    if (element.rowSpan !== 1) keep("rowspan");
  } else if (tag === "pre" || tag === "code" || role === "textbox") {
    const holder = tag === "code" ? element : (element.closest("[data-language],[data-lang]") ?? element);
    const declared = attribute(holder, "data-language") || attribute(holder, "data-lang");
    keep("language", declared || attribute(element, "lang"));
  } else if (tag === "li") {
    if (outer.list) keep("marker", markerOf(element, style, outer.list));
  } else if (tag.endsWith("time")) keep("datetime");
  if (role === "heading") keep("aria-level");
  else if (role === "row" || CELL_ROLE.test(role)) addPlace(found, element, role, outer);
  return found;
}

function impliedRoleOf(element, tag, display) {
  return impliedRoles.get(element) ?? (TABLE_PARTS.has(tag) ? "" : (DISPLAY_ROLES[display] ?? ""));
}

function addChildren(element, tag, style, opening, depth, context) {
  const assigned = tag === "slot" ? element.assignedNodes?.() : null;
  const isShut = tag === "details" && !element.open;
  const placed = [];
  let index = 0, flows = false;
  let child = assigned?.length ? assigned[0] : (element.shadowRoot ?? element).firstChild;
  for (; child; child = assigned?.length ? assigned[++index] : child.nextSibling) {
    const type = child.nodeType, start = nodes.length;
    if (type === Node.ELEMENT_NODE) {
      const inner = isShut && child.localName !== "summary" ? { ...context, opened: true } : context;
      if (addElement(child, depth + 1, inner, false) === "absolute") placed.push({ element: child, start });
      else flows ||= nodes.length > start + 1;
    } else if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) {
      addTextNode(child, element, style, opening, context);
    }
  }
  if (placed.length > 1 && !flows && !context.type && !context.opened) putInOrder(placed);
}

// Returns whether the element is one whose children are not simply read.
function addSpecial(element, kind, style, depth, context) {
  const { tag, names } = kind;
  if (kind.mayBeMaths && addMaths(element, tag, names, depth)) return true;
  if (tag === "img") addPicture(element, names);
  else if (FIELDS.has(tag)) addField(element, style, names, context);
  else if (tag === "iframe" || tag === "frame") addFrame(element, names, depth, context);
  else if (tag === "canvas") {
    const table = element.querySelector("[role=grid],[role=table]"); // what a drawn grid says that it shows
    if (table) addElement(table, depth + 1, { ...context, opened: true, onCanvas: true }, true);
  } else if (tag === "svg") {
    if (!addDrawing(element, names, depth, context)) {
      addIcon(element, tag, names, { isInList: Boolean(context.inTable || context.list) });
    }
    line.boxed = true;
  } else if (!context.code && isLigature(element, kind, style)) {
    addIcon(element, tag, names, { ligature: element.textContent });
    line.boxed = true;
  } else return false;
  return true;
}

// An element with nothing to read leaves its place in a table or a listing, its label, its anchor or a gap.
function addEmpty(element, style, opening, context) {
  const [tag, flags, names, attributes] = opening;
  const isCellOrRow = KEPT_EMPTY.has(tag) || CELL_ROLE.test(attributes?.role);
  const leadsOn = attributes?.href && (attributes.label || attributes.rel || isNextName(names));
  if (isCellOrRow || leadsOn || attributes?.id || attributes?.name) {
    nodes.push(opening);
    if (!attributes?.href && !context.invisible) addIcon(element, tag, names);
    nodes.push(0);
  } else if (flags & BLOCK && MONOSPACE.test(style.fontFamily) && element.offsetHeight > MIN_FIELD_PIXELS) {
    // A listing's blank line, unless it is an editor's cursor or highlight.
    if (context.position !== "absolute" || !isAlone(element)) addLeaf("div", BLOCK | TYPED, names, { blank: "1" });
  } else if (!context.invisible && !(flags & TRANSPARENT)) addIcon(element, tag, names);
  if (flags & BLOCK) addGap();
}

function isUnselectableNumber(element, style, text) {
  return /^\s*\d+\s*$/.test(text) && style.userSelect === "none" && styleOf(parentOf(element)).userSelect !== "none";
}

const isAlone = (element) => !element.previousElementSibling && !element.nextElementSibling;

// Returns the element's `position`, if it was added with its children. A root is `forced` to show.
function addElement(element, depth, outer, forced) {
  visit(depth);
  const tag = element.localName;
  if (UNREAD.has(tag)) return;
  if (tag === "script") return addScript(element, outer);
  const style = styleOf(element);
  if (tag === "br") return addBreak(style);
  const kind = kindOf(element, tag, outer.kind), names = kind.names;
  const context = plainContext(element, kind, outer) ?? contextOf(element, kind, style, outer, forced);
  if (!context) {
    if (style.display !== "none" && !outer.invisible) addSpokenLabel(element);
    return addUnseenLinks(element);
  }
  if (context.flags & BLOCK) endLine();
  else if (context.flags & BESIDE) {
    line.boxed = true;
    line.newItem ||= outer.inRow || context.display === "table-cell";
  }
  if (context.invisible || context.flags & TRANSPARENT) {
    if (element.type === "checkbox" && !context.invisible && outer.inTable) addCheckbox(element.checked);
    if (UNREAD_WHEN_UNSEEN.has(tag)) return;
  } else if (addSpecial(element, kind, style, depth, context)) return;

  const opening = openingOf(element, kind, style, context, outer), flags = opening[1];
  if (!(flags & INLINE) && kind.counts !== false) kind.counts = count(style, depth);
  const start = nodes.length, { typed, plain } = pieces;
  nodes.push(opening);
  if (kind.before !== false) kind.before = addGenerated(element, "::before", opening, depth, context);
  addChildren(element, tag, style, opening, depth, context);
  if (kind.after !== false) kind.after = addGenerated(element, "::after", opening, depth, context);
  if (counters.size) endCounters(depth);
  if (tag === "a" && opening[3]?.href) addLink(element, opening[3].href, textSince(start + 1));

  const added = nodes.length - start - 1;
  if (context.code || added > 1 || (added && (nodes[start + 1] !== " " || opening[1] & KEEPS_LINES))) {
    if (pieces.typed > typed && pieces.plain === plain) opening[1] |= TYPED;
    if (added === 1 && isUnselectableNumber(element, style, nodes[start + 1])) opening[1] |= UNSELECTABLE;
    nodes.push(0);
  } else {
    nodes.length = start;
    if (added) addGap();
    addEmpty(element, style, opening, context);
  }
  if (flags & BLOCK) endLine();
  else if (flags & BESIDE) line.boxed = true;
  return context.position;
}

function addScript(element, outer) {
  const type = attribute(element, "type");
  if (type.startsWith("math/tex") && !outer.invisible) addTex(element.textContent, type.includes("display"));
}

function addBreak(style) {
  if (style.display === "none") return addGap();
  addLeaf("br", 0, "");
  endLine();
}

// Also tells the context of a table or a list that starts here.
function openingOf(element, kind, style, context, outer) {
  const { tag, names } = kind;
  const flags = context.flags | kind.flags | (context.code ? 0 : (kind.look ??= lookOf(tag, style, context.flags)));
  const implied = flags & INLINE && !impliedRoles.size ? "" : impliedRoleOf(element, tag, context.display);
  const role = kind.role || implied;
  let attributes = attributesOf(element, tag, kind.id, role, style, outer);
  if (context.noteMark) attributes = { ...attributes, mark: context.noteMark };
  if (tag === "table" || GRID_ROLE.test(role)) context.inTable = role !== "presentation";
  else if (!(flags & INLINE || context.inTable || context.code || context.opened || role === "navigation")) {
    const table = findTable(element, style, context.display);
    if (table) [attributes, context.inTable] = [{ ...attributes, ...table }, true];
  }
  if (tag === "ol" || tag === "ul") context.list = startList(element);
  return attributes ? [tag, flags, names, attributes] : [tag, flags, names];
}
