// Drawing the sheet with its finds, its marks and the ink of an explanation.

import { grown, longerSide, shared } from './boxes.js';
import { placeCaptions } from './captions.js';
import { finds, pendingMarks, state, watch } from './state.js';
import { drawTiles } from './tiles.js';
import { canvas, shown, viewport } from './viewport.js';

const COLOURS = { mark: '#5a6472', fault: '#e02424', holds: '#12b04c', lit: '#ff9500', draft: '#1565d8' };
/** In pixels of the screen: how far a box stands off its symbol, and the least size of a ring round a change. */
const STAND_OFF = 2;
const RING = 9;

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
let isDue = false;

function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    draw();
  });
}

/** @type {(box: Box, corners?: Point[]) => Path2D} */
function outline(box, corners = []) {
  const [x0, y0, x1, y1] = grown(box, STAND_OFF / viewport.zoom);
  return new Path2D(corners.length ? `M${corners.join('L')}Z` : `M${x0} ${y0}H${x1}V${y1}H${x0}Z`);
}

/** @type {(path: Path2D, colour: string, look?: {width?: number, isDashed?: boolean, tint?: number}) => void} */
function paint(path, colour, { width = 1.5, isDashed = false, tint = 0 } = {}) {
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width / viewport.zoom, globalAlpha: tint });
  if (tint) pen.fill(path);
  pen.globalAlpha = 1;
  pen.setLineDash(isDashed ? [5 / viewport.zoom, 4 / viewport.zoom] : []);
  pen.stroke(path);
}

/** @type {(mark: Drawn, colour: string, width: number) => void} */
function drawMark({ kind, box, corners }, colour, width) {
  const [x0, y0, x1, y1] = box;
  const tint = kind === 'legend' || kind === 'ignore' ? 0.15 : 0;
  paint(outline(box, corners), colour, { width, isDashed: true, tint });
  if (kind === 'wrong') paint(new Path2D(`M${x0} ${y0}L${x1} ${y1}M${x1} ${y0}L${x0} ${y1}`), colour, { width });
}

/** @type {(places: Place[], colour: string) => void} */
function drawRings(places, colour) {
  for (const { box } of places) {
    const ring = new Path2D();
    ring.arc((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, 0.8 * longerSide(box) + RING / viewport.zoom, 0, 7);
    paint(ring, colour, { width: 2 });
  }
}

/** @param {Why} why */
function drawExplanation({ parts, flaws }) {
  pen.lineCap = 'round';
  for (const part of parts) paint(new Path2D(part.ink), COLOURS.holds, { width: 2 });
  for (const flaw of flaws) paint(new Path2D(flaw.ink), COLOURS.fault, { width: 5 });
  if (state.lit) paint(new Path2D(state.lit.ink), COLOURS.lit, { width: 6 });
  pen.lineCap = 'butt';
}

/** @type {(marks: Mark[], finds: Find[]) => import('./captions.js').Caption[]} */
function captionsOf(marks, finds) {
  const areas = marks.filter(one => one.kind !== 'symbol' && one.kind !== 'wrong');
  return [
    ...finds.map(({ box, label, sure, colour }) => ({ box, text: label + (sure ? '' : '?'), colour })),
    ...areas.map(({ box, kind, label }) => ({
      box,
      text: kind === 'zone' ? label : 'not counted',
      colour: COLOURS.mark,
    })),
  ];
}

function draw() {
  const { view, choice, why, draft, corners, changes } = state;
  const [scale, seen] = [viewport.zoom * devicePixelRatio, shown()];
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  if (!view) return;
  pen.setTransform(scale, 0, 0, scale, -seen[0] * scale, -seen[1] * scale);
  drawTiles(pen, view.shape, redraw);
  const inView = finds().filter(find => shared(grown(find.box, 1), seen) > 0);
  const isHidden = (/** @type {Find} */ find) => state.hidesCounted && find !== choice?.find;
  for (const find of inView.filter(isHidden)) paint(outline(find.box), 'white', { tint: 1 });
  const visible = inView.filter(find => !isHidden(find));
  const writeCaptions = placeCaptions(pen, captionsOf(view.marks, visible));

  for (const mark of view.marks.filter(one => one.kind !== 'symbol' || one.problem || one === choice?.mark)) {
    drawMark(mark, mark.problem ? COLOURS.fault : COLOURS.mark, mark === choice?.mark ? 3 : 1);
  }
  for (const find of visible) {
    const isChosen = find === choice?.find;
    paint(outline(find.box), find.colour, {
      width: isChosen ? 3 : 1.5,
      isDashed: !find.sure,
      tint: isChosen ? 0 : 0.15,
    });
  }
  for (const { gained, lost } of state.hidesCounted ? [] : changes) {
    drawRings(gained, COLOURS.holds);
    drawRings(lost, COLOURS.fault);
  }
  for (const mark of pendingMarks()) drawMark(mark, COLOURS.draft, 2);
  if (why) drawExplanation(why);
  if (draft) paint(outline(draft, corners), COLOURS.draft, { width: 2, isDashed: true, tint: 0.1 });
  writeCaptions();
}

export function startCanvas() {
  watch(['view', 'choice', 'why', 'lit', 'draft', 'pending', 'changes', 'hidesCounted'], redraw);
  canvas.addEventListener('moved', redraw);
  new ResizeObserver(redraw).observe(canvas);
}
