// What an element is, how it is laid out, and what its children inherit.
const PADDED = new Set(["code", "kbd", "samp", "tt", "mark", "sup", "sub", "ins", "del"]);
const SEEN = { opacityProperty: true, visibilityProperty: true };

// Elements of one kind have the same attributes, and so have their ancestors. The same rules of style apply to them
// all, but for those that count siblings, so what is slow to ask is asked of the first only.
function kindOf(element, tag, outer) {
  const isFirst = !element.previousElementSibling, isLast = !element.nextElementSibling;
  const place = isFirst + 2 * isLast + 4 * !element.firstChild;
  let key = tag === "td" || tag === "th" ? `${tag}${place} ${element.cellIndex}` : tag + place;
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    key += name === "href" || name === "title" ? name : ` ${name}=${attribute(element, name)}`;
  }
  let kind = (outer.inner ??= new Map()).get(key);
  if (!kind) outer.inner.set(key, (kind = newKind(element, tag)));
  return kind;
}

function newKind(element, tag) {
  const id = attribute(element, "id"), names = namesOf(element, tag, id), role = attribute(element, "role");
  const { isSlide, isDeck, isMaths, isLigature } = traitsOf(names);
  return {
    tag,
    id,
    names,
    role: role && role.split(" ")[0],
    flags: attribute(element, "aria-hidden") === "true" ? ARIA_HIDDEN : 0,
    isSlide,
    isDeck,
    mayBeMaths: isMaths || MATHS_TAGS.has(tag),
    // These are filled in as they are found out.
    isLigature: isLigature || undefined,
    inner: undefined,
    plain: undefined,
    look: undefined,
    counts: undefined,
    before: undefined,
    after: undefined,
  };
}

const traits = new Map();
function traitsOf(names) {
  if (!traits.has(names)) {
    traits.set(names, {
      isSlide: isSlideName(names) && !isBesideSlideName(names),
      isDeck: isDeckName(names),
      isMaths: MATHS_CLASSES.test(names) || RENDERED_MATHS.test(names),
      isLigature: isLigatureName(names),
    });
  }
  return traits.get(names);
}

// Most elements are links and spans like one that has been met, and only need to be showing.
function plainContext(element, kind, outer) {
  const known = kind.plain;
  if (!known || outer.invisible || outer.opened || !element.checkVisibility(SEEN)) return null;
  known.list = outer.list;
  known.inTable = outer.inTable;
  return known;
}

function displayFlags(display, outer) {
  if (display === "inline" || display === "contents") return INLINE;
  if (display.startsWith("inline") || display === "table-cell" || outer.inRow) return BESIDE;
  return display === "none" || display.startsWith("ruby") ? 0 : BLOCK;
}

function laysOutInRow(display, style, outer) {
  if (display === "contents") return outer.inRow;
  if (display.endsWith("flex")) return !style.flexDirection.startsWith("column");
  return display.endsWith("grid") && style.gridTemplateColumns.includes(" ");
}

// What the element's children inherit, or null if it is hidden. `opened` holds in a closed section, where there is no
// layout to ask; `invisible` under visibility:hidden, and `unveiled` where that only closes a section.
function contextOf(element, kind, style, outer, forced) {
  const { tag, names } = kind, display = style.display;
  const position = display === "none" ? "static" : style.position;
  const context = {
    flags: displayFlags(display, outer) | (position === "fixed" ? FIXED : 0),
    display,
    position,
    opened: outer.opened,
    unveiled: outer.unveiled,
    onCanvas: outer.onCanvas,
    invisible: !outer.unveiled && !outer.onCanvas && style.visibility !== "visible",
    placed: outer.placed || position === "absolute",
    code: outer.code || tag === "pre",
    padded: outer.padded || PADDED.has(tag),
    inRow: laysOutInRow(display, style, outer),
    inPopup: outer.inPopup || (position === "fixed" && isPopupName(names)),
    inTable: outer.inTable,
    inDeck: outer.inDeck || kind.isDeck,
    isSlide: kind.isSlide || (Boolean(outer.inDeck) && (tag === "section" || element.classList.contains("step"))),
    inSlide: outer.inSlide,
    list: outer.list,
    kind,
    noteMark: null,
    keepsSpaces: undefined,
    type: undefined,
  };
  if (context.isSlide) [context.inSlide, context.flags] = [true, context.flags | SLIDE];
  const gone = display === "none" || (!outer.opened && !forced && isBoxHidden(element, style, position, display));
  const transparent = !gone && isSeeThrough(style, display);
  if (!gone && !transparent && (!context.invisible || outer.invisible)) {
    if (display === "inline" && position === "static" && !context.invisible && !context.opened) kind.plain = context;
    return context;
  }

  const isNextStep = outer.inSlide && !gone && !isBesideSlideName(names);
  if (forced || context.isSlide || isNextStep || readerCanOpen(element, names)) {
    if (!forced) context.flags |= COLLAPSED;
  } else if ((context.noteMark = noteMarkOf(element, names))) context.flags |= NOTE;
  else if (gone) return null;
  else {
    if (transparent && !fadesIn(element, style, names, position)) context.flags |= TRANSPARENT;
    return context;
  }
  context.unveiled ||= context.invisible;
  context.invisible = false;
  context.opened ||= gone;
  return context;
}
