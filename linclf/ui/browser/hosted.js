// The player in the app. Its code, its view, its scene and its overlay come apart, so that the
// browser is sent only those that have changed.

const sent = (name) => document.querySelector(`.st-key-sent-${name} .sent`)?.data;

export default function ({ setStateValue }) {
  const look = () => {
    const root = document.querySelector(".st-key-view .player"), view = root?.data, scene = sent("scene"), overlay = sent("overlay");
    if (!view) return;
    const player = (root.player ??= new Player(root));
    if (overlay !== player.overlay) player.lay(overlay);
    if (view !== root.taken && view.id === scene?.id) player.receive({ setStateValue, data: { ...(root.taken = view), ...scene } });
    else if (player.theme && player.theme.ink !== getComputedStyle(root).color) player.plot();
  };
  addEventListener("linclf-sent", look);
  loadPlotly(); // while the server trains
  look();
  return () => removeEventListener("linclf-sent", look);
}
