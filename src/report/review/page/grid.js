// All the finds of a class side by side, to correct many at once, and what can be done to the class itself.

import { counterpart } from './boxes.js';
import { goToFind } from './choice.js';
import { confirm, reject, relabel, removeClass, rename } from './corrections.js';
import { coloured, element, thumbnailOfFind } from './dom.js';
import { state, update, watch } from './state.js';

let label = '';
/** @type {Find[]} */
let picked = [];
/** Where a range that is picked with Shift starts. */
let anchor = 0;

const shownClass = () => state.view?.classes.find(one => one.label === label);
const all = () => shownClass()?.finds ?? [];

/** @param {Find[]} finds */
function pick(finds) {
  picked = finds;
  const own = all();
  for (const [at, picture] of [...element('cells').children].entries()) {
    picture.ariaPressed = String(finds.includes(own[at]));
  }
  element('picked').textContent = `${finds.length} of ${own.length} picked`;
  for (const id of Object.keys(corrections)) element(id, HTMLButtonElement).disabled = !finds.length;
}

/** @type {(at: number, isRange: boolean) => void} */
function toggle(at, isRange) {
  const find = all()[at];
  if (isRange) pick([...new Set([...picked, ...all().slice(Math.min(at, anchor), Math.max(at, anchor) + 1)])]);
  else pick(picked.includes(find) ? picked.filter(other => other !== find) : [...picked, find]);
  anchor = at;
}

function show() {
  if (state.panel !== 'grid') return;
  const own = shownClass();
  if (!own) return update({ panel: undefined });
  coloured(element('grid'), own.colour);
  element('grid-name').textContent = label;
  const cells = own.finds.map((find, at) => {
    const cell = thumbnailOfFind(find, event => toggle(at, event.shiftKey));
    return Object.assign(cell, { ondblclick: () => goToFind(find) });
  });
  element('cells').replaceChildren(...cells);
  pick(picked.flatMap(find => counterpart(own.finds, find) ?? []));
}

/** @param {string} name */
export function openGrid(name) {
  [label, picked, anchor] = [name, [], 0];
  update({ panel: 'grid' });
}

/** By the id of each one's button. */
const corrections = { 'reject-picked': reject, 'confirm-picked': confirm, 'relabel-picked': relabel };

/** @param {(finds: Find[]) => void} correct */
export function correctPicked(correct) {
  correct(picked);
  pick([]);
}

export function startGrid() {
  watch(['panel', 'view'], show);
  for (const [id, correct] of Object.entries(corrections)) element(id).onclick = () => correctPicked(correct);
  element('pick-doubtful').onclick = () => pick(all().filter(find => !find.sure));
  element('pick-others').onclick = () => pick(all().filter(find => !picked.includes(find)));
  element('rename').onclick = () => rename(label);
  element('remove').onclick = () => removeClass(label);
}
