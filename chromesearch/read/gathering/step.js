// Goes on from the last call: "moved" when the page needs time, and at the end "done" or "bound".
const SLICE_MS = 1000;
const MOST_PLACES = 12;

const state = (globalThis.gathering ??= { tours: null, loads: 0, rows: 0, bound: false });

async function visitPlaces() {
  const tops = state.places.splice(0).map((place) => box(place).top + scrollY);
  const stops = [];
  for (const top of tops.sort((a, b) => a - b)) if (!(top < stops.at(-1) + innerHeight * 0.8)) stops.push(top);
  for (const top of stops.slice(0, MOST_PLACES)) await state.tours.at(-1).scrollTo(top - innerHeight * 0.1);
}

if (!document.body || !root) return "done";
const until = performance.now() + SLICE_MS;
if (!state.tours && Object.assign(state, plan()).altered) return "moved";
state.bound ||= Boolean(bounds.stop && state.hasMoved);
for (const tour of bounds.stop ? [] : state.tours) {
  const isThrough = state.bound || ((await tour.crossHoles(until)) && (state.bound || (await tour.visitEnd())));
  if (!isThrough) {
    state.hasMoved = true;
    return "moved";
  }
}
if (state.places.length && !state.bound && !bounds.stop) {
  await visitPlaces();
  return "moved";
}
for (const tour of state.tours) tour.finish();
return state.bound ? "bound" : "done";
