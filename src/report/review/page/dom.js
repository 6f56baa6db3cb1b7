// Making and finding elements. Text only ever goes in as text.

import { address } from './server.js';

/**
 * The element of the page that has an `id`.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks #${id}.`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @type {(text: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = '') => make('button', { type: 'button', onclick, className }, text);

/** @type {(place: Place, title: string, onclick: (event: MouseEvent) => void) => HTMLButtonElement} */
export function thumbnail(place, title, onclick) {
  const picture = make('img', { loading: 'lazy', alt: title, src: address(place.picture) });
  return make('button', { type: 'button', className: 'thumbnail', title, onclick }, picture);
}

/** @type {(find: Find, onclick: (event: MouseEvent) => void) => HTMLButtonElement} */
export function thumbnailOfFind(find, onclick) {
  const standing = find.source === 'user' ? 'marked by you' : `${find.sure ? '' : 'doubtful, '}score ${find.score}`;
  const made = thumbnail(find, [find.label, find.tag, standing].filter(Boolean).join(', '), onclick);
  made.classList.toggle('doubtful', !find.sure);
  return made;
}

/**
 * Gives an element, and all within it, the colour of a class.
 * @template {HTMLElement} T
 * @param {T} target
 * @param {string | null} colour
 */
export function coloured(target, colour) {
  target.style.setProperty('--colour', colour ?? 'grey');
  return target;
}

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(error: unknown) => string} */
export const causeOf = error => (error instanceof Error ? error.message : String(error));

/**
 * Tells of a failure, until the user has put that away.
 * @param {string} text
 */
export function complain(text) {
  const complaint = make('p', {}, make('span', {}, text));
  complaint.append(button('Dismiss', () => complaint.remove()));
  element('faults').append(complaint);
}
