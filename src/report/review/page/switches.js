// What is read of a sheet: its mark-ups, its underlay, its colours and its layers.

import { causeOf, element, make } from './dom.js';
import { ask, newestOnly } from './server.js';
import { state, watch } from './state.js';
import { makeStep } from './steps.js';

/** An underlay is what is plotted in this colour. */
const UNDERLAY = 'grey';

const newest = newestOnly();
const folder = element('switches', HTMLDetailsElement);

/** @param {Omit<Extract<Step, {step: 'switch'}>, 'step'>} switches */
export function switchTo(switches) {
  makeStep({ step: 'switch', ...switches }, 'The switch');
}

/** @type {(title: string, own: Switch[], isFixed: boolean, save: () => void) => HTMLElement[]} */
function group(title, own, isFixed, save) {
  const boxes = own.map(one => {
    const onchange = () => {
      one.isOn = !one.isOn;
      save();
    };
    return make(
      'label',
      {},
      make('input', { type: 'checkbox', checked: one.isOn, value: one.name, onchange }),
      one.name,
    );
  });
  const legend = make('legend', {}, isFixed ? `${title}, as the command set them` : title);
  return own.length ? [make('fieldset', { disabled: isFixed }, legend, ...boxes)] : [];
}

/** @param {Switches} switches */
function groups({ layers, colours, markUps }) {
  const off = (/** @type {Switch[]} */ all) => all.filter(one => !one.isOn).map(one => one.name);
  const saveColours = () => switchTo({ coloursOff: off(colours.all) });
  const underlay = colours.all.filter(one => one.name === UNDERLAY);
  const others = colours.all.filter(one => one.name !== UNDERLAY);
  return [
    ...group('Mark-ups', markUps.all, markUps.isFixed, () => switchTo({ markUps: markUps.all[0].isOn })),
    ...group('Underlay', underlay, colours.isFixed, saveColours),
    ...group('Colours', others, colours.isFixed, saveColours),
    ...group('Layers', layers.all, layers.isFixed, () => switchTo({ layersOff: off(layers.all) })),
  ];
}

async function show() {
  const list = element('switch-list');
  if (!state.view || !folder.open) return list.replaceChildren('Reading the sheet…');
  // What the server knows lags behind the boxes while steps are on their way.
  if (state.pending.length) return;
  try {
    /** @type {Switches | undefined} */
    const switches = await newest(ask(`${state.sheet}/switches`));
    if (switches && !state.pending.length) list.replaceChildren(...groups(switches));
  } catch (error) {
    list.replaceChildren(causeOf(error));
  }
}

export function startSwitches() {
  watch(['view', 'pending'], show);
  folder.ontoggle = () => show().then(() => folder.scrollIntoView({ block: 'nearest' }));
}
