'use strict';
// Names from the program reach the page only as textContent or as text on a canvas.
const byId = id => document.getElementById(id);
const { ranks, tracks, sites, labels, arrows, traffic } = JSON.parse(byId('data').textContent);
const TRACK = 34, BAR = 16, AXIS = 24, GUTTER = 120, MOST_ARROWS = 1500, MOST_ROWS = 15, MOST_CELLS = 128, HEAT = 300, EDGE = 40;
const COLORS = ['#2f6fba', '#e08a1e', '#2e9663', '#c4453c', '#8261b3', '#1d9aa8', '#a5723d', '#c95ba0', '#7d8590'];

let length = 1, calls = 0;
for (const events of [...tracks, arrows]) {
  events.longest = 0;
  for (let i = 0; i < events.start.length; i++) {
    events.start[i] += i ? events.start[i - 1] : 0;
    events.longest = Math.max(events.longest, events.duration[i]);
    length = Math.max(length, events.start[i] + events.duration[i]);
  }
}

function scaled(value, step, units) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit < units.length - 1; unit++) value /= step;
  return `${Number(value.toPrecision(3))} ${units[unit]}`;
}
const time = nanos => scaled(nanos, 1000, ['ns', 'µs', 'ms', 's']);
const size = bytes => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
const count = number => number.toLocaleString('en');

/** Returns the first index whose time is at least the given one. */
function search(times, wanted) {
  let low = 0, high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < wanted) low = middle + 1; else high = middle;
  }
  return low;
}

function add(parent, tag, text = '', className = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function addRow(table, cells) {
  const row = add(table.tBodies[0], 'tr');
  cells.forEach((text, column) => add(row, 'td', text, table.tHead.rows[0].cells[column].className));
  return row;
}

function pen(canvas, width, height) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: '12px system-ui, sans-serif', textBaseline: 'middle' });
}

// The tables

sites.forEach(site => Object.assign(site, { total: 0, count: 0, longest: -1 }));
tracks.forEach((track, number) => {
  const shared = tracks[number - 1]?.rank === track.rank || tracks[number + 1]?.rank === track.rank;
  track.name = ranks[track.rank] + (shared ? `, ${track.thread}` : '');
  calls += track.start.length;
  track.duration.forEach((duration, i) => {
    const site = sites[track.site[i]];
    site.total += duration;
    site.count++;
    if (duration > site.longest) Object.assign(site, { longest: duration, track: number, start: track.start[i] });
  });
});
const worst = [...sites].sort((one, other) => other.total - one.total);
const names = [...new Set(worst.map(site => site.call))];
sites.forEach(site => site.color = COLORS[Math.min(names.indexOf(site.call), COLORS.length - 1)]);
names.slice(0, COLORS.length).forEach((name, index) => {
  const entry = add(byId('legend'), 'span');
  add(entry, 'span', '', 'swatch').style.background = COLORS[index];
  entry.append(index === COLORS.length - 1 ? 'others' : name);
});
for (const site of worst.slice(0, MOST_ROWS)) {
  const row = addRow(byId('waits'), [site.call, site.line, time(site.total), count(site.count), time(site.longest), tracks[site.track].name]);
  Object.assign(row, { tabIndex: 0, title: 'Show the longest in the timeline', onkeydown: event => event.key === 'Enter' && row.click() });
  row.onclick = () => {
    byId('tracks').scrollTop = site.track * TRACK - TRACK;
    show(site.start - site.longest / 2, 2 * site.longest);
    byId('tracks').scrollIntoView({ block: 'nearest' });
  };
}
labels.forEach(label => Object.assign(label, { count: 0, bytes: 0 }));
arrows.label.forEach((label, i) => {
  labels[label].count++;
  labels[label].bytes += arrows.bytes[i];
});
for (const label of [...labels].sort((one, other) => other.bytes - one.bytes).slice(0, MOST_ROWS)) {
  addRow(byId('messages'), [label.communicator, label.tag, count(label.count), size(label.bytes)]);
}
byId('summary').textContent = `${count(ranks.length)} ranks, ${count(calls)} calls and ${count(arrows.start.length)} messages in ${time(length)}`;

// The timeline. The cost of drawing it depends on its pixels, and not on the number of calls.

const timeline = byId('timeline');
const view = { start: 0, span: length, width: 1 };
const xOf = nanos => GUTTER + (nanos - view.start) / view.span * view.width;
const timeAt = x => view.start + (x - GUTTER) / view.width * view.span;
const yOf = track => AXIS + (track + 0.5) * TRACK - byId('tracks').scrollTop;

function show(start, span) {
  view.span = Math.min(Math.max(span, 100), length);
  view.start = Math.min(Math.max(start, 0), length - view.span);
  draw();
}

function draw() {
  const box = byId('tracks');
  byId('extent').style.height = `${AXIS + tracks.length * TRACK}px`;
  view.width = box.clientWidth - GUTTER - 8;
  const context = pen(timeline, box.clientWidth, box.clientHeight);
  const shown = tracks.map((_, number) => number).filter(number => yOf(number) > 0 && yOf(number) < box.clientHeight + TRACK);
  shown.forEach(number => drawTrack(context, tracks[number], yOf(number)));
  const note = drawArrows(context);
  context.clearRect(0, 0, GUTTER, box.clientHeight);
  context.fillStyle = '#1d2733';
  shown.forEach(number => context.fillText(tracks[number].name, 8, yOf(number), GUTTER - 16));
  drawAxis(context);
  byId('view').textContent = `${time(view.span)} from ${time(view.start)} on, with ${note}`;
}

function drawTrack(context, track, y) {
  context.fillStyle = '#f0f2f5';
  context.fillRect(GUTTER, y - BAR / 2, view.width, BAR);
  let i = Math.max(0, search(track.start, view.start) - 1);
  while (i < track.start.length && track.start[i] < view.start + view.span) {
    const left = Math.max(xOf(track.start[i]), 0);
    const right = Math.min(xOf(track.start[i] + track.duration[i]), GUTTER + view.width);
    context.fillStyle = sites[track.site[i]].color;
    context.fillRect(left, y - BAR / 2, Math.max(right - left, 0.7), BAR);
    // Of the calls that begin in one pixel, only the last can reach beyond it.
    i = Math.max(i + 1, search(track.start, timeAt(Math.floor(left) + 1)) - 1);
  }
}

function drawArrows(context) {
  const inView = [];
  for (let i = search(arrows.start, view.start - arrows.longest), end = search(arrows.start, view.start + view.span); i < end; i++) {
    if (arrows.start[i] + arrows.duration[i] >= view.start) inView.push(i);
  }
  const step = Math.ceil(inView.length / MOST_ARROWS);
  context.strokeStyle = `rgba(29, 39, 51, ${inView.length > MOST_ARROWS / 5 ? 0.2 : 0.7})`;
  context.beginPath();
  for (let k = 0; k < inView.length; k += step) {
    const i = inView[k];
    const [x0, y0, x1, y1] = [xOf(arrows.start[i]), yOf(arrows.from[i]), xOf(arrows.start[i] + arrows.duration[i]), yOf(arrows.to[i])];
    const angle = Math.atan2(y1 - y0, x1 - x0);
    for (const [x, y] of [[x0, y0], ...[-0.4, 0.4].map(turn => [x1 - 7 * Math.cos(angle + turn), y1 - 7 * Math.sin(angle + turn)])]) {
      context.moveTo(x, y);
      context.lineTo(x1, y1);
    }
  }
  context.stroke();
  return step > 1 ? `one in ${count(step)} of its ${count(inView.length)} messages` : `${count(inView.length)} messages`;
}

function drawAxis(context) {
  context.clearRect(0, 0, timeline.width, AXIS);
  const power = 10 ** Math.floor(Math.log10(view.span / 8));
  const step = power * [1, 2, 5, 10].find(factor => view.span / (power * factor) <= 10);
  for (let tick = 0; tick < view.span * 0.95; tick += step) {
    const x = xOf(view.start + tick);
    context.fillRect(x, AXIS - 16, 1, 16);
    context.fillText(tick ? `+${time(tick)}` : time(view.start), x + 4, AXIS / 2);
  }
}

function zoom(factor, around) {
  const span = Math.max(view.span * factor, 100);
  show(around - (around - view.start) * span / view.span, span);
}

function describe(x, y) {
  const track = tracks[Math.floor((y + byId('tracks').scrollTop - AXIS) / TRACK)];
  const i = track ? search(track.start, timeAt(x + 1)) - 1 : -1;
  if (i < 0 || track.start[i] + track.duration[i] < timeAt(x - 1)) return '';
  const site = sites[track.site[i]];
  return `${track.name}: ${site.call} at ${site.line} took ${time(track.duration[i])}`;
}

timeline.addEventListener('wheel', event => {
  if (event.offsetX > GUTTER) {
    event.preventDefault();
    zoom(Math.exp(event.deltaY / 300), timeAt(event.offsetX));
  }
}, { passive: false });
timeline.onpointerdown = event => timeline.setPointerCapture(event.pointerId);
timeline.onpointermove = event => {
  if (event.buttons) show(view.start - event.movementX / view.width * view.span, view.span);
  byId('detail').textContent = describe(event.offsetX, event.offsetY);
};
timeline.ondblclick = () => show(0, length);
timeline.onkeydown = event => ({
  '+': () => zoom(0.5, view.start + view.span / 2),
  '-': () => zoom(2, view.start + view.span / 2),
  '0': () => show(0, length),
  ArrowLeft: () => show(view.start - view.span / 4, view.span),
  ArrowRight: () => show(view.start + view.span / 4, view.span),
})[event.key]?.();
byId('tracks').onscroll = onresize = draw;
draw();

// The heat map. Beyond its number of cells, neighboring ranks share one.

const perCell = Math.max(1, Math.ceil(ranks.length / MOST_CELLS));
const side = Math.ceil(ranks.length / perCell);
const cells = new Float64Array(side * side);
for (const [from, to, bytes] of traffic) cells[Math.floor(from / perCell) * side + Math.floor(to / perCell)] += bytes;
const most = cells.reduce((one, other) => Math.max(one, other), 0);
const heat = pen(byId('heat'), EDGE + HEAT, EDGE / 2 + HEAT);
const cell = HEAT / side;
cells.forEach((bytes, index) => {
  heat.fillStyle = bytes ? `hsl(212 65% ${88 - 62 * Math.sqrt(bytes / most)}%)` : '#f6f7f9';
  heat.fillRect(EDGE + index % side * cell, EDGE / 2 + Math.floor(index / side) * cell, cell - (cell > 6), cell - (cell > 6));
});
Object.assign(heat, { fillStyle: '#1d2733', textAlign: 'center' });
for (let index = 0; index < side; index += Math.ceil(side / 8)) {
  const number = ranks[index * perCell].split(' ').pop();
  heat.fillText(number, EDGE + (index + 0.5) * cell, EDGE / 4);
  heat.fillText(number, EDGE / 2, EDGE / 2 + (index + 0.5) * cell);
}
byId('scale').textContent = `Rows send and columns receive. The darkest is ${size(most)}.`;
byId('heat').onpointermove = event => {
  const [row, column] = [event.offsetY - EDGE / 2, event.offsetX - EDGE].map(place => Math.floor(place / cell));
  const name = index => ranks[index * perCell] + (perCell > 1 ? ` and the next ${perCell - 1}` : '');
  const inside = Math.min(row, column) >= 0 && Math.max(row, column) < side;
  byId('cell').textContent = inside ? `${name(row)} to ${name(column)}: ${size(cells[row * side + column])}` : '';
};
