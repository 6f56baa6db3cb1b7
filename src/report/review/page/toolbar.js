// The bars over the sheet: its buttons, the status, the notices, and which panel is open.

import { choose, goToMark, nextDoubtful } from './choice.js';
import { button, element, make } from './dom.js';
import { isReadOnly } from './server.js';
import { openSheet } from './sheet.js';
import { finds, state, update, watch } from './state.js';
import { canTurn, turn } from './steps.js';
import { switchTo } from './switches.js';
import { canvas, fit } from './viewport.js';

const PANELS = /** @type {const} */ (['table', 'grid', 'suggestions']);

const sheets = element('sheets', HTMLSelectElement);

/** @param {State['tool']} tool */
function toggleTool(tool) {
  if (isReadOnly) return;
  update({ tool: state.tool === tool ? undefined : tool, draft: undefined, corners: [], panel: undefined });
}

/** @param {State['panel']} panel */
const togglePanel = panel => update({ panel: state.panel === panel ? undefined : panel });

/** By the id of each one's button. */
export const commands = {
  box: () => toggleTool('box'),
  zone: () => toggleTool('zone'),
  undo: () => turn('undo'),
  redo: () => turn('redo'),
  doubtful: nextDoubtful,
  hide: () => update({ hidesCounted: !state.hidesCounted }),
  fit,
  suggest: () => isReadOnly || togglePanel('suggestions'),
  totals: () => togglePanel('table'),
};

/** Puts away the panel, or else whatever is chosen or half drawn. */
export function back() {
  if (state.panel) return update({ panel: undefined });
  choose(undefined);
  update({ changes: [] });
}

function status() {
  const { pending, tool, view } = state;
  if (pending.length) return pending.length > 1 ? `Learning… (${pending.length} steps)` : 'Learning…';
  if (tool === 'zone') return 'Drag a box, or click the corners and press Enter.';
  if (tool === 'box') return 'Drag a box round a symbol, a legend table or an area to leave out.';
  return view?.summary ?? '';
}

function showButtons() {
  const { tool, panel, project, view } = state;
  const isPressed = {
    box: tool === 'box',
    zone: tool === 'zone',
    hide: state.hidesCounted,
    suggest: panel === 'suggestions',
    totals: panel === 'table',
  };
  for (const [id, value] of Object.entries(isPressed)) element(id).ariaPressed = String(value);
  for (const step of /** @type {const} */ (['undo', 'redo'])) {
    Object.assign(element(step), { disabled: !canTurn(step), title: project[step] ?? '' });
  }
  element('doubtful', HTMLButtonElement).disabled = finds().every(find => find.sure);
  element('suggest', HTMLButtonElement).disabled = !view;
  for (const id of PANELS) element(id).hidden = panel !== id;
  element('status').textContent = status();
  canvas.classList.toggle('drawing', Boolean(tool));
}

function showNotices() {
  const { project, view } = state;
  const notices = [...project.notices, ...(view?.notices ?? [])].map(text => make('p', {}, text));
  if (view?.lacksMarkUps) {
    const include = button('Show and count them', () => switchTo({ markUps: true }), 'edits');
    notices.unshift(make('p', {}, 'This sheet has mark-ups, which are left out. ', include));
  }
  for (const mark of view?.marks.filter(one => one.problem) ?? []) {
    notices.push(
      make(
        'p',
        {},
        button(mark.problem ?? '', () => goToMark(mark), 'link'),
      ),
    );
  }
  element('notices').replaceChildren(...notices);
}

function showSheets() {
  if (!sheets.length) sheets.append(...state.project.sheets.map(one => new Option(one.name)));
  sheets.selectedIndex = state.sheet;
  document.title = `${state.project.name}: glyphlog review`;
}

export function startToolbar() {
  watch(['project', 'sheet'], showSheets);
  watch(['project', 'view'], showNotices);
  watch(['project', 'view', 'tool', 'panel', 'pending', 'hidesCounted'], showButtons);
  for (const [id, command] of Object.entries(commands)) element(id).onclick = command;
  for (const closer of document.querySelectorAll('.close')) closer.addEventListener('click', back);
  sheets.onchange = () => openSheet(sheets.selectedIndex);
}
