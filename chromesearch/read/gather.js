// Scrolls to where a page may hold more text, and keeps the rows that a virtualised list draws only in passing.
// Each call goes on from the last. It returns "moved" when the page needs time, and at the end puts the rows in place.
async (bounds) => {
  const ASIDE = "nav, aside, header, footer, dialog, [role=navigation], [role=dialog], [role=listbox], [role=menu]";
  const PICTURE = "img, picture, video, canvas, svg, iframe, embed, object, input, hr";
  const NOT_FOR_TEXT = /(^|[\W_])(ads?|advert\w*|gpt|dfp|banner|slot|player|video|share|social|spacer|divider|bg|background|image|modal)($|[\W_\d])/i;
  const LOADS_MORE = /infinite|endless|sentinel|load-?_?more|spinner|loader|loading/i;
  const LEAST_PANE = { width: 250, height: 80 }, LEAST_HOLE = 60, LEAST_PLACEHOLDER = 100, LEAST_ROWS = 3;
  const SLICE_MS = 1000, NO_FRAME_MS = 1000, THROTTLE_MS = 300, MOST_EMPTY_STOPS = 12;

  const state = (globalThis.gathering ??= { tours: null, loads: 0, rows: 0, bound: false });
  const root = document.scrollingElement;
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  // A list redraws in the frame after the one that tells it of the scroll.
  const frame = () => Promise.race([new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))), pause(NO_FRAME_MS)]);
  const box = (element) => element.getBoundingClientRect();
  const namesOf = (element) => `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;
  const childrenOf = (element) => [...(element.shadowRoot ?? element).children].flatMap(
    (child) => (child.localName === "slot" ? child.assignedElements() : getComputedStyle(child).display === "contents" ? childrenOf(child) : child),
  );
  const hasText = (element) => /\S/.test(element.textContent) || Boolean(element.shadowRoot) || element.localName.includes("-");
  const isPicture = (element) =>
    element.matches(PICTURE) || element.querySelector(PICTURE) || getComputedStyle(element).backgroundImage !== "none";
  const viewOf = (pane) => (pane === root ? { top: 0, height: innerHeight } : { top: box(pane).top, height: pane.clientHeight });

  function* everyElement(from) {
    for (const element of from.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* everyElement(element.shadowRoot);
    }
  }

  // The stretches of `element`, at least `least` pixels high, in which nothing is drawn.
  function holesIn(element, least, bottom = box(element).bottom) {
    const holes = [], parts = [];
    for (const child of childrenOf(element)) {
      const { top, height } = box(child);
      const reach = Math.max(height, getComputedStyle(child).overflowY === "visible" ? child.scrollHeight : 0);
      if (reach && (hasText(child) || isPicture(child))) parts.push({ child, top, bottom: top + reach });
    }
    if (!parts.length && hasText(element)) return holes;
    let reached = box(element).top;
    for (const part of parts.sort((a, b) => a.top - b.top)) {
      if (part.top - reached >= least) holes.push({ owner: element, top: reached, bottom: part.top });
      const isOpen = hasText(part.child) && !part.child.matches(`${ASIDE}, p, pre, h1, h2, h3, td`);
      if (isOpen && part.bottom - part.top > least) holes.push(...holesIn(part.child, least));
      reached = Math.max(reached, part.bottom);
    }
    if (bottom - reached >= least) holes.push({ owner: element, top: reached, bottom });
    return holes;
  }

  // The outermost elements whose children are rows of one kind.
  function listsIn(element) {
    const rows = childrenOf(element).filter(hasText), kinds = new Map();
    for (const row of rows) {
      const kind = row.localName + (row.getAttribute("role") ?? row.classList[0] ?? "");
      kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
    }
    const isStacked = () => new Set(rows.slice(0, 50).map((row) => Math.round(box(row).top))).size >= 2;
    const isList = [...kinds].some(([kind, count]) => count >= LEAST_ROWS && 2 * count >= rows.length - 2 && kind !== "p");
    return isList && isStacked() ? [element] : rows.filter((row) => !row.matches(ASIDE)).flatMap(listsIn);
  }

  class Tour {
    constructor(pane) {
      Object.assign(this, { pane, start: pane.scrollTop, lists: new Map(), reached: -1, emptyStops: 0, endedAt: 0 });
    }

    topOf(row) {
      return box(row).top - viewOf(this.pane).top + this.pane.scrollTop;
    }

    // Says whether any row is new. One is known by its index, else by its place.
    keepRows() {
      let isNew = false;
      for (const [list, kept] of this.lists) {
        const recent = kept.slice(-500);
        for (const row of list.children) {
          const { height, left } = box(row);
          if (!height || !(hasText(row) || height < LEAST_HOLE)) continue;
          const text = row.textContent, top = this.topOf(row, list);
          const index = row.getAttribute("aria-rowindex") ?? row.getAttribute("data-index");
          const known = recent.find((one) =>
            index !== null && one.index !== null
              ? one.index === index
              : (Math.abs(one.top - top) < Math.min(height, one.height) / 2 && Math.abs(one.left - left) < 4) ||
                (one.text === text && text.trim() && (one.row === row || (text.length > 80 && Math.abs(one.top - top) < innerHeight))),
          );
          if (known && (known.text === text || !text.trim())) continue;
          const record = { row, index, top, left, height, text, copy: row.cloneNode(true) };
          if (known) Object.assign(known, record);
          else kept.push(record), state.rows++;
          isNew ||= /\S/.test(text);
        }
      }
      return isNew;
    }

    watchLists(element) {
      for (const list of listsIn(element)) if (!this.lists.has(list)) this.lists.set(list, []);
    }

    nextHole() {
      const { pane } = this, view = viewOf(pane), shift = pane.scrollTop - view.top;
      const holes = pane === root ? holesIn(document.body, 1.2 * innerHeight) : holesIn(pane, LEAST_HOLE, pane.scrollHeight - shift);
      const unseen = Math.max(this.reached, pane.scrollTop) + view.height;
      const hole = holes.filter((one) => one.bottom + shift > unseen + 4).sort((a, b) => a.top - b.top)[0];
      return hole && { owner: hole.owner, top: Math.max(hole.top + shift, unseen) };
    }

    async scrollTo(top) {
      const before = this.pane.scrollTop;
      this.pane.scrollTo({ top, behavior: "instant" });
      this.reached = Math.max(this.reached, this.pane.scrollTop);
      if (this.pane.scrollTop === before) return false;
      await frame();
      return true;
    }

    // Goes through a virtualised list. False when it has to wait for rows that were not drawn at once.
    async crossHoles(until) {
      const isWaiting = this.isWaiting;
      this.isWaiting = false;
      if (this.keepRows() && isWaiting) this.emptyStops = 0;
      for (let hole; this.emptyStops < 2 && (hole = this.nextHole()); ) {
        if (state.rows >= bounds.rows) return (state.bound = true);
        this.watchLists(this.pane === root ? hole.owner : this.pane);
        this.keepRows();
        // A little of what was drawn stays in view, so that no row falls between two stops.
        if (!(await this.scrollTo(hole.top - Math.min(40, viewOf(this.pane).height / 4)))) break;
        let found = this.keepRows();
        if (!found) found = (await frame(), this.keepRows());
        this.emptyStops = found ? 0 : this.emptyStops + 1;
        this.isWaiting = !found;
        this.gaveUp ||= this.emptyStops >= 2 && Boolean(this.nextHole()); // with rows still to come
        if (!found || performance.now() > until) return false;
      }
      return true;
    }

    // A long list may grow when its end is reached.
    async visitEnd() {
      const { pane } = this, height = pane.scrollHeight, view = viewOf(pane);
      if (height <= this.endedAt + LEAST_HOLE) return false;
      const content = pane === root ? document.body : pane;
      const list = listsIn(content).find((one) => one.scrollHeight > 0.4 * height);
      const sign = [...content.querySelectorAll("[class], [id]")].some((one) => LOADS_MORE.test(namesOf(one)) && !one.closest(ASIDE));
      const isMoreOfIt = !this.endedAt || (list === this.list && list?.childElementCount > this.listed) || this.lists.size;
      if (!list || !isMoreOfIt || height <= view.height) return false;
      if (this.endedAt && ++state.loads >= bounds.loads) return !(state.bound = true);
      Object.assign(this, { endedAt: height, list, listed: list.childElementCount, emptyStops: 0 });
      await frame(); // an observer must see the end go out of view
      await this.scrollTo(box(list).top - view.top + pane.scrollTop + list.scrollHeight - view.height * 0.8);
      await this.scrollTo(height);
      if (sign) await pause(THROTTLE_MS); // its scroll handler may be held back
      return true;
    }

    // The page's own list stays where it is, out of sight, since its framework would not survive losing it.
    finish() {
      for (const [list, kept] of this.lists) {
        const shown = new Set([...list.children].map((row) => row.textContent));
        if (!list.isConnected || kept.every((one) => shown.has(one.text) || !one.text.trim())) continue;
        state.bound ||= this.gaveUp;
        const whole = list.cloneNode();
        whole.append(...kept.sort((a, b) => a.top - b.top || a.left - b.left).map((one) => one.copy));
        list.after(whole);
        list.style.setProperty("display", "none", "important");
      }
      this.pane.scrollTo({ top: this.start, behavior: "instant" });
    }
  }

  // An editor that does its own scrolling, and follows only the wheel.
  class WheelTour extends Tour {
    constructor(editor, lines) {
      super(editor);
      this.lines = lines;
      this.lists.set(lines, []);
    }

    topOf(row, list) {
      return box(row).top - box(list).top;
    }

    async crossHoles(until) {
      this.keepRows();
      for (let turn = this.turn ?? 100; this.emptyStops < 2; this.turn = turn) {
        if (state.rows >= bounds.rows) return (state.bound = true);
        const before = box(this.lines).top;
        this.lines.dispatchEvent(new WheelEvent("wheel", { deltaY: turn, wheelDeltaY: -turn, bubbles: true, cancelable: true }));
        await frame(), await frame();
        const moved = before - box(this.lines).top;
        this.emptyStops = this.keepRows() || moved > 0 ? 0 : this.emptyStops + 1;
        // Each editor scales the wheel in its own way.
        if (moved > 0 && this.turn === undefined) turn *= (0.8 * this.pane.clientHeight) / moved;
        if (performance.now() > until) return (this.turn = turn), false;
      }
      return true;
    }

    async visitEnd() {
      return false;
    }
  }

  // A grid leaves out the columns that are not in view, too.
  function widen(grid) {
    const shown = new Set([...grid.querySelectorAll("[aria-colindex]")].map((cell) => cell.ariaColIndex));
    const hidden = Math.max(...[grid, ...grid.querySelectorAll("div")].map((one) => one.scrollWidth - one.clientWidth));
    if (shown.size >= grid.ariaColCount || hidden <= 0) return false;
    grid.style.setProperty("min-width", `${grid.offsetWidth + hidden}px`, "important");
    return true;
  }

  function plan() {
    const tours = [], places = [];
    let altered = false;
    for (const element of everyElement(document.body)) {
      const height = element.clientHeight;
      if (element.matches("iframe[loading=lazy]") && height > LEAST_PLACEHOLDER && !element.closest(ASIDE)) {
        [element.loading, altered] = ["eager", true];
      } else if (element.matches("[aria-colcount]")) altered = widen(element) || altered;
      else if (element.matches("textarea, [role=textbox]") && (element.offsetWidth < 20 || !height)) {
        const editor = element.parentElement, isLine = (row) => getComputedStyle(row).position === "absolute";
        const lines = editor && editor.clientHeight > LEAST_PANE.height ? listsIn(editor).filter((list) => isLine(list.children[0])) : [];
        const widest = lines.sort((a, b) => b.textContent.length - a.textContent.length)[0];
        const fillsIt = widest && [...widest.children].some((line) => box(line).bottom > box(editor).bottom - 20);
        if (fillsIt) tours.push(new WheelTour(editor, widest));
      }
      if (height >= LEAST_PANE.height && element.scrollHeight > height + 20 && element.clientWidth >= LEAST_PANE.width) {
        if (/auto|scroll/.test(getComputedStyle(element).overflowY) && !element.closest(ASIDE)) tours.push(new Tour(element));
      } else if (isPlaceholder(element, height)) places.push(element);
    }
    return { tours: [...tours, new Tour(root)], places, altered };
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

  if (!document.body || !root) return "done";
  const until = performance.now() + SLICE_MS;
  if (!state.tours) {
    Object.assign(state, plan());
    if (state.altered) return "moved";
  }
  state.bound ||= bounds.stop && state.hasMoved;
  for (const tour of state.bound || bounds.stop ? [] : state.tours) {
    if (!(await tour.crossHoles(until)) || (!state.bound && (await tour.visitEnd()))) return (state.hasMoved = true), "moved";
  }
  if (state.places.length && !state.bound && !bounds.stop) {
    let last = -Infinity;
    const apart = (top) => top > last + innerHeight * 0.8 && (last = top);
    const tops = state.places.splice(0).map((place) => box(place).top + scrollY).sort((a, b) => a - b).filter(apart);
    for (const top of tops.slice(0, MOST_EMPTY_STOPS)) await state.tours.at(-1).scrollTo(top - innerHeight * 0.1);
    return "moved";
  }
  for (const tour of state.tours) tour.finish();
  return state.bound ? "bound" : "done";
}
