// What the last steps did to the counts, with the finds that came and went.

import { goToPlace } from './choice.js';
import { button, causeOf, coloured, element, make, plural, thumbnail } from './dom.js';
import { ask } from './server.js';
import { openSheet } from './sheet.js';
import { state, update } from './state.js';

/** @type {(sheet: number, places: Place[], word: 'gained' | 'lost') => HTMLElement[]} */
function strip(sheet, places, word) {
  const pictures = places.map(place => thumbnail(place, word, () => openSheet(sheet).then(() => goToPlace(place))));
  const heading = make('small', {}, `${places.length} ${word}`);
  return places.length ? [heading, make('div', { className: `strip ${word}` }, ...pictures)] : [];
}

/** @type {(sheet: number, changes: Change[]) => HTMLElement[]} */
function described(sheet, changes) {
  const { sheets } = state.project;
  const lines = changes.map(({ label, colour, before, after, gained, lost }) => {
    const text = `${label}: ${before} → ${after}${after ? '' : ', none is left'}`;
    const heading = make('h3', { className: after ? 'swatch' : 'swatch problem' }, text);
    return coloured(make('div', {}, heading, ...strip(sheet, gained, 'gained'), ...strip(sheet, lost, 'lost')), colour);
  });
  return sheets.length > 1 && lines.length ? [make('p', {}, `On ${sheets[sheet].name}`), ...lines] : lines;
}

/** @type {(section: HTMLElement, outcome: Outcome) => Promise<void>} */
async function addOtherSheets(section, { others, uncounted }) {
  let left = uncounted + others.length;
  for (const sheet of others) {
    if (state.pending.length > 1 || !section.isConnected) break;
    try {
      section.append(...described(sheet, await ask(`${sheet}/changes`)));
      left--;
    } catch (error) {
      section.append(make('p', { className: 'problem' }, causeOf(error)));
    }
  }
  if (left) section.append(button(`Count ${plural(left, 'other sheet')}`, () => update({ panel: 'table' })));
}

/**
 * The outcome of a step that was made while another was learning is added to that one's.
 * @type {(outcome: Outcome, isAdded: boolean) => void}
 */
export function showOutcome(outcome, isAdded) {
  const { title, sheet, changes, notices } = outcome;
  const section = make(
    'section',
    {},
    make('h2', {}, `Saved: ${title}`),
    ...notices.map(text => make('p', { className: 'problem' }, text)),
    ...(changes.length ? described(sheet, changes) : [make('p', {}, 'No count changed on this sheet.')]),
  );
  if (!isAdded) element('changes').replaceChildren();
  element('changes').prepend(section);
  update({ changes: [...(isAdded ? state.changes : []), ...(sheet === state.sheet ? changes : [])] });
  addOtherSheets(section, outcome);
}
