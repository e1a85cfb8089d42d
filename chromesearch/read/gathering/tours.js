// Going through one pane that scrolls. A step returns false when the page needs time before the next.
const LEAST_PAGE_HOLE = 160;
const OVERLAP = 80;
const NO_FRAME_MS = 1000;
const THROTTLE_MS = 300;
const MOST_EMPTY_STOPS = 2;
const MOST_RETREATS = 4;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
// A list redraws in the frame after the one that tells it of the scroll.
const frame = () =>
  Promise.race([new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))), pause(NO_FRAME_MS)]);

class Tour {
  lists = new Map();
  reached = -1;
  emptyStops = 0;
  endedAt = 0;
  longestStride = Infinity;

  constructor(pane) {
    Object.assign(this, { pane, start: pane.scrollTop });
  }

  watch(list, topOf = (row) => box(row).top - viewOf(this.pane).top + this.pane.scrollTop) {
    if (!this.lists.has(list)) this.lists.set(list, new KeptRows(list, topOf));
  }

  keepRows(onlyIfJoined = false) {
    const seen = [...this.lists.values()].map((kept) => kept.keep(onlyIfJoined));
    const count = Math.max(0, ...seen.map((one) => one.count));
    state.rows += count;
    return { isNew: count > 0, joins: seen.every((one) => one.joins) };
  }

  // The holes below what has been seen, from the top, in the pane's own measure.
  holesAhead() {
    const { pane } = this;
    const shift = pane.scrollTop - viewOf(pane).top;
    const unseen = Math.max(this.reached, pane.scrollTop) + viewOf(pane).height;
    const isBesideRows = ({ owner }) => listsIn(owner).some((list) => list === owner || list.parentElement === owner);
    const isTelling = (hole) => pane !== root || hole.bottom - hole.top > 1.2 * innerHeight || isBesideRows(hole);
    const holes =
      pane === root ? holesIn(document.body, LEAST_PAGE_HOLE) : holesIn(pane, LEAST_HOLE, pane.scrollHeight - shift);
    return holes
      .filter((hole) => hole.bottom + shift > unseen + 4 && isTelling(hole))
      .map((hole) => ({ owner: hole.owner, top: Math.max(hole.top + shift, unseen) }))
      .sort((a, b) => a.top - b.top);
  }

  async scrollTo(top) {
    const before = this.pane.scrollTop;
    this.pane.scrollTo({ top, behavior: "instant" });
    this.reached = Math.max(this.reached, this.pane.scrollTop);
    if (this.pane.scrollTop === before) return false;
    await frame();
    return true;
  }

  async crossHoles(until) {
    if (this.keepRows().isNew) this.emptyStops = 0;
    for (let holes; this.emptyStops < MOST_EMPTY_STOPS && (holes = this.holesAhead()).length; ) {
      if (state.rows >= bounds.rows) return (state.bound = true);
      const owners = this.pane === root ? holes.map((hole) => hole.owner) : [this.pane];
      for (const list of owners.flatMap(listsIn)) this.watch(list);
      this.keepRows();
      const found = await this.stepTo(holes[0].top);
      if (found === null) break;
      this.emptyStops = found ? 0 : this.emptyStops + 1;
      this.gaveUp = this.emptyStops >= MOST_EMPTY_STOPS && this.holesAhead().length > 0;
      if (!found || performance.now() > until) return false;
    }
    // The last row or two leave too small a hole to tell.
    const lastTop = Math.max(...[...this.lists.values()].map((kept) => kept.rows.at(-1)?.top ?? 0));
    if (lastTop - OVERLAP > this.reached && (await this.scrollTo(lastTop - OVERLAP))) this.keepRows();
    return true;
  }

  // Whether there is reason to go on at once; null if the pane does not move.
  async stepTo(holeTop) {
    const from = this.pane.scrollTop;
    const { height } = viewOf(this.pane);
    // Some of what was drawn stays in view, so that no row falls between two stops.
    const stride = holeTop - Math.min(OVERLAP, height / 4) - from;
    if (!(await this.scrollTo(from + Math.min(stride, this.longestStride)))) return null;
    let seen = this.keepRows(true);
    if (!seen.isNew && seen.joins) {
      await frame();
      seen = this.keepRows(true);
    }
    // A list that guesses its rows' heights may skip some all the same.
    for (let retreats = 1; !seen.joins && retreats <= MOST_RETREATS; retreats++) {
      this.reached = from;
      this.longestStride = height * 0.7;
      await this.scrollTo((from + this.pane.scrollTop) / 2);
      await frame();
      seen = this.keepRows(retreats < MOST_RETREATS);
    }
    return seen.isNew || stride > this.longestStride;
  }

  // A long list may grow when its end is reached.
  async visitEnd() {
    const { pane } = this;
    const height = pane.scrollHeight;
    const view = viewOf(pane);
    if (height <= this.endedAt + LEAST_HOLE || height <= view.height) return true;
    const content = pane === root ? document.body : pane;
    const list = listsIn(content).find((one) => one.scrollHeight > 0.4 * height);
    const hasGrown = list === this.list && list?.childElementCount > this.listed;
    if (!list || (this.endedAt && !hasGrown && !this.lists.size)) return true;
    if (this.endedAt && ++state.loads >= bounds.loads) return (state.bound = true);
    Object.assign(this, { endedAt: height, list, listed: list.childElementCount, emptyStops: 0 });
    await frame(); // an observer must see the end go out of view
    await this.scrollTo(box(list).top - view.top + pane.scrollTop + list.scrollHeight - view.height * 0.8);
    await this.scrollTo(height);
    const isAbove = (element) => list.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING;
    const isSign = (element) => LOADS_MORE.test(namesOf(element)) && !element.closest(ASIDE) && !isAbove(element);
    if ([...content.querySelectorAll("[class], [id]")].some(isSign)) await pause(THROTTLE_MS); // of its scroll handler
    return false;
  }

  finish() {
    for (const kept of this.lists.values()) {
      if (!kept.list.isConnected || kept.isAllShown) continue;
      kept.putInPlace();
      state.bound ||= this.gaveUp;
    }
    this.pane.scrollTo({ top: this.start, behavior: "instant" });
  }
}

// An editor that does its own scrolling, and follows only the wheel.
class WheelTour extends Tour {
  turn = 100;

  constructor(editor, lines) {
    super(editor);
    this.lines = lines;
    this.watch(lines, (line) => box(line).top - box(lines).top);
  }

  async crossHoles(until) {
    this.keepRows();
    while (this.emptyStops < MOST_EMPTY_STOPS) {
      if (state.rows >= bounds.rows) return (state.bound = true);
      const before = box(this.lines).top;
      const wheel = { deltaY: this.turn, wheelDeltaY: -this.turn, bubbles: true, cancelable: true };
      this.lines.dispatchEvent(new WheelEvent("wheel", wheel));
      await frame();
      await frame();
      const moved = before - box(this.lines).top;
      this.emptyStops = this.keepRows().isNew || moved > 0 ? 0 : this.emptyStops + 1;
      if (moved > 0 && !this.isGauged) {
        // Each editor scales the wheel in its own way.
        Object.assign(this, { isGauged: true, turn: (this.turn * 0.8 * this.pane.clientHeight) / moved });
      }
      if (performance.now() > until) return false;
    }
    return true;
  }

  async visitEnd() {
    return true;
  }

  finish() {
    const code = document.createElement("pre");
    const { rows, isAllShown } = this.lists.get(this.lines);
    code.textContent = rows.map((row) => row.text.replaceAll("\xa0", " ")).join("\n");
    if (!isAllShown) standInFor(this.pane, code);
  }
}
