// The rows that one virtualised list has drawn so far, in order.
const RECENT_ROWS = 400;
const LEAST_AGREEMENT = 0.7;

const isBlank = (row) => !row.text.trim();
const areLevel = (a, b) => Math.abs(a.top - b.top) < Math.min(a.height, b.height) / 2 && Math.abs(a.left - b.left) < 4;
const areOneRow = (a, b) =>
  a.index !== null && b.index !== null ? a.index === b.index : a.text === b.text || areLevel(a, b);

// The page's own element stays, since its framework would not survive losing it. A sheet hides it, since the framework
// may set its style again.
function standInFor(element, whole) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("[data-gathered] { display: none !important }");
  element.getRootNode().adoptedStyleSheets.push(sheet);
  element.toggleAttribute("data-gathered");
  element.after(whole);
}

class KeptRows {
  rows = [];

  constructor(list, topOf) {
    Object.assign(this, { list, topOf });
  }

  // What is drawn now, as runs of rows that touch. A list may keep a focused row far from the others.
  runs() {
    const drawn = [...this.list.children].map((element) => ({
      element,
      index: element.getAttribute("aria-rowindex") ?? element.getAttribute("data-index"),
      text: element.textContent,
      top: this.topOf(element),
      left: box(element).left,
      height: box(element).height,
    }));
    const rows = drawn.filter((row) => row.height && (hasText(row.element) || row.height < LEAST_HOLE));
    const runs = [];
    for (const row of rows.sort((a, b) => a.top - b.top || a.left - b.left)) {
      const last = runs.at(-1)?.at(-1);
      if (last && row.top - last.top - last.height < LEAST_HOLE) runs.at(-1).push(row);
      else runs.push([row]);
    }
    return runs;
  }

  // Where among the kept rows `run` starts, or null. Lists move their rows as they learn their heights, and rows
  // may say the same, so both what they say and where they are count.
  startOf(run) {
    const fits = [];
    const first = run.length > RECENT_ROWS || this.rows[0]?.text === run[0].text ? 0 : this.rows.length - RECENT_ROWS;
    for (let start = Math.max(0, first); start < this.rows.length; start++) {
      const known = this.rows.slice(start, start + run.length);
      const isNumbered = run[0].index !== null && known[0].index !== null;
      if (isNumbered && known[0].index === run[0].index) return start;
      if (isNumbered) continue;
      const worded = known.map((row, at) => [row, run[at]]).filter((pair) => !pair.every(isBlank));
      const agreeing = worded.filter(([row, now]) => row.text === now.text).length;
      const agrees = agreeing >= LEAST_AGREEMENT * worded.length && Math.abs(known[0].top - run[0].top) < innerHeight;
      const isLevel = areLevel(known[0], run[0]);
      if (agrees && isLevel) return start;
      if (isLevel || (agrees && agreeing)) fits.push({ start, weight: agrees ? agreeing : 0 });
    }
    return fits.sort((a, b) => b.weight - a.weight)[0]?.start ?? null;
  }

  // Says how many rows are new, and whether they join on to the others. Those that do not may be left for later.
  keep(onlyIfJoined) {
    const seen = { count: 0, joins: true };
    for (const run of this.runs()) {
      const start = this.startOf(run);
      const joins = start !== null || !this.rows.length;
      seen.joins &&= joins;
      if (!joins && onlyIfJoined) continue;
      const place = start ?? this.rows.findLastIndex((row) => row.top < run[0].top) + 1;
      for (const [at, row] of run.entries()) {
        const known = start === null ? undefined : this.rows[place + at];
        const isSame = known && areOneRow(known, row);
        if (isSame && (known.text === row.text || isBlank(row))) {
          known.top = row.top;
          continue;
        }
        row.copy = row.element.cloneNode(true);
        this.rows.splice(place + at, isSame ? 1 : 0, row);
        if (!isBlank(row) && (!isSame || isBlank(known) || known.text.length < row.text.length)) seen.count++;
      }
    }
    return seen;
  }

  get isAllShown() {
    const shown = new Set([...this.list.children].map((element) => element.textContent));
    return this.rows.length <= this.list.childElementCount && this.rows.every((row) => shown.has(row.text));
  }

  putInPlace() {
    const whole = this.list.cloneNode();
    for (const { copy, top } of this.rows) {
      // A recycled row's place is only right for the moment in which it was drawn.
      if (copy.style.top) copy.style.top = `${top - this.rows[0].top}px`;
      whole.append(copy);
    }
    standInFor(this.list, whole);
  }
}
