// The picture of the data: regions, the line and its fan, and a step in two beats.
//
// A moment has a column's `frame` and its index `i`, the earlier frames that are `recent`, and how
// much `detail` to draw. Its `phase` runs from 0 to 1: the row lights up, then the arrows grow, and
// then the line swings.

const SECOND_BEAT = 0.4;
const [PLAIN, MARKED, EXPLAINED] = [0, 1, 2];
const FAN = 30;
const FEW = 20; // so few points are drawn large, and over the lines

function beats(phase) {
  const part = (from, to) => (1 - Math.cos(Math.PI * clamp((phase - from) / (to - from), 0, 1))) / 2;
  return { lit: part(0, 0.2), grown: part(SECOND_BEAT, 0.62), swung: part(0.64, 0.95) };
}

const isVisiting = ({ frame, i, detail }) => detail > PLAIN && ![START, ENDED].includes(frame.case[i]);
const isMoving = (frame, i) => [UPDATED, CAPPED].includes(frame.case[i]);

/** A class's symbol. One with corners is drawn larger, so that it looks the same size. */
function symbol(scene, kind, radius, outline = 0) {
  return shape(scene.classColours[kind], radius * (scene.classSides[kind] < 5 ? 1.35 : 1), scene.classSides[kind], outline);
}

function drawPoints(pen, scene, kinds, point) {
  const dots = scene.classes.map((_, kind) => symbol(scene, kind, Math.min(pen.dot, kinds.length > 400 ? 2.2 : Infinity) * pen.u));
  kinds.forEach((kind, k) => pen.stamp(dots[kind], point(k)));
}

/** Points that are not learnt from: hollow, or a question mark for one with no label. */
function drawOthers(pen, scene) {
  const { g, u, theme } = pen, { x, y, kind } = scene.others;
  kind.forEach((own, k) => {
    if (own >= 0) return pen.stamp(symbol(scene, own, pen.dot * u, u), [x[k], y[k]]);
    Object.assign(g, { font: `700 ${20 * u}px ${theme.font}`, fillStyle: theme.ink, globalAlpha: 1, textAlign: "center" }).fillText("?", ...pen.at([x[k], y[k]]));
  });
}

/** A grid at round numbers, with its labels inside the picture. */
function drawGrid(pen, names) {
  const { g, u, corners: [low, , high], area: { width, height } } = pen, least = 60 * u * pen.pixel, power = 10 ** Math.floor(Math.log10(least));
  const gap = [1, 2, 5, 10].find((times) => times * power >= least) * power;
  const print = (text, textAlign, x, y) => width > 160 && Object.assign(g, { textAlign, globalAlpha: 0.7, font: `${11.5 * u}px ${pen.theme.font}` }).fillText(text, x, y);
  for (const j of [0, 1]) {
    for (let k = Math.ceil(low[j] / gap); k * gap < high[j]; k++) {
      const [x, y] = pen.at([k * gap, k * gap]), text = figure(k * gap, 6);
      pen.line([1 - j, j, -k * gap], "ink", 1, { alpha: k ? 0.06 : 0.22 });
      if (j ? y > 36 * u && y < height - 16 * u : x > 20 * u && x < width - 30 * u) print(text, "left", j ? 5 * u : x + 3, j ? y - 7 * u : height - 9 * u);
    }
  }
  print(names[0], "right", width - 6 * u, height - 24 * u);
  print(names[1], "left", 5 * u, 11 * u);
}

/** Ring those of n points that are wrong, and return how many are right. */
function ringWrong(pen, n, point, isRight, faint) {
  const ring = n > 400 ? shape(pen.theme.ink, 3.5 * pen.u, 24, 0.8) : shape(pen.theme.ink, (pen.dot + 3.5) * pen.u, 24, 1.2 * pen.u);
  let right = 0;
  for (let k = 0; k < n; k++) {
    if (isRight(k)) right++;
    else pen.stamp(ring, point(k), faint ? 0.2 : 0.65);
  }
  return right;
}

/** Light up the visited row, with whatever `under` draws beneath its symbol. */
function markVisited(pen, scene, point, kind, lit, under) {
  pen.stamp(shape(pen.theme.point, Math.round(19 + pen.dot - 12 * lit) * pen.u, 32, 2.5 * pen.u), point);
  pen.reserve(point, 10);
  under?.();
  pen.stamp(symbol(scene, kind, (pen.dot + 1.5) * pen.u), point);
}

/** Draw a moment, and return how many of the drawn points are right. */
function drawPicture(pen, scene, column, moment, facts) {
  const { frame, i, phase, detail, recent } = moment, { x, y, label, kind } = column.points, n = x.length;
  const { lit, swung } = beats(phase), visiting = isVisiting(moment);
  const point = (k) => [x[k], y ? y[k] : (frame.levels[i * n + k] * scene.height) / 127];
  let line = scene.fixed ? vector(frame, i, "p") : [0, frame.length[i], 0];
  if (scene.fixed && phase < 1 && moment.previous) line = between(vector(...moment.previous, "p"), line, swung);
  line = facts.own ?? line; // a student's
  const shifted = (by) => plus(line, [0, 0, by]), flipped = (side) => side.map((v) => -v);

  const explained = visiting && detail === EXPLAINED && scene.flat;
  if (explained && n > FEW) pen.fill(pen.corners, "paper", 0.5); // the other points step back
  pen.fill(cut(pen.corners, line).inside, scene.classColours[moment.positive ?? 1], 0.11);
  if (scene.classes.length === 2) pen.fill(cut(pen.corners, flipped(line)).inside, scene.classColours[0], 0.11);
  if (!y) drawPoints(pen, scene, kind, point);
  if (scene.fixed && !explained && !facts.own) {
    recent.slice(-FAN).forEach((earlier, k, all) => pen.line(vector(...earlier, "p"), "after", 1, { alpha: 0.1 + (0.25 * k) / all.length }));
  }
  if (column.marginLines && !facts.own && (line[0] || line[1])) {
    pen.fill(cut(cut(pen.corners, shifted(1)).inside, flipped(shifted(-1))).inside, "before", 0.08);
    for (const side of [-1, 1]) pen.line(shifted(side), "before", 1, { alpha: 0.45 });
  }
  if (scene.truth) pen.line(scene.truth, "ink", 1.5, { dash: [9, 5] });
  if (facts.widest) pen.line(facts.widest, "ink", 2, { dash: [2, 4] });

  const right = ringWrong(pen, n, point, (k) => label[k] * (y ? scoreOf(line, point(k)) : point(k)[1]) > 0, explained && n > FEW);
  const waiting = phase < 1 && swung === 0 && !column.servedAs && isMoving(frame, i);
  pen.line(line, waiting ? "before" : "after", 3);
  if (n <= FEW) for (let k = 0; k < n; k++) pen.stamp(symbol(scene, kind[k], pen.dot * pen.u), point(k)), pen.reserve(point(k), pen.dot);
  if (!visiting) return right;

  const visited = scene.flat ? vector(frame, i, "x").slice(0, 2) : [frame.visitX[i], frame.visitY[i]];
  markVisited(pen, scene, visited, moment.kind ?? +(frame.y[i] > 0), lit, () => explained && drawStep(pen, column, moment, visited));
  return right;
}

/** The row's margin against the old line, and then w + τ·y·x = the new w. */
function drawStep(pen, column, { frame, i, phase }, visited) {
  const { lit, grown, swung } = beats(phase), kind = frame.case[i], y = frame.y[i];
  const [before, change, after] = ["w", "d", "u"].map((name) => vector(frame, i, name));
  const moves = kind === UPDATED || kind === CAPPED, pushed = kind !== PASSIVE && grown > 0, notes = [];
  if (column.servedAs) pen.line(between(before, after, swung), moves && !swung ? "before" : "after", 1.5);
  if (moves && swung) pen.line(before, "before", 2, { dash: [7, 5] });

  if (before[0] || before[1]) {
    const onLine = between(visited, foot(before, visited), lit), across = [-before[1], before[0]];
    if (column.marginLines && frame.m[i] < 1) {
      const onBand = between(visited, foot(before, visited, y), lit);
      if (moves && swung) pen.line(plus(before, [0, 0, -y]), "before", 1, { dash: [3, 5] });
      pen.segment(visited, onBand, "loss", 2, { dash: [3, 3] });
      if (frame["ℓ"] && !column.bowl) notes.push(["ℓ", between(onBand, visited, 0.25), across.map((v) => -v), "loss", lit]);
    }
    pen.segment(visited, onLine, "margin", 3.5);
    notes.push(["m", between(visited, onLine, 0.5), across, "margin", lit]);
  }

  // Weights and data differ in scale, so the three arrows share one factor, and still add up.
  const { left, top, width, height } = pen.area, [ox, oy] = pen.at([0, 0]), size = Math.min(width, height);
  const central = Math.min(ox - left, left + width - ox, oy - top, top + height - oy) > 0.33 * size;
  const base = central ? [0, 0] : between(pen.corners[0], pen.corners[2], 0.5), sum = plus(before, change);
  const toEdge = (w) => Math.min(...[0, 1].map((j) => Math.abs((pen.corners[w[j] > 0 ? 2 : 0][j] - base[j]) / w[j])));
  const longest = 0.8 * Math.min(toEdge(before), toEdge(sum)), factor = longest < Infinity ? longest : 1;
  const [old, fresh] = [before, sum].map((w) => plus(base, w, factor));

  const shrink = central ? 1 : (0.28 * size * pen.pixel) / (Math.hypot(...visited) || 1), tip = plus(base, visited, shrink);
  if (central || pushed) pen.arrow(base, tip, "point", 1.2, { dash: [2, 4], alpha: central ? lit : grown, name: "x" });
  notes.push(["x", visited, visited, "point", lit]);
  if (!central && pushed && visited.some(Boolean)) notes.push(["x's direction", tip, visited, "point", grown]);
  if (pushed && frame.s0) {
    const along = vector(frame, i, "s"), share = Math.hypot(along[0], along[1]) / Math.hypot(...visited);
    const times = share > 0 && share < Infinity ? 2 ** Math.round(-Math.log2(share)) : 1, end = plus(base, along, times * shrink);
    pen.arrow(base, end, "along", 1.5, { dash: [2, 4], alpha: grown, name: "Σx" });
    notes.push([times === 1 ? "Σx" : `Σx × ${figure(times, 3)}`, end, along, "along", grown]);
  }
  const outward = (w, side) => plus(plus([0, 0], w, 1 / (Math.hypot(w[0], w[1]) || 1)), change, side / (Math.hypot(change[0], change[1]) || 1));
  pen.arrow(base, old, kind === PASSIVE ? "after" : "before", 3, { name: "before" });
  notes.unshift(["w", old, outward(before, -1.2), kind === PASSIVE ? "after" : "before"]);
  if (pushed) {
    const colour = frame.s0 ? "along" : "point";
    if (moves && swung) pen.arrow(base, between(old, fresh, swung), "after", 3);
    pen.arrow(old, between(old, fresh, grown), colour, 3, { name: "change" });
    for (const share of [0, 0.25, 0.5, 0.75, 1]) pen.reserve(between(old, fresh, share), 4);
    notes.splice(1, 0, [column.perEpoch ? "+ sum of τ·y·x" : `+ ${column.push}`, between(old, fresh, 0.5), plus(before, sum), colour, grown]);
    if (moves) notes.splice(1, 0, ["new w", fresh, outward(sum, 1.2), "after", swung]);
  }
  for (const note of notes) pen.label(...note);
}
