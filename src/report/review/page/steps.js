// The steps that change the project. They queue, so the user need not wait for one before making the next.

import { showOutcome } from './changes.js';
import { causeOf, complain } from './dom.js';
import { ask, isReadOnly, Silence } from './server.js';
import { openSheet, refresh } from './sheet.js';
import { state, update } from './state.js';

let queue = Promise.resolve();

/** @type {(sheet: number, step: Step, title: string, isFollowing: boolean) => Promise<void>} */
async function send(sheet, step, title, isFollowing) {
  let isSent = false;
  try {
    // Only if the server is known to be gone beforehand is it certain that nothing was saved.
    await ask('version');
    isSent = true;
    /** @type {Outcome} */
    const outcome = await ask(`${sheet}/step`, step);
    await (outcome.sheet === sheet || outcome.sheet === state.sheet ? refresh() : openSheet(outcome.sheet));
    showOutcome(outcome, isFollowing);
  } catch (error) {
    const fate = isSent && error instanceof Silence ? 'may not have been saved' : 'was not saved';
    complain(`${title} ${fate}: ${causeOf(error)}`);
    await refresh();
  }
  update({ pending: state.pending.slice(1) });
}

/**
 * Makes a step on the sheet that is shown. Its `title` names it if it fails.
 * @type {(step: Step, title: string) => void}
 */
export function makeStep(step, title) {
  if (isReadOnly) return;
  const { sheet, pending } = state;
  update({ pending: [...pending, { sheet, step }] });
  queue = queue.then(() => send(sheet, step, title, pending.length > 0));
}

/** @param {'undo' | 'redo'} step */
export const canTurn = step => Boolean(state.project[step]) || state.pending.length > 0;

/** @param {'undo' | 'redo'} step */
export function turn(step) {
  if (canTurn(step)) makeStep({ step }, `The ${step}`);
}

/** Waits for the steps that have been made so far. */
export const settled = () => queue;

export function startSteps() {
  addEventListener('beforeunload', event => {
    if (state.pending.length) event.preventDefault();
  });
}
