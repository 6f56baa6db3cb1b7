// Choosing what to look at, and stepping from one find to the next.

import { counterpart, middle, smallestAt } from './boxes.js';
import { isReadOnly } from './server.js';
import { finds, state, update } from './state.js';
import { visit } from './viewport.js';

/**
 * The finds as they were listed when one was last chosen, and its position. A correction removes it or reorders its
 * class, and stepping still goes on from there.
 * @type {{sheet: number, order: Find[], at: number} | undefined}
 */
let walk;

/** @param {Choice} [choice] */
export function choose(choice) {
  if (choice?.find) walk = { sheet: state.sheet, order: finds(), at: finds().indexOf(choice.find) };
  update({ choice, why: undefined, lit: undefined, draft: undefined, corners: [], tool: undefined });
}

/** @param {Find} find */
export function goToFind(find) {
  update({ panel: undefined });
  visit(find.box);
  choose({ at: middle(find.box), find });
}

/** @param {Mark} mark */
export function goToMark(mark) {
  update({ panel: undefined });
  visit(mark.box);
  choose({ at: middle(mark.box), mark });
}

/** @param {Point} at */
export function pointAt(at) {
  const find = smallestAt(finds(), at);
  const marks = state.view?.marks.filter(one => one.kind !== 'zone') ?? [];
  const mark = find ? undefined : smallestAt(marks, at);
  choose(find || mark || !isReadOnly ? { at, find, mark } : undefined);
}

/** @param {Place} place */
export function goToPlace({ box }) {
  update({ panel: undefined });
  visit(box);
  pointAt(middle(box));
}

/**
 * What a `choice` stands for in a new `view` of its sheet.
 * @type {(choice: Choice | undefined, view: View) => Choice | undefined}
 */
export function carried(choice, view) {
  if (!choice) return undefined;
  const { at, wanted } = choice;
  const all = view.classes.flatMap(one => one.finds);
  const mark = choice.mark && counterpart(view.marks, choice.mark);
  const find = mark ? undefined : ((choice.find && counterpart(all, choice.find)) ?? smallestAt(all, at));
  // A find that has been rejected is now its mark.
  return { at, wanted, find, mark: choice.find && !find ? counterpart(view.marks, choice.find) : mark };
}

/** @type {(way: 1 | -1, isWanted?: (find: Find) => boolean) => boolean} */
export function stepOn(way, isWanted = () => true) {
  const now = finds();
  const { order, at } = walk?.sheet === state.sheet ? walk : { order: now, at: way > 0 ? -1 : now.length };
  const ahead = way > 0 ? order.slice(at + 1) : order.slice(0, at).reverse();
  for (const old of [...ahead, ...(way > 0 ? now : now.toReversed())]) {
    const find = counterpart(now, old);
    if (find && isWanted(find)) {
      goToFind(find);
      return true;
    }
  }
  return false;
}

export const nextDoubtful = () => stepOn(1, find => !find.sure);
