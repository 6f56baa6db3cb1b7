// Which part of the sheet the canvas shows.

import { longerSide, middle } from './boxes.js';
import { element } from './dom.js';
import { state } from './state.js';

const CLOSEST = 16;
/** The whole sheet never gets smaller than so many pixels of the screen. */
const SMALLEST_SHEET = 200;
/** A symbol that is visited takes this share of the canvas. */
const VISITED = 0.22;

export const canvas = element('sheet', HTMLCanvasElement);

/** The point of the sheet that is in the middle, and the pixels of the screen to one of the sheet. */
export const viewport = { x: 0, y: 0, zoom: 1 };

/** @type {(point: Point, zoom?: number) => void} */
export function moveTo([x, y], zoom = viewport.zoom) {
  Object.assign(viewport, { x, y, zoom });
  canvas.dispatchEvent(new Event('moved'));
}

/** @type {(event: MouseEvent) => Point} */
export const onSheet = event => [
  viewport.x + (event.offsetX - canvas.clientWidth / 2) / viewport.zoom,
  viewport.y + (event.offsetY - canvas.clientHeight / 2) / viewport.zoom,
];

/** @type {(box: Box) => Box} */
export function onCanvas([x0, y0, x1, y1]) {
  const [left, top] = shown();
  const { zoom } = viewport;
  return [(x0 - left) * zoom, (y0 - top) * zoom, (x1 - left) * zoom, (y1 - top) * zoom];
}

/** @returns {Box} */
export function shown() {
  const { x, y, zoom } = viewport;
  const [across, down] = [canvas.clientWidth / 2 / zoom, canvas.clientHeight / 2 / zoom];
  return [x - across, y - down, x + across, y + down];
}

export function fit() {
  if (!state.view) return;
  const { width, height } = state.view.shape;
  moveTo([width / 2, height / 2], Math.min(canvas.clientWidth / width, canvas.clientHeight / height));
}

/** @type {(factor: number, about?: Point) => void} */
export function zoomBy(factor, [x, y] = [viewport.x, viewport.y]) {
  const farthest = SMALLEST_SHEET / (state.view?.shape.width ?? SMALLEST_SHEET);
  const zoom = Math.min(CLOSEST, Math.max(farthest, viewport.zoom * factor));
  const kept = viewport.zoom / zoom;
  moveTo([x + (viewport.x - x) * kept, y + (viewport.y - y) * kept], zoom);
}

/** @param {Box} box */
export function visit(box) {
  const room = Math.min(canvas.clientWidth, canvas.clientHeight);
  moveTo(middle(box), Math.min(CLOSEST, (VISITED * room) / longerSide(box)));
}
