// Tables that are made of other elements, and rows that are placed in another order than they are written.
const MIN_ROWS = 3;
const MAX_CELL_LENGTH = 300;
const SAMPLED_ROWS = 12;
const ALIGNED_PIXELS = 2;
const GRID_ROLE = /^(table|grid|treegrid)$/;
const CELL_ROLE = /^(cell|gridcell|columnheader|rowheader)$/;
const DISPLAY_ROLES = { table: "table", "inline-table": "table", "table-row": "row", "table-cell": "cell" };
const NOT_IN_A_CELL = "h1,h2,h3,h4,h5,h6,pre,table,ul,ol,p + p,textarea";

const isHeadName = named("head|header|heading|thead|th|hdr");
// The roles that the layout gives to elements that declare none.
const impliedRoles = new Map();

const boxOf = (element) => element.getBoundingClientRect();
const isNear = (one, other) => Math.abs(one - other) <= ALIGNED_PIXELS;
const shownChildren = (element) => [...childrenOf(element)].filter((child) => styleOf(child).display !== "none");
const isCell = (cell) => cell.textContent.trim().length < MAX_CELL_LENGTH && !cell.querySelector(NOT_IN_A_CELL);

function isSideBySide(boxes) {
  const follows = (box, before) => box.left >= before.right - ALIGNED_PIXELS && box.top <= before.bottom + box.height;
  return boxes.every((box, index) => box.width > 0 && (!index || follows(box, boxes[index - 1])));
}

function isAligned(boxes, model) {
  const fits = (box, index) => isNear(box.left, model[index].left) || isNear(box.right, model[index].right);
  return boxes.length === model.length && boxes.every(fits);
}

function looksLikeHeadings(cells, below) {
  const inner = (cell) => (cell.childElementCount === 1 ? inner(cell.firstElementChild) : cell);
  const isBold = (cell) => styleOf(inner(cell)).fontWeight >= 600;
  const hasName = (row) => [row[0].parentElement, row.at(-1)].some((one) => isHeadName(attribute(one, "class")));
  if (hasName(cells) && !hasName(below)) return true;
  if (isBold(cells.at(-1)) && !isBold(below.at(-1))) return true;
  const isNumber = (cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell.textContent);
  return !cells.some(isNumber) && cells.some((cell, index) => cell.textContent.trim() && isNumber(below[index]));
}

function implyRow(row, cells, isHead) {
  if (row) impliedRoles.set(row, "row");
  for (const cell of cells) impliedRoles.set(cell, isHead ? "columnheader" : "cell");
}

// Rows whose cells line up in columns. Returns the attributes of the table that they make.
function findRows(element, headings) {
  const middle = childrenOf(element)[element.childElementCount >> 1], width = middle.childElementCount;
  const isLike = (other) => other?.childElementCount === width;
  if (width < 2 || !(isLike(middle.previousElementSibling) || isLike(middle.nextElementSibling))) return null;
  if (/^(p|tr|dl|h\d)$/.test(middle.localName) || attribute(middle, "role") === "row") return null;
  if (/^inline|^none/.test(styleOf(middle.firstElementChild).display.replace("inline-block", ""))) return null;
  const model = shownChildren(middle).map(boxOf);
  if (model.length < 2 || !isSideBySide(model)) return null;
  const rows = [...childrenOf(element)].filter(isLike).map((row) => ({ row, cells: shownChildren(row) }));
  const fits = ({ cells }) => isAligned(cells.map(boxOf), model) && cells.every(isCell);
  if (!fits(rows[0])) rows.shift();
  if (rows.length < 2 || 2 * rows.length <= element.childElementCount) return null;
  if (!rows.slice(0, SAMPLED_ROWS).every(fits) || rows.some(({ cells }) => cells.length !== model.length)) return null;
  const above = headings && fits({ cells: headings }) && looksLikeHeadings(headings, rows[0].cells);
  if (headings && !above) return null;
  const isHeaded = !above && looksLikeHeadings(rows[0].cells, rows[1].cells);
  const filled = model.filter((_, column) => rows.some(({ cells }) => cells[column].textContent.trim())).length;
  if (above || isHeaded ? filled < 2 : filled < 3 || rows.length < MIN_ROWS) return null;
  rows.forEach(({ row, cells }, index) => implyRow(row, cells, isHeaded && !index));
  return { role: "table", implied: "1" };
}

// A CSS grid whose items are the cells themselves. Without headings it is more likely a set of tiles.
function findCells(element, style) {
  const width = style.gridTemplateColumns.replace(/\[.*?\] ?/g, "").trim().split(" ").length;
  if (width < 2 || element.childElementCount < MIN_ROWS * width) return null;
  const cells = shownChildren(element);
  if (cells.length % width || cells.length < MIN_ROWS * width) return null;
  const head = cells.slice(0, width), next = cells.slice(width, 2 * width), model = head.map(boxOf);
  const last = cells.slice(-width).map(boxOf);
  if (!isSideBySide(model) || !isAligned(last, model) || !cells.every(isCell)) return null;
  if (!looksLikeHeadings(head, next)) return null;
  implyRow(null, head, true);
  implyRow(null, cells.slice(width), false);
  return { role: "table", implied: "1", columns: String(width) };
}

// Headings are often set apart from the rows, which scroll under them.
const tablesAhead = new Map();
function findHeadings(row) {
  let outer = row;
  while (outer.parentElement?.childElementCount === 1) outer = outer.parentElement;
  let body = outer.nextElementSibling;
  while (body?.childElementCount === 1) body = body.firstElementChild;
  if (!body || body.firstElementChild?.childElementCount !== row.childElementCount) return null;
  const cells = shownChildren(row), table = isSideBySide(cells.map(boxOf)) && findRows(body, cells);
  if (!table) return null;
  tablesAhead.set(body, table);
  implyRow(null, cells, true);
  return { ...table, columns: String(cells.length) };
}

function findTable(element, style, display) {
  if (element.childElementCount < 2) return null;
  const cells = display.endsWith("grid") && findCells(element, style);
  return tablesAhead.get(element) || cells || findRows(element) || findHeadings(element);
}

// Where a row or a cell of a grid says that it is, and where it is drawn.
function addPlace(attributes, element, role, context) {
  const keep = (name, value) => value && (attributes[name] = value);
  if (role === "row") keep("row", attribute(element, "aria-rowindex"));
  else {
    keep("column", attribute(element, "aria-colindex"));
    keep("colspan", attribute(element, "aria-colspan"));
    keep("rowspan", attribute(element, "aria-rowspan"));
  }
  if (attributes.row || attributes.column || context.opened) return;
  const box = boxOf(element);
  if (!box.width) return;
  if (role === "row") attributes.top = String(Math.round(box.top));
  else Object.assign(attributes, { left: String(Math.round(box.left)), right: String(Math.round(box.right)) });
}

// Lists and editors that draw only some rows reuse their elements. `placed` holds each child's start and box.
function putInOrder(placed) {
  const boxes = placed.map(({ element }) => boxOf(element));
  const isStack = boxes.every((box) => isNear(box.left, boxes[0].left));
  const order = placed.map((_, index) => index).sort((one, other) => boxes[one].top - boxes[other].top);
  const isDistinct = order.every((index, place) => !place || boxes[index].top > boxes[order[place - 1]].top + 1);
  if (!isStack || !isDistinct || order.every((index, place) => index === place)) return;
  const parts = placed.map(({ start }, index) => nodes.slice(start, placed[index + 1]?.start));
  nodes.length = placed[0].start;
  for (const index of order) for (const item of parts[index]) nodes.push(item);
}
