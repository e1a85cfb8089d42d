// Which parts of a page may show more text when they are scrolled to.
const NOT_FOR_TEXT =
  /(^|[\W_])(ads?|advert\w*|gpt|dfp|banner|slot|player|video|share|social|spacer|divider|bg|background|image|modal)($|[\W_\d])/i;
const LEAST_PANE = { width: 250, height: 80 };
const LEAST_PLACEHOLDER = 100;

function plan() {
  const found = { tours: [], places: [], altered: false };
  for (const element of everyElement(document.body)) {
    const height = element.clientHeight;
    if (element.matches("iframe[loading=lazy]") && height > LEAST_PLACEHOLDER && !element.closest(ASIDE)) {
      element.loading = "eager";
      found.altered = true;
    } else if (element.matches("[aria-colcount]")) {
      found.altered = widen(element) || found.altered;
    } else if (element.matches("textarea, [role=textbox]") && (element.offsetWidth < 20 || !height)) {
      const lines = element.parentElement && linesOfEditor(element.parentElement);
      if (lines) found.tours.push(new WheelTour(element.parentElement, lines));
    }
    if (isPane(element, height)) found.tours.push(new Tour(element));
    else if (isPlaceholder(element, height)) found.places.push(element);
  }
  found.tours.push(new Tour(root));
  return found;
}

function isPane(element, height) {
  if (height < LEAST_PANE.height || element.scrollHeight <= height + 20) return false;
  const scrolls = element.clientWidth >= LEAST_PANE.width && /auto|scroll/.test(getComputedStyle(element).overflowY);
  return scrolls && !element.closest(ASIDE);
}

// Such an editor takes its typing in a hidden field, and places each line by itself. Null if they all fit.
function linesOfEditor(editor) {
  if (editor.clientHeight < LEAST_PANE.height || editor === document.body) return null;
  const holdsLines = ({ children }) =>
    children.length >= LEAST_ROWS &&
    [...children].every((line) => box(line).height < LEAST_HOLE && getComputedStyle(line).position === "absolute");
  const layers = [...editor.querySelectorAll("div")].filter(holdsLines);
  const lines = layers.sort((a, b) => b.offsetWidth * b.textContent.length - a.offsetWidth * a.textContent.length)[0];
  const reachesFoot = (line) => box(line).bottom > box(editor).bottom - 20;
  return lines && hasText(lines) && [...lines.children].some(reachesFoot) ? lines : null;
}

// A grid leaves out the columns that are not in view, too.
function widen(grid) {
  const shown = new Set([...grid.querySelectorAll("[aria-colindex]")].map((cell) => cell.ariaColIndex));
  const hidden = Math.max(...[grid, ...grid.querySelectorAll("div")].map((one) => one.scrollWidth - one.clientWidth));
  if (shown.size >= grid.ariaColCount || hidden <= 0) return false;
  grid.style.setProperty("min-width", `${grid.offsetWidth + hidden}px`, "important");
  return true;
}

// An empty box below the fold, or an empty, named element among the paragraphs, is where a script may put text.
function isPlaceholder(element, height) {
  const isNamedGap = element.id && !element.firstChild && element.matches("p, td, p ~ :is(div, section, ul)");
  const isSpinner = height && element.childElementCount < 4 && LOADS_MORE.test(namesOf(element));
  const isEmptyBox = height >= LEAST_PLACEHOLDER && !element.firstElementChild && element.matches("div, section");
  if (!isNamedGap && !isSpinner && !isEmptyBox) return false;
  if (element.textContent.trim().length > (isSpinner ? 60 : 0) || box(element).top < innerHeight) return false;
  const isInFlow = /static|relative/.test(getComputedStyle(element).position);
  return isInFlow && !isPicture(element) && !NOT_FOR_TEXT.test(namesOf(element)) && !element.closest(ASIDE);
}
