// The mouse on the sheet: a click chooses, a drag pans or draws a box, and the wheel zooms.

import { around, smallestAt } from './boxes.js';
import { pointAt } from './choice.js';
import { addCorner, nameDraft } from './corrections.js';
import { isReadOnly } from './server.js';
import { finds, state, update } from './state.js';
import { canvas, moveTo, onSheet, viewport, zoomBy } from './viewport.js';

/** A hand that means to click moves fewer pixels than this. */
const SHAKE = 5;
/** The logarithm of the zoom for one pixel of the wheel, and for one line. */
const WHEEL = { pixel: 0.002, line: 0.06 };

/** @type {{from: Point, press: Point, isMoved: boolean, isBox: boolean} | undefined} */
let drag;

/** @param {PointerEvent} event */
function press(event) {
  if (!state.view) return;
  canvas.setPointerCapture(event.pointerId);
  const isDrawing = event.shiftKey || (state.tool !== undefined && !state.corners.length);
  const isBox = isDrawing && !isReadOnly && event.button === 0;
  drag = { from: onSheet(event), press: [event.clientX, event.clientY], isMoved: false, isBox };
}

/** @param {PointerEvent} event */
function move(event) {
  const at = onSheet(event);
  if (!drag) {
    canvas.title = smallestAt(finds(), at)?.label ?? '';
    return;
  }
  drag.isMoved ||= Math.hypot(event.clientX - drag.press[0], event.clientY - drag.press[1]) >= SHAKE;
  if (!drag.isMoved) return;
  if (drag.isBox) update({ draft: around([drag.from, at]), corners: [] });
  else moveTo([viewport.x + drag.from[0] - at[0], viewport.y + drag.from[1] - at[1]]);
}

function release() {
  if (drag && !drag.isMoved) (state.tool === 'zone' ? addCorner : pointAt)(drag.from);
  else if (drag?.isBox) nameDraft();
  drag = undefined;
}

/** @param {WheelEvent} event */
function wheel(event) {
  event.preventDefault();
  zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? WHEEL.line : WHEEL.pixel)), onSheet(event));
}

export function startPointer() {
  Object.assign(canvas, { onpointerdown: press, onpointermove: move, onpointerup: release });
  canvas.onpointercancel = () => {
    drag = undefined;
  };
  canvas.addEventListener('wheel', wheel, { passive: false });
}
