// The player in the app. Its code, its scene, its view and its overlay come apart, so that the
// browser is sent only those that have changed.

const sent = (name) => document.querySelector(`.st-key-sent-${name} .sent`)?.data;

export default function (host) {
  const root = host.parentElement.querySelector(".player"), player = (root.player ??= new Player(root));
  const leaving = new AbortController(), seen = (root.seen ??= {});
  const look = () => {
    const [scene, view, overlay] = ["scene", "view", "overlay"].map(sent);
    if (overlay !== player.overlay) player.lay(overlay);
    if (view === seen.view || view?.key !== host.data || view.id !== scene?.id) return;
    seen.view = view;
    player.receive({ ...host, data: { ...view, ...scene } });
  };
  addEventListener("linclf-sent", look, { signal: leaving.signal });
  look();
  // Streamlit may also call this while the element stays, and then the player must stay too.
  return () => (leaving.abort(), setTimeout(() => root.isConnected || player.close()));
}
