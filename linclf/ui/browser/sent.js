// Data for the player, which hosted.js finds here.
export default function ({ data, parentElement }) {
  parentElement.querySelector(".sent").data = data;
  dispatchEvent(new Event("linclf-sent"));
}
