// What the user can say about finds, boxes and classes, as steps.

import { around, counterpart, roomy } from './boxes.js';
import { choose } from './choice.js';
import { element, plural } from './dom.js';
import { askName } from './naming.js';
import { isReadOnly } from './server.js';
import { pendingMarks, state, update } from './state.js';
import { makeStep } from './steps.js';

/** @type {(title: string, add: Drawn[], remove?: Drawn[], frame?: string) => void} */
function mark(title, add, remove = [], frame = state.view?.shape.frame) {
  const teaches = element('teaches', HTMLInputElement).checked;
  if (add.length || remove.length) makeStep({ step: 'mark', frame, add, remove, teaches }, title);
}

/** @type {(kind: Kind, finds: Find[]) => Drawn[]} */
const marksOn = (kind, finds) => finds.map(({ label, box }) => ({ kind, label, box }));

/** @type {(finds: Find[]) => Drawn[]} */
const vouching = finds => finds.flatMap(find => find.mark ?? []);

/** @type {(finds: Find[]) => string} */
const named = finds => (finds.length === 1 ? finds[0].label : plural(finds.length, 'find'));

/** @param {Find[]} finds */
export function reject(finds) {
  const rejected = pendingMarks().filter(one => one.kind === 'wrong');
  const fresh = finds.filter(find => !counterpart(rejected, find));
  const byRule = fresh.filter(find => find.source === 'rule');
  mark(`Rejecting ${named(fresh)}`, marksOn('wrong', byRule), vouching(fresh));
}

/** @param {Find[]} finds */
export function confirm(finds) {
  const fresh = finds.filter(find => !find.mark);
  mark(`Confirming ${named(fresh)}`, marksOn('symbol', fresh));
}

/** @param {Find[]} finds */
export async function relabel(finds) {
  if (isReadOnly || !finds.length) return;
  const frame = state.view?.shape.frame;
  const question = finds.length === 1 ? 'This is a' : `Each of these ${finds.length} is a`;
  const said = await askName(question, finds[0].label, [['symbol', 'Relabel', true]]);
  if (!said) return;
  // The new class may reach beyond the ink that the old one asked for.
  const marks = marksOn('symbol', finds).map(one => ({ ...one, label: said.name, box: roomy(one.box) }));
  mark(`Relabelling ${named(finds)}`, marks, vouching(finds), frame);
}

/** @type {(label: string, box: Box) => void} */
export function teach(label, box) {
  mark(`Marking ${label}`, [{ kind: 'symbol', label, box }]);
}

/** @param {Drawn | null} [own] */
export function unmark(own) {
  if (own) mark('Removing the mark', [], [{ kind: own.kind, label: own.label, box: own.box }]);
}

/** Asks what is in the box or the outline that has been drawn. */
export async function nameDraft() {
  const { draft, corners, tool, view, choice, why } = state;
  if (!draft || isReadOnly) return;
  /** @type {[Kind, string, boolean][]} */
  const kinds = [
    ['symbol', 'Teach', true],
    ['legend', 'It is a legend table', false],
    ['ignore', 'Count nothing here', false],
  ];
  const guess = choice?.find ? '' : (why?.label ?? '');
  const said = await (tool === 'zone'
    ? askName('This zone is called', '', [['zone', 'Add the zone', true]])
    : askName('This is a', guess, kinds));
  choose(undefined);
  if (!said) return;
  const label = said.answer === 'symbol' || said.answer === 'zone' ? said.name : '';
  mark(`Marking ${label || 'the area'}`, [{ kind: said.answer, label, box: draft, corners }], [], view?.shape.frame);
}

/** @param {Point} corner */
export function addCorner(corner) {
  const corners = [...state.corners, corner];
  update({ corners, draft: around(corners) });
}

/** @param {string} old */
export async function rename(old) {
  const question = `A new name for ${old}, or a class to merge it into`;
  const said = await askName(question, old, [['rename', 'Rename or merge', true]]);
  if (said && said.name !== old) makeStep({ step: 'rename', old, new: said.name }, `Renaming ${old}`);
}

/** @param {string} label */
export function removeClass(label) {
  makeStep({ step: 'remove', class: label }, `Removing ${label}`);
}
