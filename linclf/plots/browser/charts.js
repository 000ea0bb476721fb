// Plotly's part: axes and curves, with hover and zoom. What moves is drawn over them.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };

/** The same ranges, with one widened until a unit is as long across as it is up. */
function equalAxes(ranges, { width, height }) {
  const pixel = Math.max((ranges[0][1] - ranges[0][0]) / width, (ranges[1][1] - ranges[1][0]) / height);
  return ranges.map(([low, high], j) => [-0.5, 0.5].map((side) => (low + high) / 2 + side * pixel * [width, height][j]));
}

class Chart {
  constructor(parent, className, onZoom) {
    this.box = add(parent, "div", `chart ${className}`);
    this.plot = add(this.box, "div", "plot");
    this.onZoom = onZoom;
  }

  /** The pixels inside margins that are given in ems. */
  measure(theme, [left, top, right, bottom]) {
    const whole = [this.box.clientWidth, this.box.clientHeight], em = (size) => Math.round(size * theme.size);
    this.area = { whole, left: em(left), top: em(top), width: whole[0] - em(left) - em(right), height: whole[1] - em(top) - em(bottom) };
    return this.area.width > 20 && this.area.height > 20;
  }

  /** Hand a figure to Plotly, unless it already shows the same. */
  show({ data, layout }, ranges, theme, key) {
    const { whole: [width, height], left: l, top: t } = this.area, u = theme.size / 14;
    const margin = { l, t, r: width - l - this.area.width, b: height - t - this.area.height, autoexpand: false };
    const own = { ...structuredClone(layout), width, height, margin, font: { color: theme.ink, family: theme.font, size: 12 * u } };
    ["xaxis", "yaxis"].forEach((axis, j) => Object.assign(own[axis], { range: [...ranges[j]] }).title.font = { size: 12.5 * u });
    if (matchMedia("(pointer: coarse)").matches) own.dragmode = false; // a finger scrolls the page
    const look = JSON.stringify(own), first = !this.plot.on;
    this.ranges = ranges;
    if (look === this.look && key === this.key) return;
    Object.assign(this, { look, key });
    const sized = (trace) => ({ ...trace, marker: { size: 7.5 * u }, line: { ...trace.line, width: 1.8 * u } });
    Plotly.react(this.plot, data.map(sized), own, CONFIG);
    if (!first) return;
    this.plot.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((name) => name.includes(".range"))) this.onZoom(["xaxis", "yaxis"].map((axis) => [...this.plot.layout[axis].range]));
    });
  }

  pen(canvas, theme) {
    return new Pen(canvas, this.area, this.ranges, theme);
  }

  /** Mark a step on a curve. */
  moveCursor(cursor, step) {
    const { meta, xaxis } = this.plot.layout, [low, high] = this.ranges[0], { left, top, width, height } = this.area;
    const place = step / (meta?.stepsPerUnit ?? 1), x = (((xaxis.type === "log" ? Math.log10(Math.max(place, 0.8)) : place) - low) / (high - low)) * width;
    cursor.style.cssText = `top:${top}px;height:${height}px;transform:translateX(${left + x}px)`;
    cursor.hidden = x < 0 || x > width;
  }
}
