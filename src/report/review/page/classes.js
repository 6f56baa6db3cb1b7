// The left column: each class with its count and its finds, and the user's marks.

import { goToFind, goToMark } from './choice.js';
import { unmark } from './corrections.js';
import { button, coloured, element, make, thumbnail, thumbnailOfFind } from './dom.js';
import { openGrid } from './grid.js';
import { state, watch } from './state.js';

const KINDS = { symbol: '', wrong: 'not', legend: 'legend table', ignore: 'not counted', zone: 'zone' };

/** @type {Map<Find, HTMLElement>} */
const pictures = new Map();

/** @param {Class} own */
function classSection({ label, colour, finds }) {
  const doubtful = finds.filter(find => !find.sure).length;
  const count = make('span', {}, `${finds.length}${doubtful ? ` (${doubtful} doubtful)` : ''}`);
  const title = 'Show all its finds, or rename, merge or remove it';
  const heading = make('button', { title, onclick: () => openGrid(label) }, label, count);
  const strip = finds.map((find, at) => {
    const picture = thumbnailOfFind(find, () => goToFind(find));
    pictures.set(find, picture);
    return Object.assign(picture, { tabIndex: at ? -1 : 0 });
  });
  const parts = [make('h2', { className: 'swatch' }, heading), make('div', { className: 'strip' }, ...strip)];
  return coloured(make('section', {}, ...parts), colour);
}

/** @param {Mark} mark */
function markItem(mark) {
  const words = `${KINDS[mark.kind]} ${mark.label}`.trim();
  return make(
    'li',
    { className: mark.problem ? 'problem' : '', title: mark.problem ?? mark.verdict },
    thumbnail(mark, words, () => goToMark(mark)),
    make('span', {}, words),
    button('Delete', () => unmark(mark), 'edits'),
  );
}

function show() {
  const { classes = [], marks = [] } = state.view ?? {};
  pictures.clear();
  element('classes').replaceChildren(...classes.map(classSection));
  element('untaught').hidden = !state.view || classes.length > 0;
  element('marks').hidden = !marks.length;
  element('mark-count').textContent = `Your marks (${marks.length})`;
  element('mark-list').replaceChildren(...marks.map(markItem));
}

function showChoice() {
  for (const [find, picture] of pictures) picture.ariaCurrent = String(find === state.choice?.find);
  if (state.choice?.find) pictures.get(state.choice.find)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

export function startClasses() {
  watch(['view'], show);
  watch(['view', 'choice'], showChoice);
}
