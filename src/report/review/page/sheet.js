// Opening a sheet, and keeping up with what this tab, another one or an editor does to the project.

import { carried } from './choice.js';
import { causeOf, element } from './dom.js';
import { ask, isReadOnly, newestOnly } from './server.js';
import { state, update } from './state.js';
import { fit } from './viewport.js';

const POLL_MILLISECONDS = 1500;

const newest = newestOnly();

/** @param {string} text */
function showInstead(text) {
  Object.assign(element('instead'), { textContent: text, hidden: !text });
}

/** @param {number} sheet */
async function read(sheet) {
  /** @type {Project} */
  const project = await ask('project');
  /** @type {View | Error} */
  const view = await ask(`${sheet}/view`).catch(error => error);
  return { project, view };
}

export async function refresh() {
  try {
    const news = await newest(read(state.sheet));
    if (!news) return;
    const { project, view } = news;
    showInstead(view instanceof Error ? view.message : '');
    if (view instanceof Error) return update({ project, view: undefined, choice: undefined });
    const isMoved = view.shape.frame !== state.view?.shape.frame;
    update({ project, view, choice: isMoved ? undefined : carried(state.choice, view) });
    if (isMoved) fit();
  } catch (error) {
    if (!state.view) showInstead(causeOf(error));
  }
}

/** @param {number} sheet */
export async function openSheet(sheet) {
  if (!state.project.sheets[sheet]) return;
  update({ panel: undefined });
  if (sheet === state.sheet && state.view) return;
  history.replaceState(null, '', `#${sheet + 1}`);
  showInstead('Reading the sheet…');
  update({ sheet, view: undefined, choice: undefined, draft: undefined, corners: [], changes: [] });
  await refresh();
}

async function poll() {
  if (!document.hidden && !state.pending.length) {
    const version = await ask('version').catch(() => undefined);
    element('stopped').hidden = version !== undefined;
    if (version !== undefined && version !== state.project.version && !state.pending.length) await refresh();
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

export async function startSheets() {
  update({ project: await ask('project') });
  const wanted = Number(location.hash.slice(1)) - 1;
  await openSheet(state.project.sheets[wanted] ? wanted : 0);
  if (!isReadOnly) poll();
}
