// Weight space: the path of (w₁, w₂), in the slice where the bias has the value that this step left.

/** Equal axes round these points. They move in jumps, so that they are mostly still. */
function frameAround(points, { width, height }) {
  const spans = [0, 1].map((j) => [Math.min(...points.map((p) => p[j])), Math.max(...points.map((p) => p[j]))]);
  const needed = Math.max((spans[0][1] - spans[0][0]) / width, (spans[1][1] - spans[1][0]) / height) || 2 / height;
  const pixel = 1.5 ** Math.ceil(Math.log(1.25 * needed) / Math.log(1.5)), grid = (pixel * Math.min(width, height)) / 12;
  return spans.map(([low, high], j) => [-0.5, 0.5].map((side) => Math.round((low + high) / 2 / grid) * grid + side * pixel * [width, height][j]));
}

function drawAxes(pen, ranges) {
  const { g, area, u } = pen, rough = 70 * u * pen.pixel, power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((times) => times * power >= rough / 1.4);
  pen.line([1, 0, 0], "before", 1, { alpha: 0.6 });
  pen.line([0, 1, 0], "before", 1, { alpha: 0.6 });
  g.restore();
  Object.assign(g, { font: `${12 * u}px ${pen.theme.font}`, fillStyle: pen.theme.ink, strokeStyle: pen.theme.edge });
  g.strokeRect(area.left, area.top, area.width, area.height);
  ranges.forEach(([low, high], j) => {
    g.textAlign = j ? "right" : "center";
    for (let k = Math.ceil(low / gap); k * gap < high; k++) {
      const [x, y] = pen.at([k * gap, k * gap]), text = figure(k * gap, 3);
      if (j) g.fillText(text, area.left - 4, y, area.left - 4);
      else if (x < area.left + area.width - 36 * u) g.fillText(text, x, area.top + area.height + 11 * u);
    }
  });
  g.fillText("w₁", area.left + area.width, area.top + area.height + 11 * u);
  g.fillText("w₂", area.left + 20 * u, area.top + 10 * u);
}

/** Draw a moment, and return a sentence on what is shown. */
function drawWeightSpace(canvas, area, theme, column, { frame, i, phase, recent }) {
  const { lit, grown } = beats(phase), kind = frame.case[i], visiting = kind !== START && kind !== ENDED;
  const [before, [u1, u2, b]] = ["w", "u"].map((name) => vector(frame, i, name)), after = [u1, u2];
  const old = visiting ? before.slice(0, 2) : after, path = [...recent.map(([f, k]) => [f.u0[k], f.u1[k]]), old];
  const target = column.marginLines ? 1 : 0, { x, y, label } = column.points, { bowl } = column;
  const constraint = (p, sign, margin) => [sign * p[0], sign * p[1], sign * b - margin];
  const own = constraint([frame.x0[i], frame.x1[i]], frame.y[i], target), centre = bowl && plus(bowl.centre, bowl.slope, b);
  const goal = visiting && (bowl || frame.m[i] <= target) && !column.perEpoch && (own[0] || own[1]) && foot(own, old);
  const ranges = frameAround([[0, 0], after, ...path, goal, centre].filter(Boolean), area), pen = new Pen(canvas, area, ranges, theme);

  let says;
  if (bowl) {
    const [p, q] = bowl.shape, offset = plus(after, centre, -1);
    const radius = Math.hypot(...[p, q].map((axis) => scoreOf([...axis, 0], offset) / (axis[0] ** 2 + axis[1] ** 2)));
    const largest = pen.pixel * Math.hypot(area.width, area.height);
    for (const r of [radius, ...[0.05, 0.15, 0.3, 0.5, 0.8, 1.3, 2, 3.5, 6].map((share) => share * largest)]) {
      const ring = Array.from({ length: 73 }, (_, k) => plus(plus(centre, p, r * Math.cos((k * Math.PI) / 36)), q, r * Math.sin((k * Math.PI) / 36)));
      pen.stroke(ring, "margin", r === radius ? 1.8 : 1, { alpha: r === radius ? 1 : 0.4 });
    }
    pen.stamp(shape(theme.margin, 4 * pen.u, 16), centre);
    pen.label("least J", centre, plus(centre, after, -1), "margin");
    says = "Rings: equal cost J.";
  } else {
    const within = (corners, margin) => {
      for (let k = 0; k < x.length && corners.length; k++) corners = cut(corners, constraint([x[k], y[k]], label[k], margin)).inside;
      return corners;
    };
    const right = within(pen.corners, 0);
    if (x.length <= 200) label.forEach((sign, k) => pen.line(constraint([x[k], y[k]], sign, target), "before", 0.7, { alpha: 0.16 }));
    pen.fill(right, "margin", 0.22);
    if (target) pen.fill(within(right, 1), "margin", 0.3);
    says = x.length <= 200 ? "Grey: the other rows. " : "";
    says += right.length ? `Green: every row right${target ? "; darker, by a margin of 1" : ""}.` : "No w in sight gets every row right.";
  }
  pen.stroke(path, "before", 1.3, { alpha: 0.8 });
  if (visiting && !column.perEpoch) {
    if (!bowl) pen.fill(cut(pen.corners, own.map((v) => -v)).inside, "point", 0.08 * lit);
    pen.line(own, "point", 2, { alpha: lit });
    if (goal) pen.segment(old, goal, "point", 1.2, { dash: [2, 4], alpha: lit });
    const row = `row ${frame.row[i]} has a margin of ${target}`;
    says = `${cut(pen.corners, own).ends.length ? `Red: ${row}${bowl ? "" : ", or less in the pink"}.` : `The line where ${row} is out of sight.`} ${says}`;
  }
  const moved = kind === UPDATED || kind === CAPPED, now = moved ? between(old, after, grown) : after;
  if (moved) {
    pen.stamp(shape(theme.before, 4.5 * pen.u, 16), old);
    pen.arrow(old, now, frame.s0 ? "along" : "point", 2.5, { name: "change" });
  }
  pen.stamp(shape(theme.after, 4.5 * pen.u, 16), now);
  pen.label(moved && grown ? "new w" : "w", now, moved ? [after[1] - old[1], old[0] - after[0]] : after, "after");
  drawAxes(pen, ranges);
  return { pen, goal, says: `${column.bias ? `The slice at b = ${figure(b, 3)}. ` : ""}${says}` };
}
