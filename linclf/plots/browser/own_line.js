// A line of the student's own: dragged by two handles or as a whole, or set by a slider for each weight.

const HELD = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class OwnLine {
  /** It starts as the line `from` or, if little of that is in sight, through the middle. `changed` is called whenever it moves. */
  constructor(column, from, changed) {
    const { corners } = column.pen, middle = between(corners[0], corners[2], 0.5);
    let ends = cut(corners, from).ends;
    const isShort = ends.length < 2 || Math.hypot(...plus(...ends, -1)) < 0.25 * Math.hypot(...plus(corners[2], corners[0], -1));
    if (isShort) ends = cut(corners, [0, 1, -middle[1]]).ends;
    Object.assign(this, { column, changed, line: from, isLearner: !isShort });
    this.grips = this.facing(ends);
  }

  through() {
    const [p, q] = this.grips, [a, b] = [p[1] - q[1], q[0] - p[0]];
    return [a, b, -a * p[0] - b * p[1]];
  }

  follow() {
    Object.assign(this, { line: this.through(), moved: true });
    this.changed();
  }

  swap() {
    this.grips.reverse();
    this.follow();
  }

  move(k, to) {
    if (Math.hypot(...plus(this.inside(to), this.grips[1 - k], -1)) > 10 * this.column.pen.pixel) this.grips[k] = this.inside(to);
    this.follow();
  }

  inside(point) {
    const { picture: { ranges }, pen: { pixel } } = this.column;
    return point.map((v, j) => clamp(v, ranges[j][0] + 12 * pixel, ranges[j][1] - 12 * pixel));
  }

  /** A strip along the line, which moves it without turning it. */
  addStrip() {
    const strip = (this.strip = add(this.column.picture.box, "div", "strip"));
    strip.onpointerdown = (down) => {
      const from = pointed(this.column, down), grips = [...this.grips];
      strip.setPointerCapture(down.pointerId);
      strip.onpointermove = (move) => {
        if (!strip.hasPointerCapture(move.pointerId)) return;
        const by = plus(pointed(this.column, move), from, -1), middle = between(...grips, 0.5), [a, b] = this.line, centre = this.inside(plus(middle, by));
        this.grips = this.facing(cut(this.column.pen.corners, [a, b, -scoreOf([a, b, 0], centre)]).ends);
        this.follow();
      };
    };
    return strip;
  }

  /** Two places between these ends, in the order that keeps the +1 side where it is. */
  facing(ends) {
    const [p, q] = [0.2, 0.8].map((share) => between(...ends, share));
    return (p[1] - q[1]) * this.line[0] + (q[0] - p[0]) * this.line[1] < 0 ? [q, p] : [p, q];
  }

  addHandles() {
    this.handles = this.grips.map((_, k) => {
      const handle = Object.assign(add(this.column.picture.box, "button", "handle"), { ariaLabel: `Handle ${k + 1} of your line. The arrow keys move it.` });
      handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
      handle.onpointermove = (move) => handle.hasPointerCapture(move.pointerId) && this.move(k, pointed(this.column, move));
      handle.onkeydown = (press) => HELD[press.key] && (press.preventDefault(), this.move(k, plus(this.grips[k], HELD[press.key], 6 * this.column.pen.pixel)));
      return handle;
    });
    this.parts = [...this.handles, this.addStrip()];
    this.line = this.through();
  }

  addSliders(parent) {
    const reach = Math.ceil(2 * Math.max(1, ...this.line.map(Math.abs)));
    this.parts = ["w₁", "w₂", "b"].map((name, j) => {
      const label = Object.assign(add(parent, "label"), { textContent: name });
      const slider = Object.assign(add(label, "input"), { type: "range", min: -reach, max: reach, step: 0.1, value: this.line[j] });
      slider.oninput = () => ((this.line = this.line.with(j, slider.valueAsNumber)), this.changed());
      return label;
    });
  }

  place() {
    if (!this.handles) return;
    const [p, q] = this.grips.map(this.column.pen.at), at = ([x, y]) => `${x}px ${y}px`;
    this.handles.forEach((handle, k) => (handle.style.translate = at([p, q][k])));
    Object.assign(this.strip.style, { translate: at(p), rotate: `${Math.atan2(q[1] - p[1], q[0] - p[0])}rad` });
  }

  remove() {
    for (const part of this.parts) part.remove();
  }

  /** Each point's distance from it, which is below 0 on the wrong side. */
  distances() {
    const { x, y, label } = this.column.column.points, length = Math.hypot(this.line[0], this.line[1]) || 1;
    return Array.from(x, (u, k) => (label[k] * scoreOf(this.line, [u, y[k]])) / length);
  }

  /** How it did, beside the learner's line. */
  report(task, real) {
    const [a, b] = this.line, distances = this.distances(), right = distances.filter((d) => d > 0).length;
    const degrees = (Math.atan2(Math.abs(a * real[1] - b * real[0]), Math.abs(a * real[0] + b * real[1])) * 180) / Math.PI;
    if (task === "predict") return `Your line is at ${Math.round(degrees)}° to the real one.`;
    const gap = task === "widest" && right === distances.length ? `, and is ${figure(Math.min(...distances), 3)} from the nearest` : "";
    return `Your line gets ${count(right)} of ${count(distances.length)} points right${gap}.`;
  }
}

/** Where a pointer is, in the picture's units. */
function pointed({ picture: { box, ranges }, pen: { pixel } }, { clientX, clientY }) {
  const { left, top } = box.getBoundingClientRect();
  return [ranges[0][0] + (clientX - left) * pixel, ranges[1][1] - (clientY - top) * pixel];
}
