// Why what is chosen is a find or is none, and what can be done about it.

import { stepOn } from './choice.js';
import { confirm, reject, relabel, teach, unmark } from './corrections.js';
import { causeOf, element, make } from './dom.js';
import { ask, newestOnly } from './server.js';
import { state, update, watch } from './state.js';

const newest = newestOnly();
const wanted = element('wanted', HTMLSelectElement);

/** @type {(verdict: string) => Why} */
const plain = verdict => ({ label: null, box: null, verdict, flaws: [], parts: [], literals: [], details: '' });

/** @type {(choice?: Choice) => Promise<Why | undefined>} */
async function whyOf(choice) {
  if (!choice) return undefined;
  const { find, mark, at } = choice;
  if (mark && !choice.wanted) return plain([mark.verdict, mark.problem].filter(Boolean).join(' '));
  const answer = find ? ask(find.why) : ask(`${state.sheet}/why`, { at, class: choice.wanted });
  return answer.catch(error => plain(causeOf(error)));
}

async function explain() {
  const { choice } = state;
  if (state.why) update({ why: undefined, lit: undefined });
  const why = await newest(whyOf(choice));
  if (why) update({ why });
}

/** @param {Line} line */
function item(line) {
  const [light, dim] = [() => update({ lit: line }), () => update({ lit: undefined })];
  const handlers = { onmouseenter: light, onfocus: light, onmouseleave: dim, onblur: dim };
  const looks = { title: line.text, tabIndex: line.ink ? 0 : -1, className: line.fails ? 'fails' : '' };
  return make('li', { ...looks, ...handlers }, make('b', {}, line.share), line.english);
}

/** @param {Find} find */
function standing(find) {
  const own = state.view?.classes.find(one => one.label === find.label)?.finds ?? [];
  const notes = [find.tag && `tagged ${find.tag}`, find.zone && `in ${find.zone}`, find.mark && 'marked by you'];
  return [`${own.indexOf(find) + 1} of ${own.length}`, ...notes].filter(Boolean).join(', ');
}

function show() {
  const { choice, why, view } = state;
  const [find, isMiss] = [choice?.find, choice && !choice.find && !choice.mark];
  const isShown = {
    help: !choice,
    why: choice,
    found: find,
    confirm: find && !find.mark,
    unmark: choice?.mark ?? find?.mark,
    missed: isMiss,
    parts: find || !why?.flaws.length,
    accept: isMiss && why?.label && why.box,
    measures: why?.details || why?.literals.length,
  };
  for (const [id, value] of Object.entries(isShown)) element(id).hidden = !value;
  element('verdict').textContent = why?.verdict ?? 'Looking…';
  element('position').textContent = find ? standing(find) : '';
  element('details').textContent = why?.details ?? '';
  element('accept').textContent = `Count it as ${why?.label}`;
  for (const id of /** @type {const} */ (['flaws', 'parts', 'literals'])) {
    element(id).replaceChildren(...(why?.[id] ?? []).map(item));
  }
  wanted.replaceChildren(
    new Option('Why not…', ''),
    ...(view?.classes ?? []).map(one => new Option(one.label, one.label)),
  );
  wanted.value = choice?.wanted ?? '';
}

const chosenFinds = () => (state.choice?.find ? [state.choice.find] : []);

/** By the id of each one's button. */
export const actions = {
  previous: () => stepOn(-1),
  next: () => stepOn(1),
  reject: () => reject(chosenFinds()),
  confirm: () => confirm(chosenFinds()),
  relabel: () => relabel(chosenFinds()),
  unmark: () => unmark(state.choice?.mark ?? state.choice?.find?.mark),
  accept: () => state.why?.label && state.why.box && teach(state.why.label, state.why.box),
};

export function startExplanation() {
  watch(['choice'], explain);
  watch(['choice', 'why'], show);
  for (const [id, action] of Object.entries(actions)) element(id).onclick = action;
  wanted.onchange = () => state.choice && update({ choice: { ...state.choice, wanted: wanted.value || undefined } });
}
