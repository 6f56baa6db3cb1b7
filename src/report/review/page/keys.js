// The keyboard, with which all that the mouse does on the sheet can be done too.

import { area, grown } from './boxes.js';
import { pointAt } from './choice.js';
import { confirm, nameDraft, reject, relabel } from './corrections.js';
import { element } from './dom.js';
import { actions } from './explanation.js';
import { correctPicked } from './grid.js';
import { isReadOnly } from './server.js';
import { openSheet } from './sheet.js';
import { state, update } from './state.js';
import { back, commands } from './toolbar.js';
import { canvas, moveTo, viewport, zoomBy } from './viewport.js';

/** In pixels of the screen: how far an arrow pans, how far it moves a box, and half the side of a new box. */
const PAN = 80;
const NUDGE = 5;
const NEW_BOX = 40;
const ZOOM = 1.5;

/** @type {(across: number, down: number) => (event: KeyboardEvent) => void} */
const arrow = (across, down) => event => {
  const { draft, corners } = state;
  const isBox = draft && !corners.length;
  const [x, y] = [across, down].map(way => (way * (isBox ? NUDGE : PAN)) / viewport.zoom);
  if (!isBox) return moveTo([viewport.x + x, viewport.y + y]);
  /** @type {Box} */
  const next = event.shiftKey ? grown(draft, x, y) : [draft[0] + x, draft[1] + y, draft[2] + x, draft[3] + y];
  if (area(next)) update({ draft: next });
};

function startBox() {
  if (isReadOnly) return;
  const [x, y] = state.choice?.at ?? [viewport.x, viewport.y];
  update({ tool: 'box', panel: undefined, draft: grown([x, y, x, y], NEW_BOX / viewport.zoom), corners: [] });
  canvas.focus();
}

function enter() {
  if (!state.draft) pointAt([viewport.x, viewport.y]);
  else if (!state.corners.length || state.corners.length >= 3) nameDraft();
}

/** @type {(onPicked: (finds: Find[]) => void, onChosen: () => void) => () => void} */
const correction = (onPicked, onChosen) => () => {
  if (state.panel === 'grid') correctPicked(onPicked);
  else if (!state.panel) onChosen();
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const ANYWHERE = {
  n: actions.next,
  p: actions.previous,
  q: commands.doubtful,
  x: correction(reject, actions.reject),
  delete: correction(reject, actions.reject),
  c: correction(confirm, actions.confirm),
  r: correction(relabel, actions.relabel),
  d: () => state.panel || actions.unmark(),
  b: startBox,
  z: () => {
    commands.zone();
    canvas.focus();
  },
  u: commands.undo,
  y: commands.redo,
  h: commands.hide,
  s: commands.suggest,
  t: commands.totals,
  0: commands.fit,
  '+': () => zoomBy(ZOOM),
  '=': () => zoomBy(ZOOM),
  '-': () => zoomBy(1 / ZOOM),
  '[': () => openSheet(state.sheet - 1),
  ']': () => openSheet(state.sheet + 1),
  escape: back,
};

/**
 * Lists, buttons and panels have their own use for these.
 * @type {Record<string, (event: KeyboardEvent) => void>}
 */
const ON_THE_SHEET = {
  enter,
  arrowleft: arrow(-1, 0),
  arrowright: arrow(1, 0),
  arrowup: arrow(0, -1),
  arrowdown: arrow(0, 1),
};

/** @param {KeyboardEvent} event */
function actionOf({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
  const name = key.toLowerCase();
  const isIn = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector);
  if (altKey || element('naming', HTMLDialogElement).open || isIn('input:not([type=checkbox])')) return undefined;
  if (ctrlKey || metaKey) return { z: shiftKey ? commands.redo : commands.undo, y: commands.redo }[name];
  const isTaken = state.panel || isIn(name === 'enter' ? 'select, button, summary' : 'select');
  return ANYWHERE[name] ?? (isTaken ? undefined : ON_THE_SHEET[name]);
}

export function startKeys() {
  addEventListener('keydown', event => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}
