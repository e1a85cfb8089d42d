// Formulas, as their TeX source or their MathML.
const MATHS_CLASSES = /(^| )(katex|mwe-math-element)( |$)/;
const RENDERED_MATHS = /(^| )(MathJax(_Preview|_Display|_SVG|_SVG_Display|_CHTML|_MathML)?|MJXc-display)( |$)/;
const MATHS_TAGS = new Set(["math", "mjx-container", "img", "svg"]);
const MAX_FORMULA_ALT_LENGTH = 1000;

const isTexName = named("tex|latex");
const isFormulaName = named("maths?|equation|formula");

function addTex(tex, display) {
  addLeaf("math", 0, "", { tex: "1", display: display ? "block" : "" }, tex);
  pieces.plain++;
  endLine();
}

function addMathML(element, depth) {
  visit(depth);
  const attributes = {};
  for (const name of ["display", "open", "close"]) {
    if (element.hasAttribute(name)) attributes[name] = attribute(element, name);
  }
  nodes.push([element.localName, 0, "", attributes]);
  if (!element.firstElementChild) addText(element.textContent);
  for (const child of element.children) addMathML(child, depth + 1);
  nodes.push(0);
  pieces.plain++;
  endLine();
}

// Renderers keep the source in a part that they hide, beside glyphs that read as noise.
function addRendered(element, depth) {
  const math = element.localName === "math" ? element : element.querySelector("math");
  const annotation = math?.querySelector('annotation[encoding*="tex" i]');
  const source = annotation?.textContent || (math && attribute(math, "alttext"));
  const tex = source || element.querySelector("[data-latex]")?.getAttribute("data-latex");
  const display = attribute(math ?? element, "display") === "block" || attribute(element, "display") === "true";
  if (tex) addTex(tex, display);
  else if (math) addMathML(math, depth);
  return Boolean(tex || math);
}

// Returns whether the element was a formula.
function addMaths(element, tag, names, depth) {
  if (tag === "img" || tag === "svg") {
    const alt = attribute(element, "alt") || attribute(element, "aria-label");
    const isTex = isTexName(names) || (isFormulaName(names) && (alt.length < 4 || /[\\^_={+]/.test(alt)));
    if (!alt || !isTex || alt.length > MAX_FORMULA_ALT_LENGTH) return false;
    addTex(alt.replace(/^\$ ?(.*?) ?\$$|^\\\[(.*)\\\]$/s, "$1$2"), false);
    return true;
  }
  if (tag === "math" || tag === "mjx-container" || MATHS_CLASSES.test(names)) return addRendered(element, depth);
  if (!RENDERED_MATHS.test(names)) return false;
  const hasSource = element.parentElement?.querySelector(':scope > script[type^="math/tex"]');
  return Boolean(hasSource) || addRendered(element, depth);
}
