// Where a page draws rows, and where it leaves room for more.
const ASIDE = "nav, aside, header, footer, dialog, [role=navigation], [role=dialog], [role=listbox], [role=menu]";
const PICTURE = "img, picture, video, canvas, svg, iframe, embed, object, input, hr";
const LOADS_MORE = /infinite|endless|sentinel|load-?_?more|spinner|loader|loading/i;
const LEAST_ROWS = 3;
const LEAST_HOLE = 60;

const root = document.scrollingElement;
const box = (element) => element.getBoundingClientRect();
const namesOf = (element) => `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;
const hasText = (element) => /\S/.test(element.textContent) || !!element.shadowRoot || element.localName.includes("-");
const isPicture = (element) =>
  element.matches(PICTURE) || element.querySelector(PICTURE) || getComputedStyle(element).backgroundImage !== "none";
const viewOf = (pane) =>
  pane === root ? { top: 0, height: innerHeight } : { top: box(pane).top, height: pane.clientHeight };

function childrenOf(element) {
  return [...(element.shadowRoot ?? element).children].flatMap((child) => {
    if (child.localName === "slot") return child.assignedElements();
    return getComputedStyle(child).display === "contents" ? childrenOf(child) : child;
  });
}

function* everyElement(from) {
  for (const element of from.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* everyElement(element.shadowRoot);
  }
}

// The stretches of `element`, at least `least` pixels high, in which nothing is drawn.
function holesIn(element, least, bottom = box(element).bottom) {
  const holes = [];
  const parts = [];
  for (const child of childrenOf(element)) {
    const { top, height } = box(child);
    const reach = Math.max(height, getComputedStyle(child).overflowY === "visible" ? child.scrollHeight : 0);
    if (reach && (hasText(child) || isPicture(child))) parts.push({ child, top, bottom: top + reach });
  }
  if (!parts.length && hasText(element)) return holes;
  let reached = box(element).top;
  for (const part of parts.sort((a, b) => a.top - b.top)) {
    if (part.top - reached >= least) holes.push({ owner: element, top: reached, bottom: part.top });
    const mayHoldRows = hasText(part.child) && !part.child.matches(`${ASIDE}, p, pre, h1, h2, h3, td`);
    if (mayHoldRows && part.bottom - part.top > least) holes.push(...holesIn(part.child, least));
    reached = Math.max(reached, part.bottom);
  }
  if (bottom - reached >= least) holes.push({ owner: element, top: reached, bottom });
  return holes;
}

const areStacked = (rows) => new Set(rows.slice(0, 50).map((row) => Math.round(box(row).top))).size >= 2;

// The outermost elements whose children are rows of one kind.
function listsIn(element) {
  const rows = childrenOf(element).filter(hasText);
  const kinds = Map.groupBy(rows, (row) => row.localName + (row.getAttribute("role") ?? row.classList[0] ?? ""));
  kinds.delete("p");
  const areAlike = [...kinds.values()].some(({ length }) => length >= LEAST_ROWS && 2 * length >= rows.length - 2);
  return areAlike && areStacked(rows) ? [element] : rows.filter((row) => !row.matches(ASIDE)).flatMap(listsIn);
}
