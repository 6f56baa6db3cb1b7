// Asking the server. The one-file copy has none, and holds every answer instead.

const embedded = document.getElementById('answers');
/** @type {Record<string, any> | undefined} */
const answers = embedded ? JSON.parse(embedded.textContent ?? '') : undefined;

export const isReadOnly = Boolean(answers);

/** The server gave no answer at all. */
export class Silence extends Error {
  constructor() {
    super('glyphlog review has stopped. Start it again, and open the address that it prints.');
  }
}

/** @type {(path: string) => string} */
export const address = path => answers?.[path] ?? path;

/** @type {(path: string, body?: object) => Promise<Response>} */
export async function request(path, body) {
  const response = await fetch(path, body && { method: 'POST', body: JSON.stringify(body) }).catch(() => {
    throw new Silence();
  });
  // A server that was started anew on the same port has another secret.
  if (response.status === 403) throw new Silence();
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function ask(path, body) {
  return answers ? answers[path] : (await request(path, body)).json();
}

/** Makes a way to ask in which a question that a later one has overtaken gets no answer, and raises no error. */
export function newestOnly() {
  let turns = 0;
  /** @type {<T>(answer: Promise<T>) => Promise<T | undefined>} */
  return async answer => {
    const turn = ++turns;
    await Promise.allSettled([answer]);
    return turn === turns ? answer : undefined;
  };
}
