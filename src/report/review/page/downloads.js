// The workbook, the marked PDF and the rule book, as they are once every step is saved.

import { countSheets, progress, rows } from './counts.js';
import { causeOf, complain, element, make } from './dom.js';
import { request } from './server.js';
import { state } from './state.js';
import { settled } from './steps.js';

/** A browser has long begun to save a file by then. */
const KEPT_MILLISECONDS = 60_000;

/** @type {(path: string, name: string) => Promise<void>} */
async function save(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}

/** @param {HTMLElement} pressed */
async function workbook(pressed) {
  await countSheets(() => {
    pressed.dataset.progress = progress();
    return true;
  });
  await save('workbook', `${state.project.name}.xlsx`);
  const lacking = state.project.sheets.filter((_, sheet) => rows()[sheet]?.fault).map(one => one.name);
  if (lacking.length) complain(`The workbook lacks what cannot be read: ${lacking.join('; ')}.`);
}

function marked() {
  const stem = state.project.sheets[state.sheet].file.replace(/^.*[/\\]|\.[^./\\]*$/g, '');
  return save(`${state.sheet}/marked`, `${stem}.marked.pdf`);
}

const book = () => save('book', `${state.project.name}.html`);

export function startDownloads() {
  for (const [id, download] of Object.entries({ workbook, marked, book })) {
    const pressed = element(id, HTMLButtonElement);
    pressed.onclick = async () => {
      pressed.disabled = true;
      await settled();
      await download(pressed).catch(error => complain(`${pressed.textContent} was not made: ${causeOf(error)}`));
      pressed.disabled = false;
    };
  }
}
