// Editing the points. No tool is armed until one is chosen.

// While one of these is open, a click beside it only closes it.
const POPUPS = "[data-testid=stPopoverBody], [role=listbox], [role=menu], [role=dialog]";

class Editor {
  constructor(player, signal) {
    this.player = player;
    addEventListener("pointerdown", (down) => (this.down = this.covered() ? null : down), { capture: true, signal });
    addEventListener("pointerup", (up) => this.down && this.click(this.down, up), { capture: true, signal });
  }

  covered() {
    const sidebar = document.querySelector("[data-testid=stSidebar]");
    const over = sidebar?.getBoundingClientRect().right > this.player.root.getBoundingClientRect().left + 8;
    return over || [...document.querySelectorAll(POPUPS)].some((popup) => popup.offsetHeight);
  }

  get tool() {
    return this.player.data?.editable && this.player.$("[name=tool]:checked")?.value;
  }

  toggle() {
    const tools = this.player.$(".tools");
    this.player.$("[data-do=edit]").ariaExpanded = !(tools.hidden = !tools.hidden);
    for (const choice of tools.querySelectorAll("[name=tool]")) choice.checked = false;
  }

  /** A click that was not a drag edits the data. A point goes by its id, which outlasts any edit. */
  click(down, up) {
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), { tool, player } = this;
    const view = player.columns.find(({ picture }) => picture.box.contains(down.target));
    this.down = null;
    if (!tool || !view?.pen || down.button || apart(down, up) > (down.pointerType === "touch" ? 10 : 4)) return;
    const box = view.picture.box.getBoundingClientRect(), { left, top, width, height } = view.picture.area;
    const place = [down.clientX - box.left, down.clientY - box.top], shares = [(place[0] - left) / width, 1 - (place[1] - top) / height];
    if (shares.some((share) => share < 0 || share > 1)) return;
    const again = this.last?.tool === tool && down.timeStamp - this.last.down.timeStamp < 500 && apart(down, this.last.down) < (Number(tool) ? 3 : 8);
    this.last = { down, tool };
    if (again) return; // a double click is one
    if (Number(tool)) return player.request(["add", ...view.picture.ranges.map(([low, high], j) => low + shares[j] * (high - low)), Number(tool)]);
    const { x, y } = view.column.points, away = Array.from(x, (u, j) => Math.hypot(...plus(view.pen.at([u, y[j]]), place, -1)));
    const nearest = away.indexOf(Math.min(...away));
    if (away[nearest] < 20) player.request([tool, player.scene.ids[nearest]]);
  }
}
