// The count of every sheet, fetched a few at a time.

import { causeOf } from './dom.js';
import { ask } from './server.js';
import { state } from './state.js';

/** More would take the connections and the cores that the user's own steps need. */
const AT_ONCE = 2;

/** @type {{version: number, rows: (Row | undefined)[]}} */
let known = { version: -1, rows: [] };

/** By sheet. One that has not been counted since the project last changed has none. */
export function rows() {
  const { version, sheets } = state.project;
  if (known.version !== version) known = { version, rows: sheets.map(() => undefined) };
  return known.rows;
}

/**
 * Counts the sheets that lack a row, for as long as the project stays as it is and `goesOn` says so after each.
 * @param {() => boolean} goesOn
 */
export async function countSheets(goesOn) {
  const own = rows();
  const waiting = [...own.keys()];
  const work = async () => {
    for (let sheet = waiting.shift(); sheet !== undefined; sheet = waiting.shift()) {
      if (own[sheet]) continue;
      /** @type {Row} */
      const row = await ask(`${sheet}/count`).catch(error => ({ fault: causeOf(error) }));
      own[sheet] = row.fault ? { fault: row.fault, times: 0, sums: [], before: null } : row;
      if (own !== rows() || !goesOn()) return;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

/** @type {(sums: Sum[], label?: string) => {count: number, doubtful: number}} */
export function sumOf(sums, label) {
  const own = sums.filter(sum => label === undefined || sum.label === label);
  return {
    count: own.reduce((all, sum) => all + sum.count, 0),
    doubtful: own.reduce((all, sum) => all + sum.doubtful, 0),
  };
}

/** The sums of all the sheets, each as many times as it counts. */
export const totals = () =>
  rows().flatMap(
    row => row?.sums.map(sum => ({ ...sum, count: sum.count * row.times, doubtful: sum.doubtful * row.times })) ?? [],
  );

/** `3 of 200 sheets`, or nothing once all are counted. */
export function progress() {
  const done = rows().filter(Boolean).length;
  return done < rows().length ? `${done} of ${rows().length} sheets` : '';
}
