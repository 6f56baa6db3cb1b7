// The shapes that the sheet repeats and no class counts. Each is one click from being a class.

import { roomy } from './boxes.js';
import { goToPlace } from './choice.js';
import { teach } from './corrections.js';
import { causeOf, element, make, thumbnail } from './dom.js';
import { ask, newestOnly } from './server.js';
import { state, watch } from './state.js';

const MOST_SHOWN = 8;

const newest = newestOnly();
/** The view that the list was made for. @type {View | undefined} */
let listed;
/** The names that were given here, which may not be classes yet. */
const given = new Set();

function freeName() {
  const isTaken = (/** @type {string} */ name) =>
    given.has(name) || state.view?.classes.some(one => one.label === name);
  let number = 1;
  while (isTaken(`symbol ${number}`)) number++;
  return `symbol ${number}`;
}

/** @param {Place[]} places */
function groupForm(places) {
  const name = make('input', { placeholder: 'Its name, if you know it', ariaLabel: 'Name', autocomplete: 'off' });
  name.setAttribute('list', 'names');
  const pictures = places.slice(0, MOST_SHOWN).map(place => thumbnail(place, 'Show it', () => goToPlace(place)));
  const form = make(
    'form',
    {},
    make('b', {}, `${places.length} ×`),
    make('div', { className: 'strip' }, ...pictures),
    name,
    make('button', {}, 'Make it a class'),
  );
  form.onsubmit = event => {
    event.preventDefault();
    const [label, { box }] = [name.value.trim() || freeName(), places[0]];
    given.add(label);
    teach(label, roomy(box));
    form.remove();
  };
  return form;
}

/** Lists the groups when the panel is opened. They stay put while it is, for the user is typing among them. */
async function show() {
  if (state.panel !== 'suggestions' || !state.view || listed === state.view) return;
  const groups = element('groups');
  listed = state.view;
  groups.replaceChildren('Looking for shapes that repeat…');
  try {
    /** @type {Place[][] | undefined} */
    const found = await newest(ask(`${state.sheet}/suggest`));
    if (found)
      groups.replaceChildren(...(found.length ? found.map(groupForm) : ['Nothing that is uncounted repeats.']));
  } catch (error) {
    listed = undefined;
    groups.replaceChildren(causeOf(error));
  }
}

export function startSuggestions() {
  watch(['panel'], show);
}
