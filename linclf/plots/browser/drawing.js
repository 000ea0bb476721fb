// Drawing only: every weight, margin and step size arrives ready-made from Python.

const TYPES = { f4: Float32Array, f8: Float64Array, i1: Int8Array };

/** The reverse of packing.py. */
async function unpack(packed) {
  const text = atob(packed), zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  const whole = await new Response(new Response(zipped).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const start = 4 + new DataView(whole).getUint32(0, true);
  const revive = (_, v) => (v?.dtype ? new TYPES[v.dtype](whole.slice(start + v.bytes[0], start + v.bytes[1])) : v);
  return JSON.parse(new TextDecoder().decode(whole.slice(4, start)), revive);
}

function loadPlotly() {
  return (window.linclfPlotly ??= window.Plotly || new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "plotly.min.js", onload, onerror }));
  }));
}

function add(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/** Writing the same text again would still make the browser lay the page out. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Put one frame's numbers into a line of arithmetic. */
function fill(line, numbers, i) {
  return line.replace(/\{(=?)([^}]+)\}/g, (_, alone, name) => {
    const value = name === "row" ? numbers.row[i] : Number(numbers[name][i].toPrecision(5));
    const size = Math.abs(value);
    const digits = name !== "row" && size && (size < 1e-4 || size >= 1e6) ? value.toExponential() : String(value);
    const text = digits.replaceAll("-", "−");
    return value < 0 && !alone ? `(${text})` : text;
  });
}

/** The part of a polygon where a·x + b·y + c > 0, and the points where its edge is cut. */
function cut(corners, [a, b, c]) {
  const inside = [], ends = [];
  corners.forEach((p, k) => {
    const q = corners[(k + 1) % corners.length];
    const from = a * p[0] + b * p[1] + c, to = a * q[0] + b * q[1] + c;
    if (from > 0) inside.push(p);
    if (from > 0 !== to > 0) {
      const t = from / (from - to), end = [p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1])];
      inside.push(end);
      ends.push(end);
    }
  });
  return { inside, ends };
}

const shapes = new Map();

/** A circle or a regular polygon, filled or outlined. It is drawn once, and then only copied. */
function shape(colour, radius, sides, lineWidth = 0) {
  const ratio = devicePixelRatio, key = [colour, radius, sides, lineWidth, ratio].join();
  if (!shapes.has(key)) {
    const size = 2 * Math.ceil((radius + lineWidth) * ratio);
    const g = new OffscreenCanvas(size, size).getContext("2d");
    g.setTransform(ratio, 0, 0, ratio, size / 2, size / 2);
    for (let k = 0; k < sides; k++) g.lineTo(radius * Math.sin((2 * Math.PI * k) / sides), -radius * Math.cos((2 * Math.PI * k) / sides));
    g.closePath();
    Object.assign(g, { fillStyle: colour, strokeStyle: colour, lineWidth })[lineWidth ? "stroke" : "fill"]();
    shapes.set(key, g.canvas.transferToImageBitmap());
  }
  return shapes.get(key);
}

/** A chart's canvas, cleared and clipped to its axes, with ways to draw in their units. */
function penFor({ plot }, canvas) {
  const { xaxis: x, yaxis: y, width, height } = plot._fullLayout, ratio = devicePixelRatio;
  if (canvas.width !== Math.round(width * ratio)) canvas.width = Math.round(width * ratio);
  if (canvas.height !== Math.round(height * ratio)) canvas.height = Math.round(height * ratio);
  const g = canvas.getContext("2d");
  g.reset();
  g.scale(ratio, ratio);
  g.imageSmoothingEnabled = false;
  g.rect(x._offset, y._offset, x._length, y._length);
  g.clip();
  const at = ([u, v]) => [x._offset + x.l2p(u), y._offset + y.l2p(v)];
  const [[x0, x1], [y0, y1]] = [x.range, y.range];
  const corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
  const path = (points) => (g.beginPath(), points.forEach((p) => g.lineTo(...at(p))));
  return {
    g,
    at,
    shade(line, colour) {
      path(cut(corners, line).inside);
      Object.assign(g, { fillStyle: colour, globalAlpha: 0.14 }).fill();
      g.globalAlpha = 1;
    },
    line(line, strokeStyle, lineWidth, dash = []) {
      path(cut(corners, line).ends);
      g.setLineDash(dash);
      Object.assign(g, { strokeStyle, lineWidth }).stroke();
      g.setLineDash([]);
    },
    stamp(shape, point) {
      const [px, py] = at(point), size = shape.width / ratio;
      g.drawImage(shape, Math.round(px * ratio - shape.width / 2) / ratio, Math.round(py * ratio - shape.width / 2) / ratio, size, size);
    },
  };
}

function drawPoints(pen, { colours: { classes } }, label, point) {
  const radius = label.length > 400 ? 2.2 : 3, dots = [shape(classes[0], radius + 1, 3), shape(classes[1], radius, 24)];
  label.forEach((sign, k) => pen.stamp(dots[+(sign > 0)], point(k)));
}

/** Points that are too many for Plotly's figure go on a canvas of their own, under the moving one. */
function drawCrowd(chart, scene, { points: { x, y, label } }) {
  const pen = penFor(chart, chart.crowd);
  if (scene.crowded) drawPoints(pen, scene, label, (k) => [x[k], y[k]]);
}

/** Regions, lines and marks for frame i. Returns how many of the drawn points are right. */
function drawBoundary(chart, scene, column, frame, i, { ink, widest, visiting }) {
  const pen = penFor(chart, chart.canvas), { classes, wrong, grey } = scene.colours;
  const [a, b, c] = [frame.lineA[i], frame.lineB[i], frame.lineC[i]];
  const { x, y, label } = column.points, n = x.length;
  const point = (k) => [x[k], y ? y[k] : (frame.levels[i * n + k] * scene.height) / 127];
  pen.shade([a, b, c], classes[1]);
  pen.shade([-a, -b, -c], classes[0]);
  if (!y) drawPoints(pen, scene, label, point);
  if (column.marginLines) for (const m of [-1, 1]) pen.line([a, b, c + m], column.colour, 1);
  pen.line([a, b, c], column.colour, 3);
  if (scene.truth) pen.line(scene.truth, grey, 2, [8, 6]);
  if (widest) pen.line(widest, ink, 2, [2, 4]);

  const ring = n > 400 ? shape(wrong, 3.5, 24, 1) : shape(wrong, 6.5, 24, 1.6);
  let right = 0;
  for (let k = 0; k < n; k++) {
    const p = point(k);
    if (label[k] * (y ? a * p[0] + b * p[1] + c : p[1]) > 0) right++;
    else pen.stamp(ring, p);
  }
  if (visiting) pen.stamp(shape(ink, 12, 4, 2.2), [frame.visitX[i], frame.visitY[i]]);
  return right;
}

function drawBest(chart, best, { ink, font }) {
  const pen = penFor(chart, chart.canvas);
  if (!best) return;
  pen.line([0, 1, -best.accuracy], ink, 1, [4, 4]);
  const { xaxis: x, yaxis: y } = chart.plot._fullLayout;
  Object.assign(pen.g, { fillStyle: ink, font: `12px ${font}`, textAlign: "right" });
  pen.g.fillText(`- - ${best.label}`, x._offset + x._length - 8, y._offset + y._length - 6);
}

function moveCursor({ plot, cursor }, step) {
  const { xaxis: x, yaxis: y } = plot._fullLayout;
  const place = step / (plot.layout.meta?.stepsPerUnit ?? 1);
  const px = x.d2p(x.type === "log" ? Math.max(place, 0.8) : place);
  cursor.style.cssText = `top:${y._offset}px;height:${y._length}px;transform:translateX(${x._offset + px}px)`;
  cursor.hidden = px < 0 || px > x._length;
}

/** All the charts as one PNG, laid out as they are on the page but without the arithmetic. */
async function saveImage(views, { ink, paper, font }, step) {
  const canvas = document.createElement("canvas"), g = canvas.getContext("2d");
  const size = (chart) => ({ width: chart.box.clientWidth, height: chart.box.clientHeight });
  const width = size(views[0].charts[0]).width + 14;
  canvas.width = 2 * (width * views.length + 14);
  canvas.height = 2 * Math.max(...views.map((view) => view.charts.reduce((sum, c) => sum + size(c).height, 90)));
  Object.assign(g, { fillStyle: paper }).fillRect(0, 0, canvas.width, canvas.height);
  g.scale(2, 2);
  for (const [k, view] of views.entries()) {
    let [left, top] = [14 + k * width, 76];
    Object.assign(g, { fillStyle: ink, font: `bold 16px ${font}` }).fillText(view.title.textContent, left, 24, width - 14);
    Object.assign(g, { font: "14px serif" }).fillText(view.rule.textContent, left, 44, width - 14);
    Object.assign(g, { font: `14px ${font}` }).fillText(`Step ${step.toLocaleString("en")}: ${view.score.textContent}`, left, 64);
    for (const chart of view.charts) {
      const box = size(chart), image = new Image();
      if (chart.plot) {
        image.src = await Plotly.toImage(chart.plot, { format: "svg", ...box });
        await image.decode();
        for (const layer of [image, ...chart.box.querySelectorAll("canvas")]) g.drawImage(layer, left, top, box.width, box.height);
      }
      top += box.height;
    }
  }
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `linclf-step-${step}.png` }).click();
}
