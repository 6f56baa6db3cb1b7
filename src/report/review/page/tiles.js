// The drawing itself, as tiles that are fetched when they come into view.

import { make } from './dom.js';
import { address } from './server.js';
import { state } from './state.js';
import { shown, viewport } from './viewport.js';

/** Several screens' worth. */
const MOST_KEPT = 160;

/**
 * The one that was drawn last comes last.
 * @type {Map<string, HTMLImageElement>}
 */
const tiles = new Map();

/** @type {(path: string, onload?: () => void) => HTMLImageElement | undefined} */
function tileAt(path, onload) {
  const tile = tiles.get(path) ?? (onload && make('img', { onload, src: address(path) }));
  tiles.delete(path);
  if (tile) tiles.set(path, tile);
  if (tiles.size > MOST_KEPT) tiles.delete(tiles.keys().next().value ?? '');
  return tile;
}

/**
 * Coarser tiles that are at hand stand in until the right ones `arrive`.
 * @param {CanvasRenderingContext2D} pen
 * @param {View['shape']} shape
 * @param {() => void} arrive
 */
export function drawTiles(pen, { width, height, tile, top, look }, arrive) {
  const finest = Math.max(0, Math.min(top, Math.floor(-Math.log2(viewport.zoom * devicePixelRatio))));
  const [x0, y0, x1, y1] = shown();
  const seam = 0.5 / viewport.zoom;
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, width, height);
  for (let level = top; level >= finest; level--) {
    const [side, scale] = [tile << level, 1 << level];
    const onload = level === finest || level === top ? arrive : undefined;
    for (let row = Math.max(0, Math.floor(y0 / side)); row * side < Math.min(y1, height); row++) {
      for (let column = Math.max(0, Math.floor(x0 / side)); column * side < Math.min(x1, width); column++) {
        const own = tileAt(`${state.sheet}/tile/${level},${column},${row}/${look}`, onload);
        if (!own?.naturalWidth) continue;
        pen.drawImage(own, column * side, row * side, own.width * scale + seam, own.height * scale + seam);
      }
    }
  }
}
