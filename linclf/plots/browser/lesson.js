// A lesson's beats, and the home page, round one bare player. Python has made every view and verdict.

const ACTIONS = { play: ["play", "start", "end"], step: ["back", "forward"], update: ["update"] };
const RUN_UP = 1.8; // seconds in which an outcome's run is played up to its step
const isStill = () => matchMedia("(prefers-reduced-motion)").matches;

class Stage {
  constructor(page, data) {
    const root = page.querySelector(".player"), stage = Object.assign(document.createElement("div"), { className: "stage" });
    stage.append(...root.children);
    root.append(...page.querySelectorAll(".words"), stage);
    Object.assign(this, { page, data, root, player: (root.player = new Player(root)), $: (selector) => page.querySelector(selector) });
    const counter = add(this.$(".bar"), "span", "counter");
    this.player.onDraw = () => {
      const { step, scene, data: { actions } } = this.player;
      write(counter, `Step ${count(step)}${actions.length ? ` of ${count(scene.last)}` : ""}`);
      this.decorate?.();
    };
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.player.plot(), { signal: this.player.stopper.signal });
  }

  /** Put a view's run in the player, at this step. False if another view has overtaken it. */
  async stand(view, step = view.step, more = {}) {
    const { player } = this, jump = {}, actions = view.controls.flatMap((name) => ACTIONS[name]);
    const panel = view.show === "neuron" ? "nothing" : view.show, details = { [view.step]: view.explain ? EXPLAINED : PLAIN };
    const narrowest = panel === "nothing" && !view.explain ? 105 : 205; // pixels that a column needs
    player.motion = null;
    for (const button of this.root.querySelectorAll(".bar [data-do]")) button.hidden = !actions.includes(button.dataset.do);
    this.$(".scrubber").hidden = !actions.includes("play");
    await player.receive({ data: { ...this.data.scenes[view.run], bare: true, offline: true, jump, step, panel, line: view.line, actions, details, narrowest, overlay: { widest: view.widest }, ...more } });
    return player.data?.jump === jump && !!player.scene;
  }
}

class Home extends Stage {
  async open() {
    const { player, data: { home } } = this;
    this.$(".columns").onclick = () => this.$("a.lab")?.click();
    if (!(await this.stand(home, home.step, { speed: "steady" })) || isStill()) return;
    player.end = () => { // round again, until the visitor takes over
      const again = player.playing;
      player.go(Infinity);
      if (again) setTimeout(() => player.scene && !player.playing && player.step === home.step && player.play(), 2500);
    };
    player.play();
  }
}

class Lesson extends Stage {
  answers = []; // for each beat, the choices that were tried, or the student's line

  open() {
    const { signal } = this.player.stopper, linked = () => this.turn(Number(/^#beat-(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
    this.$(".words").onclick = ({ target, detail }) => {
      const { act, k } = target.closest("[data-act]")?.dataset ?? {};
      if (act && detail < 2 && this.shown) this[act](Number(k)); // a double click's second half may land on something else
    };
    this.$(".columns").onclick = (click) => this.probe(click);
    addEventListener("hashchange", linked, { signal });
    return linked();
  }

  get beat() { return this.data.beats[this.k]; }
  get answer() { return this.answers[this.k]; }
  previous() { this.turn(this.k - 1); }
  next() { this.turn(this.k + 1); }
  again() { (this.answers[this.k] = null), this.show(); }
  swap() { this.own?.swap(); }
  check() { if (this.own) (this.answers[this.k] = this.own), this.show(true); }
  pick(k) { (this.answers[this.k] = [...(this.answer ?? []), k]), this.show(true); }
  resume() { this.player.go(this.view.step); }

  turn(k) {
    const first = this.k === undefined;
    this.k = clamp(k, 0, this.data.beats.length - 1);
    if (!first) history.replaceState(history.state, "", `${location.search}#beat-${this.k + 1}`);
    if (!first && this.page.getBoundingClientRect().top < 0) this.page.scrollIntoView();
    return this.show();
  }

  /** The beat's question or, once it has an answer, its outcome. */
  async show(slowly = false) {
    const { beat, answer, player } = this, chosen = beat.choices[answer?.at?.(-1)], view = chosen?.view ?? (answer ? beat.then : beat.view);
    const same = view.run === beat.view.run, isSamePicture = same && !beat.drag && ["step", "line", "mark"].every((key) => view[key] === beat.view[key]);
    const from = !slowly || isSamePicture || isStill() ? view.step : view.explain ? view.step - 1 : same && beat.view.step <= view.step ? beat.view.step : 0;
    this.own?.remove();
    Object.assign(this, { own: null, probed: null, shown: null, arriving: null });
    if (!(await this.stand(view, from))) return;
    Object.assign(this, { view, shown: true });
    this.write(chosen, isSamePicture);
    const [column, ...others] = player.columns;
    for (const each of player.columns) (others.length ? each.box : this.$(".beside")).append(each.panel);
    if (beat.drag && !answer) {
      this.own = new OwnLine(column, this.lineOf(0), () => this.redraw());
      if (beat.drag === "weights") this.own.addSliders(this.$(".sliders"));
      else this.own.addHandles();
      if (beat.drag !== "predict") player.facts.own = this.own.line;
    }
    player.plot();
    if (from < view.step) this.arrive(from, view);
    if (slowly) player.draw(), this.reveal();
    this.fetchPlotly(view.show in player.scene.curves);
  }

  write(chosen, isSamePicture) {
    const { beat, answer, view, k, data: { beats, app } } = this, dragging = beat.drag && !answer;
    const hidden = {
      ".ask": !beat.ask, ".dragging": !dragging, "[data-act=swap]": ["weights", "predict"].includes(beat.drag),
      ".outcome": !answer, ".neuron": view.show !== "neuron", "[data-act=previous]": !k, "[data-act=next]": k + 1 === beats.length, ".onward": k + 1 < beats.length, ".lab": app === null,
    };
    for (const [selector, is] of Object.entries(hidden)) this.$(selector).hidden = !!is;
    const texts = { ".intro": beat.view.text, ".ask": beat.ask, ".why": answer ? view.text : "" };
    for (const [selector, html] of Object.entries(texts)) this.$(selector).innerHTML = html;
    this.$(".intro").classList.toggle("past", !!answer && !isSamePicture);
    if (this.listed !== beat) this.$(".choices").innerHTML = beat.choices.map(({ label }, j) => `<button data-act="pick" data-k="${j}">${label}</button>`).join("");
    this.listed = beat;
    beat.choices.forEach((choice, j) => Object.assign(this.$(".choices").children[j], { className: answer?.includes(j) ? (choice.right ? "right" : "wrong") : "", ariaPressed: String(choice === chosen) }));
    const verdict = chosen ? (chosen.right ? "Right." : "Not quite.") : answer ? answer.report(beat.drag, this.lineOf(0, view.step)) : "";
    Object.assign(this.$(".verdict"), { textContent: verdict, className: `verdict ${chosen ? (chosen.right ? "margin" : "point") : ""}` });
    for (const onward of this.page.querySelectorAll("[data-act=next], .onward")) onward.classList.toggle("primary", !beat.ask || !!answer);
    this.page.querySelectorAll(".beats button").forEach((mark, j) => Object.assign(mark, { className: j <= k ? "seen" : "", ariaCurrent: j === k ? "step" : null }));
    this.$(".lab").href = app + view.lab;
    write(this.$("[data-act=resume]"), `These words are about step ${count(view.step)}. Go back to it`);
    Object.assign(this.page.dataset, { beat: k + 1, answered: !!answer });
  }

  /** On a phone the answer is below the picture, and both should be seen. */
  reveal() {
    if (this.$(".stage").getBoundingClientRect().top < 0) this.$(".stage").scrollIntoView({ behavior: "smooth" });
  }

  /** Play up to the outcome. Its words wait until it is there. */
  arrive(from, view) {
    const { player } = this, steps = [...player.scene.ladder.filter((step) => step > from && step < view.step), view.step];
    if (view.explain) player.go(view.step, true);
    else {
      let share = 0;
      player.playing = { detail: PLAIN };
      player.animate((seconds) => {
        share += seconds / Math.min(RUN_UP, steps.length / 20);
        if (share >= 1) return player.go(view.step);
        player.step = steps[Math.floor(share * steps.length)];
        return true;
      });
    }
    this.arriving = player.motion;
  }

  /** Only curves need it, so it comes when the page is already at work, and only if there are any. */
  fetchPlotly(now) {
    if (window.Plotly || !this.data.curves) return;
    const fetch = () => loadPlotly(null, this.data.plotly).then(() => this.player.plot(), () => this.player.note("The charts could not be loaded. Reload the page."));
    setTimeout(fetch, now ? 50 : 1000);
  }

  lineOf(k, step = this.player.step) {
    const [table, i] = this.player.frames.get(step);
    return vector(table.columns[k], i, "p");
  }

  redraw() {
    if (this.player.facts.own) this.player.facts.own = this.own.line;
    this.player.draw();
  }

  /** A click puts the nearest point through the neuron, unless the words are about one. */
  probe(click) {
    if (this.view?.show !== "neuron" || this.view.mark !== null || !click.target.closest(".boundary")) return;
    const [column] = this.player.columns, { x, y } = column.column.points, at = pointed(column, click);
    const away = Array.from(x, (u, k) => Math.hypot(u - at[0], y[k] - at[1]));
    this.probed = away.indexOf(Math.min(...away));
    this.player.draw();
  }

  /** What a lesson adds to each frame. Its words step back while the picture is not theirs. */
  decorate() {
    if (!this.shown) return;
    const { player, view, beat, answer, own } = this, { scene, step, phase } = player, there = step === view.step && phase === 1;
    this.page.dataset.words = there ? "true" : this.arriving && this.arriving === player.motion ? "coming" : "away";
    const row = (there ? view.mark : null) ?? (view.show === "neuron" ? (this.probed ?? 0) : null);
    player.columns.forEach(({ pen, title, column: { points: { x, y, kind }, title: name } }, k) => {
      const labelled = (line, text, colour, share, side, ...look) => {
        const [p, q] = cut(pen.corners, line).ends;
        pen.line(line, colour, ...look);
        if (q) pen.label(text, between(p, q, share), line.map((v) => side * v), colour);
      };
      if (!pen) return;
      write(title, player.facts.own ? "Your line" : name);
      for (const chance of view.chances ? [0.1, 0.9] : []) labelled(plus(this.lineOf(k), [0, 0, Math.log(1 / chance - 1)]), `${100 * chance}%`, "loss", chance, chance < 0.5 ? -1 : 1, 1.5, { dash: [6, 5] });
      if (player.facts.own && own.moved && own.isLearner) labelled(this.lineOf(k), "the learner's", "before", 0.06, 1, 1.5, { dash: [7, 5] });
      if (beat.drag && !player.facts.own) labelled((own ?? answer).line, "yours", "margin", 0.08, 1, 2.5);
      if (row !== null) markVisited(pen, scene, [x[row], y[row]], kind[row], 1);
      if (view.show !== "neuron") return;
      const weights = own?.line ?? this.lineOf(k), length = Math.hypot(weights[0], weights[1]);
      this.$(".neuron").innerHTML = neuron(weights, [x[row], y[row]], scene.classColours, beat.choices.length && !answer);
      if (!length) return;
      const base = foot(weights, between(pen.corners[0], pen.corners[2], 0.5)), tip = plus(base, weights, (0.16 * pen.area.height * pen.pixel) / length);
      pen.arrow(base, tip, "after", 3);
      pen.label("w", tip, weights, "after");
    });
    own?.place();
    write(this.$(".so-far"), own && beat.drag === "widest" ? own.report("widest", own.line) : "");
  }
}

/** In the app a link goes through Streamlit, so that the page is not loaded again. */
function followLinks(page, open, signal) {
  page.closest("[data-testid=stMain]")?.scrollTo(0, 0);
  addEventListener("click", (click) => {
    const link = click.target.closest?.("a:not([target=_blank])"), here = link?.pathname === location.pathname;
    if (!link || !page.isConnected || !(page.contains(link) || (here && location.search)) || click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    click.stopPropagation();
    if (click.detail > 1) return;
    if (here) history.linclfPush?.({}, "", link.href); // so that Back returns to this lesson
    open("open", link.pathname.split("/").pop() + link.search);
  }, { capture: true, signal });
}

function renderCourse({ parentElement, data, setTriggerValue }) {
  const holder = parentElement.querySelector(".course-holder"), Kind = data.beats ? Lesson : data.home && Home;
  if (data.html && !holder.firstChild) holder.innerHTML = data.html;
  const page = holder.firstElementChild;
  if (!page.stopper) {
    page.stopper = new AbortController();
    if (setTriggerValue) followLinks(page, setTriggerValue, page.stopper.signal);
    if (Kind) (page.stage = new Kind(page, data)).open();
  }
  return () => setTimeout(() => page.isConnected || (page.stopper.abort(), page.stage?.player.close()));
}
