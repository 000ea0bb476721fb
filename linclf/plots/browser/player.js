// The player: it keeps the current step, and shows that step's frame in every column.
// It plays the frames that it has, and asks Python only for the frames around a step that it lacks.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };
const pause = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));

class Player {
  views = [];
  frames = new Map(); // step -> [table of frames, index]
  zoom = {};
  step = Infinity;

  constructor(root) {
    this.root = root;
    this.$ = (selector) => root.querySelector(selector);
    root.onclick = ({ target: { dataset } }) => (dataset.edit ? this.host.setTriggerValue("edited", [dataset.edit]) : this[dataset.do]?.());
    root.onkeydown = (event) => {
      const action = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", u: "update", Home: "start", End: "end" }[event.key];
      const own = event.target.matches(event.key === " " ? "button, select, .step, [name=tool]" : "select, .step, [name=tool]");
      if (!action || own || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this[action]();
    };
    this.$(".scrubber").oninput = ({ target }) => this.go(this.scene.ladder[target.value]);
    this.$(".step").onfocus = () => this.playing && this.go(this.step);
    this.$(".step").onchange = ({ target }) => this.go(target.value === "" ? this.step : Math.round(target.value));
    this.resizer = new ResizeObserver(() => this.scene && this.width !== root.clientWidth && this.plot());
    this.resizer.observe(root);
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    addEventListener("linclf-overlay", () => this.overlay(), { signal });
    // A link must name the step on the screen, so reaching for Share pauses.
    addEventListener("click", ({ target }) => this.playing && target.closest?.(".st-key-share") && this.go(this.step), { signal });
  }

  close() {
    this.playing = false;
    this.ticket = this.plotting = null;
    clearTimeout(this.timer);
    this.resizer.disconnect();
    this.stopper.abort();
    this.clear();
  }

  clear() {
    for (const { plot } of this.charts) Plotly.purge(plot);
    this.views = [];
  }

  get charts() {
    return this.views.flatMap((view) => view.charts).filter((chart) => chart.plot);
  }

  /** Take what Python sent. The scene, the step and the theme may each be new, or not. */
  async receive(host) {
    const { data } = host, ticket = (this.ticket = {}), fresh = data.scene !== this.data?.scene;
    const [scene, near] = await Promise.all([fresh ? unpack(data.scene) : this.scene, data.near && unpack(data.near), loadPlotly()]);
    if (ticket !== this.ticket) return;
    const finished = !this.playing && this.step >= this.scene?.last;
    if (!this.data || data.jump !== this.data.jump) [this.step, this.playing] = [data.step ?? Infinity, false];
    else if (finished) this.step = Infinity;
    for (const row of Object.keys(this.zoom)) {
      const kind = row === "boundary" ? row : "curves";
      if (String(scene.axes[kind]) !== String(this.scene.axes[kind])) delete this.zoom[row];
    }
    const { color: ink, fontFamily: font } = getComputedStyle(this.root), restyled = ink !== this.theme?.ink;
    this.theme = { ink, font, paper: getComputedStyle(this.$(".bar")).backgroundColor };
    Object.assign(this, { host, data, scene, step: Math.min(this.step, scene.last) });

    this.frames.clear();
    for (const table of [near, scene.frames]) table?.steps?.forEach((step, i) => this.frames.set(step, [table, i]));
    this.root.classList.toggle("presenting", !!data.presenting);
    this.root.classList.toggle("brief", !!data.brief);
    this.$(".tools").hidden = !data.editable;
    for (const name of ["undo", "clear"]) this.$(`[data-edit=${name}]`).disabled = !data.edited;
    this.$(".scrubber").max = scene.ladder.length - 1;
    this.$(".step").max = scene.last;
    this.$(".last").textContent = `of ${scene.last.toLocaleString("en")}`;
    if (fresh) this.build();
    const agreed = (data.step ?? null) === (this.step < scene.last ? this.step : null);
    if (!this.playing && !(agreed && this.frames.has(this.step))) this.go(this.step);
    return fresh || restyled ? this.plot() : this.draw();
  }

  /** Make the page's elements, unless those that are there will do. */
  build() {
    const { columns, curves } = this.scene, grid = this.$(".columns");
    const [first, ...others] = Object.keys(curves);
    const rows = ["boundary", first, ...(this.data.brief ? [] : ["arithmetic", ...others])];
    const shape = JSON.stringify([rows, columns.map((_, k) => rows.map((row) => !this.figure(row, k)))]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.clear();
      grid.replaceChildren();
      grid.classList.toggle("single", columns.length === 1);
      grid.style.cssText = `--count:${columns.length};--rows:${rows.length + 1}`;
      this.views = columns.map((_, k) => this.buildColumn(add(grid, "section", "column"), rows, k));
    }
    this.views.forEach((view, k) => {
      view.box.style.setProperty("--colour", columns[k].colour);
      view.title.textContent = columns[k].title;
      view.rule.textContent = columns[k].rule;
      if (view.footnote) view.footnote.textContent = columns[k].footnote;
    });
  }

  buildColumn(box, rows, k) {
    const header = add(box, "header"), top = add(header, "div", "title");
    const view = { box, title: add(top, "strong"), score: add(top, "span", "score"), rule: add(header, "div", "rule"), charts: [] };
    for (const row of rows) {
      if (row === "arithmetic") {
        const panel = add(box, "div", row);
        Object.assign(view, { heading: add(panel, "strong"), lines: add(panel, "section"), footnote: add(panel, "small") });
        // The lines only ever grow, so that the charts below them hold still during play.
        new ResizeObserver(() => (view.lines.style.minHeight = `${view.lines.clientHeight}px`)).observe(view.lines);
        continue;
      }
      const chart = { row, k, box: add(box, "div", `chart ${row}`) };
      view.charts.push(chart);
      if (!this.figure(row, k)) continue;
      chart.box.classList.toggle("keyed", this.figure(row, k).layout.showlegend);
      chart.plot = add(chart.box, "div", "plot");
      if (row === "boundary") chart.crowd = add(chart.box, "canvas", "crowd");
      if (row === "boundary" || row === "accuracy") chart.canvas = add(chart.box, "canvas", "lines");
      if (row === "boundary") chart.box.onpointerdown = (down) => addEventListener("pointerup", (up) => this.edit(chart, down, up), { once: true });
      else chart.cursor = add(chart.box, "div", "cursor");
    }
    return view;
  }

  figure(row, k) {
    return row === "boundary" ? this.scene.boundary : this.scene.curves[row]?.[k];
  }

  /** Hand the figures to Plotly: those in sight at once, the others one by one afterwards. */
  async plot(only) {
    const plotting = (this.plotting = {}), later = [];
    if (this.width !== this.root.clientWidth) for (const { lines } of this.views) lines?.style.removeProperty("min-height");
    this.width = this.root.clientWidth;
    for (const chart of this.charts) {
      chart.stale ||= !only || chart.row === only;
      chart.rect = chart.box.getBoundingClientRect();
    }
    this.root.dataset.drawn = "none";
    for (const chart of this.charts.filter((chart) => chart.stale)) {
      if (chart.rect.top < innerHeight && chart.rect.bottom > 0) this.plotOne(chart);
      else later.push(chart);
    }
    this.$("[data-do=unzoom]").hidden = !Object.keys(this.zoom).length;
    this.overlay();
    await pause();
    for (const chart of later) {
      if (plotting !== this.plotting) return;
      this.root.dataset.drawn = "visible";
      this.plotOne(chart);
      await pause();
    }
    if (plotting !== this.plotting) return;
    this.overlay();
    this.root.dataset.drawn = "all";
  }

  plotOne(chart) {
    const { data, layout } = this.figure(chart.row, chart.k), { ink, font } = this.theme;
    const own = { ...structuredClone(layout), width: chart.rect.width, height: chart.rect.height, font: { color: ink, family: font, size: 12 } };
    for (const [axis, range] of Object.entries(this.zoom[chart.row] ?? {})) own[axis].range = [...range];
    if (matchMedia("(pointer: coarse)").matches) own.dragmode = false; // a finger scrolls the page
    const first = !chart.plot.on, look = chart.row === "boundary" && JSON.stringify([data, own]); // it seldom changes
    if (!look || look !== chart.look) Plotly.react(chart.plot, data.map((trace) => ({ ...trace })), own, CONFIG);
    Object.assign(chart, { look, stale: false });
    if (chart.crowd) drawCrowd(chart, this.scene, this.scene.columns[chart.k]);
    if (!first) return;
    chart.plot.on("plotly_relayout", (change) => {
      if (!Object.keys(change).some((key) => key.includes(".range"))) return;
      const { xaxis, yaxis } = chart.plot.layout;
      this.zoom[chart.row] = { xaxis: [...xaxis.range], yaxis: [...yaxis.range] };
      this.plot(chart.row);
    });
  }

  /** The verdicts arrive after the charts, and are drawn over them. */
  overlay() {
    const latest = this.data?.overlay ?? window.linclfOverlay;
    this.facts = latest && (this.data?.offline || latest.id === this.data?.id) ? latest : {};
    for (const chart of this.charts) if (chart.row === "accuracy" && chart.plot._fullLayout) drawBest(chart, this.facts.best, this.theme);
    if (this.scene) this.draw();
  }

  draw() {
    const { scene, step } = this, found = this.frames.get(step);
    write(this.$("[data-do=play]"), this.playing ? "Pause" : "Play");
    if (this.playing || this.shownStep !== step) this.$(".step").value = this.shownStep = step;
    this.$(".scrubber").value = this.rung();
    this.root.classList.toggle("waiting", !found);
    if (!found) return;
    const [table, i] = found;
    this.root.dataset.step = step;
    this.views.forEach((view, k) => {
      const column = scene.columns[k], frame = table.columns[k], { heading, lines } = column.cases[frame.case[i]];
      for (const chart of view.charts) {
        if (!chart.plot?._fullLayout) continue;
        if (chart.cursor) moveCursor(chart, step);
        else {
          const look = { ink: this.theme.ink, widest: this.facts?.widest, visiting: step > 0 && step <= column.end };
          const right = drawBoundary(chart, scene, column, frame, i, look);
          const ending = step >= column.end && column.status !== "budget" ? `, ${column.status}` : "";
          write(view.score, `${right}/${column.points.x.length}${scene.sampled ? " drawn" : ""} right${ending}`);
        }
      }
      if (!view.lines) return;
      write(view.heading, fill(heading, frame, i));
      while (view.lines.children.length < lines.length) add(view.lines, "div");
      [...view.lines.children].forEach((line, j) => write(line, fill(lines[j] ?? "", frame, i)));
    });
  }

  /** The place of the current step among those that playback shows. */
  rung() {
    return this.scene.ladder.findLastIndex((step) => step <= this.step);
  }

  /** Stop at a step, and tell Python: at once if its frame is missing, else when the user rests. */
  go(wanted) {
    if (!this.scene) return;
    const { last, ladder } = this.scene;
    let step = Math.max(0, Math.min(wanted, last));
    if (this.data.offline && !this.frames.has(step)) step = step > this.step ? ladder.find((s) => s > step) : ladder.findLast((s) => s < step);
    Object.assign(this, { step, playing: false, shownStep: null });
    this.draw();
    clearTimeout(this.timer);
    const tell = () => this.host.setTriggerValue?.("moved", { step: step < last ? step : null });
    this.timer = setTimeout(tell, this.frames.has(step) ? 200 : 20);
  }

  start() { this.go(0); }
  end() { this.go(Infinity); }
  back() { this.go(this.step - 1); }
  forward() { this.go(this.step + 1); }

  update() {
    const [table, i] = this.frames.get(this.step >= this.scene?.last ? 0 : this.step) ?? [];
    if (table) this.go(table.nextUpdate[i]);
  }

  play() {
    if (this.playing || !this.scene) return this.go(this.step);
    clearTimeout(this.timer);
    if (this.step >= this.scene.last) this.step = 0;
    const playing = (this.playing = {});
    let before, due = 0;
    const tick = (now) => {
      if (this.playing !== playing) return;
      const { ladder } = this.scene;
      let rung = this.rung();
      const perSecond = Math.min(4 + rung / 2, 60) * this.$(".speed").value; // slow while it learns most
      due += (Math.min(now - (before ?? now), 100) / 1000) * perSecond;
      before = now;
      rung += Math.floor(due);
      due %= 1;
      if (rung >= ladder.length - 1) return this.end();
      this.step = ladder[rung];
      this.draw();
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  unzoom() {
    this.zoom = {};
    this.plot();
  }

  async image() {
    for (const chart of this.charts) if (chart.stale) this.plotOne(chart);
    await saveImage(this.views, this.theme, this.step);
  }

  /** A click that was not a drag edits the data. */
  edit({ plot, box, k }, down, up) {
    if (!this.data.editable || down.button || Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 4) return;
    const { xaxis: x, yaxis: y } = plot._fullLayout, { left, top } = box.getBoundingClientRect();
    const px = down.clientX - left - x._offset, py = down.clientY - top - y._offset;
    if (px < 0 || py < 0 || px > x._length || py > y._length) return;
    const tool = this.$("[name=tool]:checked").value, { points } = this.scene.columns[k];
    const away = Array.from(points.x, (u, j) => Math.hypot(x.l2p(u) - px, y.l2p(points.y[j]) - py));
    const nearest = away.indexOf(Math.min(...away));
    if (Number(tool)) this.host.setTriggerValue("edited", ["add", x.p2l(px), y.p2l(py), Number(tool)]);
    else if (away[nearest] < 20) this.host.setTriggerValue("edited", [tool, nearest]);
  }
}

export default function render(host) {
  const root = host.parentElement.querySelector(".player");
  root.player ??= new Player(root);
  root.player.receive(host);
  return () => root.player.close();
}
