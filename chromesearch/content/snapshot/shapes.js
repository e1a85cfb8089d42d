// Reads a tick or a cross that has neither a label nor a name, from its outline.
const MAX_MARK_SHAPES = 2;
const OUTLINE_POINTS = 24;
const MARK_TOLERANCE = 0.26;
// The strokes of each mark, as [x1, y1, x2, y2] in a unit square.
const MARKS = { "✓": [[0, 0.55, 0.35, 1], [0.35, 1, 1, 0]], "✗": [[0, 0, 1, 1], [0, 1, 1, 0]] };

function distanceTo([x1, y1, x2, y2], [x, y]) {
  const along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x1 + share * (x2 - x1) - x, y1 + share * (y2 - y1) - y);
}

function outlineOf(shapes) {
  const points = shapes.flatMap((shape) => {
    const step = shape.getTotalLength() / OUTLINE_POINTS;
    return step ? Array.from({ length: OUTLINE_POINTS + 1 }, (_, index) => shape.getPointAtLength(index * step)) : [];
  });
  const scaled = (axis) => {
    const values = points.map((point) => point[axis]), least = Math.min(...values), span = Math.max(...values) - least;
    return values.map((value) => (value - least) / span);
  };
  const ys = scaled("y");
  return scaled("x").map((x, index) => [x, ys[index]]);
}

const drawnMarks = new Map();
function markDrawnBy(drawing) {
  const shapes = [...drawing.querySelectorAll("path,polyline,line,polygon,circle,rect")];
  if (shapes.length > MAX_MARK_SHAPES || !shapes.every((shape) => shape.checkVisibility())) return "";
  const source = drawing.innerHTML;
  if (!drawnMarks.has(source)) {
    const points = outlineOf(shapes);
    const isReached = (x, y) => points.some((point) => Math.hypot(point[0] - x, point[1] - y) < 1.2 * MARK_TOLERANCE);
    const fits = (strokes) =>
      points.every((point) => strokes.some((stroke) => distanceTo(stroke, point) < MARK_TOLERANCE)) &&
      strokes.every(([x1, y1, x2, y2]) => isReached(x1, y1) && isReached(x2, y2));
    drawnMarks.set(source, Object.keys(MARKS).find((mark) => fits(MARKS[mark])) ?? "");
  }
  return drawnMarks.get(source);
}
