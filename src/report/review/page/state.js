// All that the page knows. Each part of it watches what it shows.

/** @type {State} */
const own = {
  project: { version: -1, name: '', sheets: [], notices: [], undo: null, redo: null },
  sheet: 0,
  corners: [],
  pending: [],
  changes: [],
  hidesCounted: false,
};

/** @type {Readonly<State>} */
export const state = own;

/** @type {{keys: (keyof State)[], show: () => void}[]} */
const watchers = [];

/** @type {(keys: (keyof State)[], show: () => void) => void} */
export function watch(keys, show) {
  watchers.push({ keys, show });
}

/** @param {Partial<State>} news */
export function update(news) {
  Object.assign(own, news);
  for (const { keys, show } of watchers) if (keys.some(key => key in news)) show();
}

/** The finds of the sheet, class by class. */
export const finds = () => state.view?.classes.flatMap(one => one.finds) ?? [];

/** The marks of this sheet that are on their way to the server. */
export const pendingMarks = () =>
  state.pending.flatMap(({ sheet, step }) => (sheet === state.sheet && step.step === 'mark' ? step.add : []));
