// Upright boxes.

/** Boxes that share this much of the larger are one place. */
const SAME_PLACE = 0.6;
/** As a share of its size. */
const ROOM = 0.06;

/** @type {(box: Box) => Point} */
export const middle = ([x0, y0, x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];

/** @type {(box: Box) => number} */
export const area = ([x0, y0, x1, y1]) => Math.max(0, x1 - x0) * Math.max(0, y1 - y0);

/** @type {(box: Box) => number} */
export const longerSide = ([x0, y0, x1, y1]) => Math.max(x1 - x0, y1 - y0);

/** @type {(box: Box, point: Point) => boolean} */
export const holds = ([x0, y0, x1, y1], [x, y]) => x0 <= x && x <= x1 && y0 <= y && y <= y1;

/** @type {(box: Box, across: number, down?: number) => Box} */
export const grown = ([x0, y0, x1, y1], across, down = across) => [x0 - across, y0 - down, x1 + across, y1 + down];

/**
 * A box with room to spare, as a hand would draw it. The learner takes ink at a box's edge for something that passes by.
 * @type {(box: Box) => Box}
 */
export const roomy = box => grown(box, ROOM * longerSide(box));

/** @type {(points: Point[]) => Box} */
export function around(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** @type {(a: Box, b: Box) => number} */
export const shared = (a, b) =>
  area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);

/**
 * The one of `all` that stands where `like` did and has its class. New rules may lay a find a little aside.
 * @template {{box: Box, label: string}} T
 * @param {T[]} all
 * @param {{box: Box, label: string}} like
 * @returns {T | undefined}
 */
export function counterpart(all, like) {
  /** @param {T} one */
  const overlap = one => shared(one.box, like.box) / Math.max(area(one.box), area(like.box));
  const alike = all.filter(one => one.label === like.label && overlap(one) >= SAME_PLACE);
  return alike.sort((one, other) => overlap(other) - overlap(one))[0];
}

/**
 * @template {{box: Box}} T
 * @param {T[]} all
 * @param {Point} point
 * @returns {T | undefined}
 */
export const smallestAt = (all, point) =>
  all.filter(one => holds(one.box, point)).sort((one, other) => area(one.box) - area(other.box))[0];
