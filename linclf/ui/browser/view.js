// The player's markup and where it stands, which hosted.js finds here.
export default function ({ data, parentElement }) {
  const root = Object.assign(parentElement.querySelector(".player"), { data });
  dispatchEvent(new Event("linclf-sent"));
  // Streamlit also calls this when newer data overtakes older, and then the player must stay.
  return () => setTimeout(() => root.isConnected || root.player?.close());
}
