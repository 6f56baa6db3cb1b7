// Names on the sheet. Each stands where it hides no dark ink, such as a tag, or else is left out.

import { area, grown, shared } from './boxes.js';
import { canvas, onCanvas } from './viewport.js';

/** In pixels of the screen. */
const TEXT = 12;
const LINE = 15;
const GAP = 3;
/** A smaller box goes by its colour alone. */
const SMALLEST_NAMED = 22;
/** Ink that is paler than this is an underlay, which a name may lie on. */
const DARK = 170;

/** @typedef {{box: Box, text: string, colour: string}} Caption */

/**
 * The rooms of some `width` round a box, the most usual first.
 * @type {(box: Box, width: number) => Box[]}
 */
function rooms([x0, y0, x1, y1], width) {
  const rows = [y0 - LINE, y1].flatMap(y => [x0, x1 - width, x1, x0 - width].map(x => [x, y]));
  const sides = [x1, x0 - width].flatMap(x => [y0, (y0 + y1 - LINE) / 2, y1 - LINE].map(y => [x, y]));
  return [...rows, ...sides].map(([x, y]) => [x, y, x + width, y + LINE]);
}

/** @type {(pen: CanvasRenderingContext2D, room: Box) => boolean} */
function isBlank(pen, room) {
  const [x0, y0, x1, y1] = room.map(side => Math.round(side * devicePixelRatio));
  // What is off the canvas reads as black.
  return pen.getImageData(x0, y0, x1 - x0, y1 - y0).data.every(level => level >= DARK);
}

/**
 * Finds room for `captions` while the canvas has only the drawing on it. What it gives writes them.
 * @type {(pen: CanvasRenderingContext2D, captions: Caption[]) => () => void}
 */
export function placeCaptions(pen, captions) {
  const font = `${TEXT}px system-ui, sans-serif`;
  /** @type {Box} */
  const whole = [0, 0, canvas.clientWidth, canvas.clientHeight];
  const seen = captions.map(one => ({ ...one, box: onCanvas(one.box) })).filter(one => shared(one.box, whole) > 0);
  /** @type {Caption[]} */
  const placed = [];
  pen.font = font;
  for (const one of seen.filter(one => area(one.box) >= SMALLEST_NAMED ** 2)) {
    // An area is no obstacle to what lies in it.
    const obstacles = [...placed, ...seen.filter(other => shared(other.box, one.box) < area(one.box))];
    /** @param {Box} room */
    const isFree = room => obstacles.every(other => shared(other.box, room) === 0) && isBlank(pen, room);
    const box = rooms(grown(one.box, GAP), pen.measureText(one.text).width + 2).find(isFree);
    if (box) placed.push({ ...one, box });
  }
  return () => {
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { font, textBaseline: 'middle' });
    for (const { box, text, colour } of placed) {
      pen.fillStyle = colour;
      pen.fillText(text, box[0] + 1, box[1] + LINE / 2);
    }
  };
}
