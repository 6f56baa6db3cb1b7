// Draws what the server says, and reports what the user does. Places are in the sheet's pixels.
const $ = id => document.getElementById(id);
const canvas = $('sheet'), pen = canvas.getContext('2d'), tiles = new Map();
const view = { x: 0, y: 0, zoom: 1 };
let number = 0, sheet, chosen, spot, literals = [], lit, box, drag, frame, asked = 0, guess = '';

const source = path => answers ? answers[path] : path;
const finds = () => sheet.classes.flatMap(one => one.finds);
const middle = ([x0, y0, x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];
const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
const isBoxing = () => $('box').ariaPressed === 'true';
const onSheet = event => [
  view.x + (event.offsetX - canvas.clientWidth / 2) / view.zoom,
  view.y + (event.offsetY - canvas.clientHeight / 2) / view.zoom,
];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function say(text, isError) {
  $('status').textContent = text;
  $('status').className = isError ? 'error' : '';
}

async function ask(path, body) {
  if (answers) return answers[path];
  const response = await fetch(path, body && { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function open(next, path, body) {
  if (document.body.ariaBusy === 'true') return;
  document.body.ariaBusy = 'true';
  say(body ? 'Learning…' : 'Reading the sheet…');
  try {
    const answer = await ask(`${next}/${path}`, body), isNew = !sheet || next !== number;
    [sheet, number] = [answer, next];
    if (isNew) { tiles.clear(); fit(); }
    list();
    say(sheet.message);
  } catch (error) {
    say(error.message, true);
  }
  $('sheets').selectedIndex = number;
  document.body.ariaBusy = 'false';
  dismiss();
}

const mark = (kind, label, box) => answers || open(number, 'mark', { kind, label, box, teaches: $('teach').checked });

function list() {
  const options = texts => texts.map(text => new Option(text, text));
  const names = sheet.classes.map(one => one.label);
  $('sheets').replaceChildren(...options(sheet.sheets));
  $('names').replaceChildren(...options(names));
  $('wanted').replaceChildren(new Option('Why not…', ''), ...options(names));
  $('undo').disabled = !sheet.can_undo;
  const problems = sheet.boxes.filter(one => one.problem).map(one =>
    make('button', { className: 'problem', onclick: () => choose(one, true) }, one.problem));
  $('classes').replaceChildren(...problems, ...sheet.classes.map(one => {
    for (const find of one.finds) {
      find.colour = one.colour;
      const title = `${find.label} ${find.tag} ${find.source === 'user' ? 'marked by you' : `${find.sure ? '' : 'doubtful, '}score ${find.score}`}`;
      find.button = make('button', { title, className: find.sure ? '' : 'doubtful', onclick: () => choose(find, true) },
        make('img', { loading: 'lazy', width: 56, height: 56, alt: title, src: source(find.picture) }));
      find.button.tabIndex = find === one.finds[0] ? 0 : -1;
    }
    const count = one.finds.length + (one.doubtful ? ` (${one.doubtful} doubtful)` : '');
    const section = make('section', {}, make('h2', {}, one.label, make('span', {}, count)),
      make('div', { className: 'strip' }, ...one.finds.map(find => find.button)));
    section.style.setProperty('--colour', one.colour);
    return section;
  }));
}

function dismiss() {
  if (chosen?.button) chosen.button.ariaCurrent = 'false';
  chosen = spot = lit = box = undefined;
  [literals, guess] = [[], ''];
  asked++;
  $('why').hidden = true;
  $('help').hidden = false;
  setBoxing(false);
}

function setBoxing(isOn) {
  $('box').ariaPressed = isOn;
  canvas.classList.toggle('boxing', isOn);
  redraw();
}

function choose(one, travels) {
  dismiss();
  chosen = one;
  if (one.button) one.button.ariaCurrent = 'true';
  one.button?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  if (travels) {
    [view.x, view.y] = middle(one.box);
    view.zoom = Math.min(canvas.clientWidth, canvas.clientHeight) / 4 / Math.sqrt(area(one.box));
  }
  explain(one.why);
}

function point([x, y]) {
  const holds = ({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
  const here = [...finds(), ...sheet.boxes.filter(one => one.problem)].filter(holds);
  if (here.length) return choose(here.sort((one, other) => area(one.box) - area(other.box))[0]);
  dismiss();
  if (answers) return;
  spot = [x, y];
  $('wanted').selectedIndex = 0;
  explain(`${number}/point/${spot},0`);
}

async function explain(path) {
  const turn = ++asked;
  const why = await ask(path).catch(error => say(error.message, true));
  if (!why || turn !== asked) return;
  literals = why.literals.map(one => ({ ...one, path: new Path2D(one.ink) }));
  $('verdict').textContent = why.verdict;
  $('details').textContent = why.details;
  $('tag').textContent = chosen?.tag ? `Tagged ${chosen.tag}` : '';
  $('literals').replaceChildren(...literals.map(one => {
    const light = () => { lit = one; redraw(); }, dim = () => { lit = undefined; redraw(); };
    const handlers = { onmouseenter: light, onfocus: light, onmouseleave: dim, onblur: dim };
    return make('li', { title: one.text, tabIndex: one.ink ? 0 : -1, className: one.status + (one.ink ? ' inked' : ''), ...handlers },
      make('b', {}, one.share), one.english);
  }));
  [$('actions').hidden, $('miss').hidden, $('why').hidden, $('help').hidden] = [!chosen?.button, !spot, false, true];
  $('marked').hidden = !ownMark();
  document.querySelector('li.fails')?.scrollIntoView({ block: 'nearest' });
  if (spot) guess = why.label ?? '';
  redraw();
}

function name(text) {
  if (answers) return;
  $('name').value = text;
  $('naming').returnValue = '';
  $('naming').showModal();
  $('name').select();
}

function fit() {
  const { width, height } = sheet.shape;
  Object.assign(view, { x: width / 2, y: height / 2, zoom: Math.min(canvas.clientWidth / width, canvas.clientHeight / height) });
  redraw();
}

function zoom(factor, [x, y] = [view.x, view.y]) {
  const next = Math.min(16, Math.max(200 / sheet.shape.width, view.zoom * factor)), kept = view.zoom / next;
  Object.assign(view, { x: x + (view.x - x) * kept, y: y + (view.y - y) * kept, zoom: next });
  redraw();
}

function redraw() {
  frame ||= requestAnimationFrame(() => { frame = 0; if (sheet) draw(); });
}

// Coarser tiles that are at hand stand in while the right ones load.
function drawTiles() {
  const { width, height, tile, top } = sheet.shape;
  const finest = Math.max(0, Math.min(top, Math.floor(-Math.log2(view.zoom * devicePixelRatio))));
  for (let level = top; level >= finest; level--) {
    const side = tile << level;
    const span = (centre, shown, whole) => [Math.max(0, Math.floor((centre - shown / 2 / view.zoom) / side)), Math.min(whole, centre + shown / 2 / view.zoom) / side];
    const [left, right] = span(view.x, canvas.clientWidth, width), [upper, lower] = span(view.y, canvas.clientHeight, height);
    for (let row = upper; row < lower; row++) for (let column = left; column < right; column++) {
      const path = `${number}/tile/${level},${column},${row}`;
      if (!tiles.has(path) && (level === finest || level === top)) tiles.set(path, make('img', { onload: redraw, src: source(path) }));
      const picture = tiles.get(path), seam = 0.5 / view.zoom;
      if (picture?.naturalWidth) pen.drawImage(picture, column * side, row * side, (picture.width << level) + seam, (picture.height << level) + seam);
    }
  }
}

function outline([x0, y0, x1, y1], colour, width, isDashed, tint = 0) {
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width / view.zoom, globalAlpha: tint });
  pen.fillRect(x0, y0, x1 - x0, y1 - y0);
  pen.globalAlpha = 1;
  pen.setLineDash(isDashed ? [5 / view.zoom, 3 / view.zoom] : []);
  pen.strokeRect(x0, y0, x1 - x0, y1 - y0);
}

function draw() {
  const scale = view.zoom * devicePixelRatio;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  pen.setTransform(scale, 0, 0, scale, canvas.width / 2 - view.x * scale, canvas.height / 2 - view.y * scale);
  drawTiles();
  pen.font = `${12 / view.zoom}px system-ui, sans-serif`;
  for (const one of sheet.boxes.filter(one => one.kind !== 'times' && one.kind !== 'zone')) {
    const isRegion = one.kind === 'legend' || one.kind === 'ignore';
    outline(one.box, one.problem ? '#c01818' : '#5a6472', one.problem ? 3 : 1, true, isRegion ? 0.15 : 0);
    if (isRegion || one.kind === 'wrong') pen.fillText(isRegion ? 'not counted' : '✕', one.box[0], one.box[1] - 3 / view.zoom);
  }
  for (const find of finds()) {
    outline(find.box, find.colour, find === chosen ? 3 : 1.5, !find.sure, find === chosen ? 0 : 0.15);
    if (area(find.box) * view.zoom ** 2 > 900) pen.fillText(find.label + (find.sure ? '' : '?'), find.box[0], find.box[1] - 4 / view.zoom);
  }
  pen.setLineDash([]);
  for (const one of lit ? [...literals, lit] : literals) {
    const colour = { fails: '#e02424', untried: '#9aa3b0', holds: '#12b04c' }[one.status];
    Object.assign(pen, { strokeStyle: one === lit ? '#ff9500' : colour, lineWidth: (one === lit || one.status === 'fails' ? 6 : 2.5) / view.zoom, lineCap: 'round' });
    pen.stroke(one.path);
  }
  if (box) outline(box, '#1565d8', 2, true, 0.1);
}

canvas.onpointerdown = event => {
  canvas.setPointerCapture(event.pointerId);
  drag = { from: onSheet(event), moved: 0, isBox: !answers && (event.shiftKey || isBoxing()) };
};
canvas.onpointermove = event => {
  if (!drag) return;
  const [x, y] = onSheet(event), [startX, startY] = drag.from;
  drag.moved = Math.max(drag.moved, Math.hypot(x - startX, y - startY) * view.zoom + (drag.isBox ? 0 : drag.moved));
  if (drag.isBox) box = [startX, startY, x, y];
  else [view.x, view.y] = [view.x + startX - x, view.y + startY - y];
  redraw();
};
canvas.onpointerup = () => {
  if (drag?.moved < 5) point(drag.from);
  else if (drag?.isBox) name(guess);
  drag = undefined;
};
canvas.addEventListener('wheel', event => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), onSheet(event));
}, { passive: false });

function step(by) {
  const all = finds(), at = all.indexOf(chosen);
  if (all.length) choose(all.at(at < 0 && by < 0 ? -1 : (at + by) % all.length), true);
}

function arrow(event, across, down) {
  const [x, y] = [across, down].map(way => way * (box ? 5 : 80) / view.zoom);
  if (!box) [view.x, view.y] = [view.x + x, view.y + y];
  else box = event.shiftKey ? [box[0] - x, box[1] - y, box[2] + x, box[3] + y] : [box[0] + x, box[1] + y, box[2] + x, box[3] + y];
  redraw();
}

function startBox() {
  if (answers) return;
  const [x, y] = spot ?? [view.x, view.y], half = 40 / view.zoom;
  box = [x - half, y - half, x + half, y + half];
  setBoxing(true);
  canvas.focus();
}

const reject = () => chosen?.button && mark('wrong', chosen.label, chosen.box);
const relabel = () => { if (chosen?.button) { box = chosen.box; name(chosen.label); } };
const ownMark = () => {
  const [x, y] = chosen ? middle(chosen.box) : spot ?? [];
  return sheet.boxes.some(({ kind, box }) => kind !== 'times' && kind !== 'zone' && box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]) && [x, y];
};
const unmark = () => answers || (ownMark() && open(number, 'unmark', ownMark()));
const undo = () => sheet.can_undo && open(number, 'undo', {});
const keys = {
  n: () => step(1), p: () => step(-1), x: reject, delete: reject, r: relabel, d: unmark, b: startBox, u: undo, 0: fit,
  '+': () => zoom(1.5), '=': () => zoom(1.5), '-': () => zoom(1 / 1.5), escape: dismiss,
  enter: () => box ? name(guess) : point([view.x, view.y]),
  arrowleft: event => arrow(event, -1, 0), arrowright: event => arrow(event, 1, 0),
  arrowup: event => arrow(event, 0, -1), arrowdown: event => arrow(event, 0, 1),
};
onkeydown = event => {
  const key = event.key.toLowerCase(), isCommand = event.ctrlKey || event.metaKey;
  const action = isCommand ? key === 'z' && undo : keys[key];
  if (!sheet || !action || event.altKey || event.target.closest(key === 'enter' ? 'dialog, select, button' : 'dialog, select')) return;
  event.preventDefault();
  action(event);
};

$('naming').onclose = () => {
  const kind = $('naming').returnValue;
  if (kind) mark(kind, kind === 'symbol' ? $('name').value : '', box);
  else dismiss();
  canvas.focus();
};
$('sheets').onchange = event => open(event.target.selectedIndex, 'view');
$('wanted').onchange = event => explain(`${number}/point/${spot},${event.target.selectedIndex}`);
$('box').onclick = () => setBoxing(!isBoxing());
for (const [id, action] of Object.entries({ undo, fit, reject, relabel, unmark, missed: startBox })) $(id).onclick = action;
onresize = redraw;
document.body.classList.toggle('read-only', Boolean(answers));
open(0, 'view');
