// The dialog that asks for a name. It stands beside the sheet, so that it hides nothing of it.

import { element, make } from './dom.js';
import { state } from './state.js';

/**
 * Gives the key of the button that was pressed and the name, or nothing if the user cancels.
 * @template {string} Key
 * @param {string} question
 * @param {string} guess
 * @param {[key: Key, text: string, needsName: boolean][]} answers The first is that of Enter.
 * @returns {Promise<{answer: Key, name: string} | undefined>}
 */
export function askName(question, guess, answers) {
  const [dialog, input] = [element('naming', HTMLDialogElement), element('name', HTMLInputElement)];
  const buttons = answers.map(([value, text, needsName]) =>
    make('button', { value, formNoValidate: !needsName }, text),
  );
  element('question').textContent = question;
  element('buttons').replaceChildren(...buttons, make('button', { value: '', formNoValidate: true }, 'Cancel'));
  element('names').replaceChildren(...(state.view?.classes ?? []).map(one => new Option(one.label)));
  input.value = guess;
  dialog.returnValue = '';
  dialog.showModal();
  input.select();
  return new Promise(resolve => {
    dialog.onclose = () => {
      const [answer] = answers.find(([key]) => key === dialog.returnValue) ?? [];
      resolve(answer && { answer, name: input.value.trim() });
    };
  });
}
