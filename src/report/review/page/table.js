// The table of class by sheet, and the same counts as lists for paper, which no number of classes makes too wide.

import { countSheets, progress, rows, sumOf, totals } from './counts.js';
import { button, coloured, element, make } from './dom.js';
import { isReadOnly } from './server.js';
import { openSheet } from './sheet.js';
import { state, watch } from './state.js';
import { makeStep } from './steps.js';

/** The colour of each class. */
const classes = () => new Map(totals().map(sum => [sum.label, sum.colour]));

/** @type {(sums: Sum[], label?: string, before?: Sum[] | null) => HTMLElement} */
function cell(sums, label, before) {
  const { count, doubtful } = sumOf(sums, label);
  const was = before ? sumOf(before, label).count : count;
  const made = make('td', { className: count || was ? '' : 'none' }, String(count));
  if (doubtful) made.append(make('small', { className: 'doubtful' }, ` ${doubtful} doubtful`));
  if (was !== count) made.append(make('small', { className: 'problem' }, ` was ${was}`));
  return made;
}

/** @type {(head: Node | string, sums: Sum[], before?: Sum[] | null) => HTMLElement} */
function line(head, sums, before) {
  const cells = [...classes().keys(), undefined].map(label => cell(sums, label, before));
  return make('tr', {}, make('th', { scope: 'row' }, head), ...cells);
}

/** @type {(sheet: number) => string} */
function nameOf(sheet) {
  const row = rows()[sheet];
  const notes = [row?.number, row && !row.fault && row.times !== 1 && `counts ${row.times} times`];
  return [state.project.sheets[sheet].name, ...notes].filter(Boolean).join(', ');
}

/** @type {(row: Row) => [zone: string, sums: Sum[]][]} */
function zonesOf({ sums }) {
  const names = new Set(sums.flatMap(sum => sum.zone ?? []));
  return [...names].sort().map(zone => [zone, sums.filter(sum => sum.zone === zone)]);
}

/** @type {(row: Row | undefined, sheet: number) => HTMLElement[]} */
function linesOf(row, sheet) {
  const link = button(nameOf(sheet), () => openSheet(sheet), 'link');
  if (!row || row.fault) {
    const cause = make('td', { colSpan: classes().size + 1, className: row ? 'problem' : 'none' }, row?.fault ?? '…');
    return [make('tr', {}, make('th', { scope: 'row' }, link), cause)];
  }
  const zones = zonesOf(row).map(([zone, sums]) => Object.assign(line(zone, sums), { className: 'zone' }));
  return [line(link, row.sums, row.before), ...zones];
}

function totalsName() {
  const lacking = rows().filter(row => row?.fault).length;
  if (progress()) return `Total of ${progress()}`;
  return lacking ? `Total, without ${lacking} that cannot be read` : 'Total';
}

function showTable() {
  const heads = [...classes()].map(([label, colour]) =>
    coloured(make('th', { scope: 'col' }, make('span', {}, label)), colour),
  );
  element('counts').replaceChildren(
    make('thead', {}, make('tr', {}, make('th', {}, 'Sheet'), ...heads, make('th', { scope: 'col' }, 'All'))),
    make('tbody', {}, ...rows().flatMap(linesOf)),
    make('tfoot', {}, line(totalsName(), totals())),
  );
}

/** @type {(title: string, sums: Sum[]) => HTMLElement} */
function list(title, sums) {
  const lines = [...classes().keys()].map(label => make('tr', {}, make('th', {}, label), cell(sums, label)));
  return make('table', {}, make('caption', {}, title), ...lines);
}

function showLists() {
  /** @type {(row: Row | undefined, sheet: number) => HTMLElement[]} */
  const lists = (row, sheet) => {
    if (!row || row.fault) return [make('p', {}, `${nameOf(sheet)}: ${row?.fault ?? 'not counted yet'}`)];
    const zones = zonesOf(row).map(([zone, sums]) => list(`${nameOf(sheet)}, zone ${zone}`, sums));
    return [list(nameOf(sheet), row.sums), ...zones];
  };
  const title = make('h1', {}, `The counts of ${state.project.name}`);
  element('paper').replaceChildren(title, list(totalsName(), totals()), ...rows().flatMap(lists));
}

function show() {
  if (state.panel !== 'table') return;
  showTable();
  countSheets(() => {
    if (state.panel === 'table') showTable();
    return state.panel === 'table';
  });
}

export function startTable() {
  const times = element('times', HTMLInputElement);
  times.onchange = () =>
    times.reportValidity() && makeStep({ step: 'times', times: times.valueAsNumber }, 'The number');
  watch(['view'], () => Object.assign(times, { value: state.view?.times ?? '', disabled: isReadOnly || !state.view }));
  watch(['panel', 'project'], show);
  // The one-file copy has every count at hand, and may be printed without ever being looked at.
  if (isReadOnly) watch(['project'], () => countSheets(() => true).then(showLists));
  addEventListener('beforeprint', showLists);
}
