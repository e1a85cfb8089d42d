// Whether a reader sees an element, or can open it.
const MIN_FONT_PIXELS = 3;
const MIN_OPACITY = 0.05;
const FAR_PIXELS = 900;
const MAX_NOTE_LENGTH = 1500;
const MAX_ENTRANCE_MS = 10000;
const AWAITS_FONTS = /^(wf|(web)?fonts?)-loading$/;
const WHITE = "rgb(255, 255, 255)", NO_COLOUR = "rgba(0, 0, 0, 0)";
const NOTE_MARK = /^[[(]?(\d{1,3}|[a-z]|[*†‡§⊕]{1,3}|note \d+)[\])]?$/i;

const isPanelName = named(
  "accordions?|(?<!border )collapse|collapsed|collapsible|collapsable|tabs? ?(pane|panel|content|item|block)|tabbed|" +
    "faqs?|spoiler|footnotes|endnotes",
);
const isPopupName = named(
  "(sub|mega)?menus?|(sub|side|top|main)?nav|navbar|navigation|modal|dialog|popup|popover|dropdown|tooltip|drawer|" +
    "listbox|search",
);
const isToggleName = named("accordion|collapsible|faq");
const isTabsName = named("tabs|tablist");
const isRevealName = named("fade|fadein|reveal|animate|animated|animation|scroll|appear|wow|aos");
const isNoteName = named("(foot|side|margin|end)?note|fn|ref|refbody|refnum|noteref");
const isSlideName = named("slide(?! (in|out|up|down|left|right|toggle|panel))|slidev page");
const isDeckName = named("slides|deck|impress");
const isBesideSlideName = named("notes?|clone|cloned|duplicate|preview|number|menu|nav");

const controlledIds = new Map();
function idsThatOpen(root) {
  if (!controlledIds.has(root)) {
    const ids = new Set();
    const controls = "[aria-expanded][aria-controls],[role=tab],[data-toggle],[data-bs-toggle]";
    for (const control of root.querySelectorAll(controls)) {
      const toggle = `${attribute(control, "data-toggle")} ${attribute(control, "data-bs-toggle")}`;
      if (isPopupName(toggle) || /^(?!false)./.test(attribute(control, "aria-haspopup"))) continue;
      for (const name of ["aria-controls", "data-target", "data-bs-target", "href"]) {
        for (const id of attribute(control, name).split(" ")) if (id) ids.add(id.replace("#", ""));
      }
    }
    controlledIds.set(root, ids);
  }
  return controlledIds.get(root);
}

function readerCanOpen(element, names) {
  const role = attribute(element, "role");
  if (element.matches(":is(.footnotes,[role=doc-endnotes]) :is(ol,li)")) return true; // a script pops these up
  if (role === "tabpanel" || role === "doc-endnotes" || attribute(element, "hidden") === "until-found") return true;
  if (isPopupName(`${names} ${role}`) || element.closest("nav,header,[role=navigation]")) return false;
  if (idsThatOpen(element.getRootNode()).has(attribute(element, "id"))) return true;
  // A few words are a toggle's other caption, not a panel.
  if (element.localName === "span" && element.textContent.length < MAX_LABEL_LENGTH) return false;
  if (isPanelName(names)) return true;
  const parent = element.parentElement, tabs = parent?.previousElementSibling;
  const followsTabs = tabs && isTabsName(`${attribute(tabs, "class")} ${attribute(tabs, "role")}`);
  if (followsTabs && tabs.querySelectorAll("label,button,a").length === parent.childElementCount) return true;
  const before = element.previousElementSibling;
  if (!before) return false;
  const toggle = "[aria-expanded=false]:not([aria-haspopup],[aria-controls])";
  return (
    before.matches(toggle) ||
    Boolean(before.firstElementChild?.matches(toggle)) ||
    isToggleName(attribute(before, "class"))
  );
}

// The mark that opens a hidden footnote: the element before it, or one that points to it.
function noteMarkOf(element, names) {
  if (!element.firstChild) return null;
  const role = attribute(element, "role"), id = attribute(element, "id");
  const isNamed = isNoteName(`${names} ${role}`);
  let mark = element.previousElementSibling;
  if (mark?.localName === "input") mark = mark.previousElementSibling;
  const isMark = (one) => one && one.childElementCount < 3 && NOTE_MARK.test(one.textContent.trim());
  if (!isMark(mark) && id && (isNamed || role === "tooltip" || element.popover)) {
    const name = CSS.escape(id), pointers = ["aria-describedby", "aria-controls", "popovertarget"];
    const selector = [`a[href="#${name}"]`, ...pointers.map((pointer) => `[${pointer}="${name}"]`)].join();
    mark = element.getRootNode().querySelector(selector);
  }
  if (!isMark(mark) || !mark.checkVisibility() || element.textContent.length > MAX_NOTE_LENGTH) return null;
  const opens = mark.matches("sup,a,button,label,[onclick],[tabindex]") && mark.closest("p,li,dd,td");
  return isNamed || opens ? mark.textContent.trim() : null;
}

// What has only been scrolled away is still part of the page, and so is a row among its like in a pane.
function isScrolledAway(element, isAbove) {
  const isLike = (other) => other && attribute(other, "class") === attribute(element, "class");
  const isRow = isLike(element.previousElementSibling) || isLike(element.nextElementSibling);
  for (let pane = parentOf(element); pane && pane.localName !== "html"; pane = parentOf(pane)) {
    if (pane !== element.ownerDocument.scrollingElement && (isAbove ? pane.scrollTop : pane.scrollLeft)) return true;
    if (pane.localName === "body" || styleOf(pane).overflow === "visible") continue;
    if (isAbove ? isRow && pane.scrollHeight > pane.clientHeight : isRow && pane.scrollWidth > pane.clientWidth) {
      return true;
    }
  }
  return false;
}

function isOffPage(element, position) {
  const box = element.getBoundingClientRect();
  if (!box.width && !box.height) return false;
  const view = element.ownerDocument.defaultView;
  if (position === "fixed") return box.right <= 0 || box.bottom <= 0 || box.left >= view.innerWidth;
  const isFarRight = position === "absolute" && box.left > view.innerWidth + 4 * FAR_PIXELS;
  if (isFarRight || box.right + view.scrollX <= 0) return !isScrolledAway(element, false);
  return box.bottom + view.scrollY <= 0 && !isScrolledAway(element, true);
}

function isBoxHidden(element, style, position, display) {
  if (position === "absolute" || position === "fixed") {
    if (/^rect\(([01]px,? ?){4}\)/.test(style.clip) || isOffPage(element, position)) return true;
  }
  if (display === "inline" || display === "contents") return false;
  if (style.contentVisibility === "hidden") return true;
  if (style.overflow === "visible" || (element.offsetHeight > 1 && element.offsetWidth > 1)) return false;
  if (element.offsetHeight === undefined || element.localName === "img") return false;
  // A box may be flat only because its images were not loaded, or because its children are positioned.
  return (element.scrollHeight > 1 || element.scrollWidth > 1) && !element.querySelector("main,article,img");
}

function isSeeThrough(style, display) {
  if (parseFloat(style.opacity) < MIN_OPACITY) return true;
  return display !== "inline" && /^inset\((50|100)%\)|^circle\(0(px|%)/.test(style.clipPath);
}

// Only a plain backdrop counts: a positioned or grid layer may lie over a picture.
function matchesBackdrop(element, colour) {
  for (let layer = element; layer; layer = parentOf(layer)) {
    const style = styleOf(layer);
    if (style.backgroundImage !== "none" || style.position !== "static" || style.display === "grid") return false;
    if (style.backgroundColor !== NO_COLOUR) return style.backgroundColor === colour;
  }
  return colour === WHITE && styleOf(element.ownerDocument.body ?? element).color !== WHITE;
}

function isInkHidden(element, style, context) {
  if (parseFloat(style.fontSize) < MIN_FONT_PIXELS) return true;
  const colour = style.color;
  if (colour.startsWith("rgba") && colour.endsWith(", 0)")) {
    const showsBackground = (layer) => layer && styleOf(layer).backgroundClip.includes("text");
    return !showsBackground(element) && !showsBackground(element.parentElement);
  }
  if (context.opened || context.inSlide) return false;
  if (parseFloat(style.textIndent) < -FAR_PIXELS) return true;
  const box = element.getBoundingClientRect();
  if (!box.width && !box.height && element.offsetWidth) return true; // scaled to nothing
  const isFar = box.right < -FAR_PIXELS || box.bottom < -FAR_PIXELS;
  if (isFar && !context.placed && isOffPage(element, "static")) return true;
  return (colour === WHITE || Boolean(element.style?.color)) && matchesBackdrop(element, colour);
}

// Pages hide their text while it makes its entrance, or until their fonts come, which we do not load.
function endEntrances() {
  const html = document.documentElement;
  for (const name of [...(html?.classList ?? [])]) if (AWAITS_FONTS.test(name)) html.classList.remove(name);
  const isEntrance = ({ playState, playbackRate, effect }) => {
    if (playState !== "running" || !playbackRate || !(effect?.getComputedTiming().endTime <= MAX_ENTRANCE_MS)) return false;
    const last = effect.getKeyframes().at(-1);
    return last?.opacity !== "0" && last?.visibility !== "hidden" && last?.display !== "none";
  };
  for (const entrance of document.getAnimations().filter(isEntrance)) entrance.finish();
}

function fadesIn(element, style, names, position) {
  if (position === "absolute" || position === "fixed") return false;
  return (
    parseFloat(style.transitionDuration) > 0 ||
    style.animationName !== "none" ||
    style.transform !== "none" ||
    isRevealName(names) ||
    element.matches("[data-aos],[data-w-id],[data-sal],[data-animate]")
  );
}
