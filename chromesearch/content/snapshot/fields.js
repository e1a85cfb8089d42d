// What is not text but is read as text: the values of fields, pictures and icons.
const MIN_FIELD_PIXELS = 8;
const MAX_ALT_LENGTH = 120;
const MAX_SOURCE_LENGTH = 600;
const SECRET_KINDS = /password|one-time-code|\bcc-/;

const isSecretName = named("password|passwd|pwd|passcode|passphrase|cvv|cvc|otp");
const isLigatureName = named("material (icons|symbols)");
const isYesName = named("check|checkmark|tick|done|yes");
const isNoName = named("xmark|times|cross|close|clear|cancel|x(?! \\w)|x (circle|lg|mark)|no(?! \\w)");
const isIconName = named("icons?|fa|fas|far|bi|glyphicon|octicon|lucide|mdi");

// An icon font draws a word such as "expand_more" as a picture.
function isLigature(element, kind, style) {
  if (kind.isLigature !== undefined) return kind.isLigature;
  if (!kind.names || element.firstElementChild || !/^[a-z_]{3,40}$/.test(element.textContent)) return false;
  return (kind.isLigature = ICON_FONT.test(style.fontFamily.split(",")[0]));
}

function valueOf(element, style, names, context) {
  const kind = `${element.type} ${attribute(element, "autocomplete")}`;
  const isMasked = style.webkitTextSecurity && style.webkitTextSecurity !== "none";
  if (SECRET_KINDS.test(kind) || isMasked || isSecretName(`${names} ${attribute(element, "name")}`)) return "";
  // Editors take their typing through a field that is too small or too faint to see.
  const isTiny = !context.opened && Math.min(element.offsetWidth, element.offsetHeight) < MIN_FIELD_PIXELS;
  if (isTiny || isInkHidden(element, style, context)) return "";
  if (element.localName !== "select") return element.type === "file" ? "" : element.value;
  return [...element.selectedOptions].map((option) => option.label).join(", ");
}

function addCheckbox(isChecked) {
  addLeaf("checkbox", 0, "", { mark: isChecked ? "x" : " " });
}

function addField(element, style, names, context) {
  const type = element.type;
  addGap();
  if (type === "checkbox" || type === "radio") {
    // A styled box is a transparent one with a drawing in its place; a transparent radio button switches tabs.
    if (type === "checkbox" || !isSeeThrough(style, "inline")) addCheckbox(element.checked);
  } else if (/^(submit|button|reset|image)$/.test(type)) addLeaf("button", 0, names, null, attribute(element, "value"));
  else {
    const value = valueOf(element, style, names, context);
    const isListing = type === "textarea" && value.trim().includes("\n");
    addLeaf(isListing ? "pre" : "input", 0, names, null, value);
    if (value) pieces.plain++;
  }
  addGap();
}

// Pictures are not loaded, so only a size that the page gives them says anything.
function declaredPixels(element) {
  const styles = element.computedStyleMap();
  const sides = ["width", "height", "max-width", "max-height"].map((name) => styles.get(name));
  const given = ["width", "height"].map((name) => attribute(element, name)).filter((side) => /^\d+(px)?$/.test(side));
  return Math.min(...sides.filter((side) => side?.unit === "px").map((side) => side.value), ...given.map(parseFloat));
}

function sourceOf(element) {
  const lazy = ["data-src", "data-lazy-src", "data-original", "src"].map((name) => attribute(element, name));
  const listed = (attribute(element, "srcset") || attribute(element, "data-srcset")).trim().split(/,?\s/)[0];
  const addresses = [...lazy, listed].filter((source) => source && source.length < MAX_SOURCE_LENGTH);
  const resolve = (source) => (URL.canParse(source, element.baseURI) ? new URL(source, element.baseURI).href : "");
  return addresses.map(resolve).find((url) => /^https?:/.test(url));
}

function addPicture(element, names) {
  let alt = oneLine(attribute(element, "alt") || labelOf(element));
  if (alt.length > MAX_ALT_LENGTH) alt = alt.slice(0, MAX_ALT_LENGTH).replace(/ \S*$/, "") + "…";
  const pixels = declaredPixels(element);
  const attributes = { alt, src: sourceOf(element) ?? "" };
  if (pixels < Infinity) attributes.pixels = String(Math.round(pixels));
  addLeaf("img", 0, names, attributes);
  line.boxed = true;
}

// An element with no text may still say something: by its label, its state, or the name of its glyph.
function addIcon(element, tag, names, { ligature = "", isInList = false } = {}) {
  const state = attribute(element, "aria-checked");
  if (state) return addCheckbox(state === "true");
  const isDrawn = tag === "svg";
  const label = labelOf(element) || (isDrawn ? asLabel(element.querySelector("title")?.textContent ?? "") : "");
  const isMute = label && element.closest("[aria-hidden=true]:not(main,div)");
  const role = tag === "button" ? tag : isMute ? "presentation" : attribute(element, "role");
  if (label) return addLeaf("icon", 0, names, { label, role });
  if (!(isDrawn || ligature || tag === "i" || isIconName(names))) return;
  const symbol = isDrawn && element.firstElementChild ? attribute(element.firstElementChild, "href") : "";
  const glyph = ligature || `${symbol} ${attribute(element, "data-icon")} ${names}`;
  const mark = isYesName(glyph) ? "✓" : isNoName(glyph) ? "✗" : isInList ? markDrawnBy(element) : "";
  if (mark) addLeaf("icon", 0, names, { mark, role });
}

// Text for screen readers stands in for an icon beside it, or for all that its parent shows.
function addSpokenLabel(element) {
  if (element.childElementCount || element.offsetWidth > 1) return;
  const label = asLabel(element.textContent);
  if (!label) return;
  const isIcon = (other) => other && !other.textContent.trim() && other.matches("svg,img,i,[aria-hidden=true]");
  const hasIcon = isIcon(element.previousElementSibling) || isIcon(element.nextElementSibling);
  if (hasIcon || oneLine(element.parentNode.textContent) === label) addLeaf("icon", 0, "", { label });
}

// A diagram's words, or the HTML that it holds.
function addDrawing(element, names, depth, context) {
  const parts = element.querySelectorAll("text,foreignObject");
  if (!parts.length) return false;
  nodes.push(["div", BLOCK | (context.isSlide ? SLIDE : 0), names]);
  for (const part of parts) {
    if (part.parentElement.closest("foreignObject") !== element.closest("foreignObject")) continue;
    if (part.localName === "foreignObject") addElement(part, depth + 1, context, false);
    else if (part.checkVisibility({ visibilityProperty: true, opacityProperty: true })) {
      const box = part.getBoundingClientRect(), { fill } = styleOf(part);
      if (box.height < MIN_FONT_PIXELS || fill === "none" || fill === NO_COLOUR) continue;
      const rows = part.childElementCount > 1 ? [...part.childNodes] : [part];
      addText(oneLine(rows.map((row) => row.textContent).join(" ")));
      addLeaf("br", 0, "");
      pieces.plain++;
    }
  }
  nodes.push(0);
  endLine();
  return true;
}
