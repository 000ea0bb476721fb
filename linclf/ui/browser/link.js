// The link to share, with the player's step, which the server may not have heard of yet.

export default function ({ data: { query, caption, words }, parentElement }) {
  const [code, button, present] = ["code", "button", "[name=present]"].map((selector) => parentElement.querySelector(selector));
  const boxes = Object.keys(words).map((key) => parentElement.querySelector(`[name=${key}]`));
  const typed = ((window.linclfTyped ??= {})[[location.pathname, JSON.stringify(words)]] ??= {}); // which outlasts closing this
  parentElement.querySelector("p").textContent = caption;
  present.checked = !!typed.present;
  for (const box of boxes) {
    const [given, maxLength] = words[box.name], value = typed[box.name] ?? given;
    if (box.value !== value || box.maxLength !== maxLength) Object.assign(box, { value, maxLength });
  }
  const show = (window.linclfShowLink = () => {
    // Our own address, whatever page frames us; but Community Cloud's is the one round its /~/+/.
    const link = new URL(`${location.pathname.replace("/~/+/", "/")}?${query}`, location);
    const player = document.querySelector(".player")?.player;
    if (player?.scene) link.searchParams.set("step", player.named() ?? "end");
    if (player?.scene) link.searchParams.set("panel", player.panel);
    if (player?.scene && link.searchParams.has("line")) link.searchParams.set("line", player.line);
    link.searchParams.set("present", Number((typed.present = present.checked)));
    for (const { name, value } of boxes) {
      if ((typed[name] = value).trim()) link.searchParams.set(name, value.trim());
      else link.searchParams.delete(name);
    }
    const text = link.href.replaceAll("%7E", "~");
    if (text !== code.textContent) [code.textContent, button.textContent] = [text, "Copy"];
  });
  show();
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      document.execCommand("copy");  // plain HTTP and frames have no other way
    }
    button.textContent = "Copied";
  };
}
for (const name of ["linclf-moved", "input"]) addEventListener(name, () => window.linclfShowLink?.());
