// A change of settings is no new page, so Back must not stop at each one.
if (!history.linclfPush) {
  history.linclfPush = history.pushState;
  history.pushState = (state, title, url) => {
    const same = new URL(url, location).pathname === location.pathname;
    history[same ? "replaceState" : "linclfPush"](state, title, url);
  };
}
export default function ({ data: { page, query, arrived, fresh }, setStateValue, setTriggerValue }) {
  // On arrival Streamlit would write the query before the new path, into the history of the page
  // just left, and Back would then open that page with this one's settings.
  // A host that frames the app hears only of what Streamlit writes, so there it gets a second run.
  const again = () => (document.querySelector("[data-test-script-state=notRunning]") ? setTriggerValue("framed", true) : setTimeout(again, 100));
  if (arrived && parent !== window) again();
  else if (arrived && location.pathname.endsWith(`/${page}`)) history.replaceState({}, "", `?${query}`);
  try {  // the tab keeps each page's link, because a reload starts a new session
    const { [page]: _, ...others } = JSON.parse(sessionStorage.linclfPages ?? "{}");
    sessionStorage.linclfPages = JSON.stringify({ ...others, [page]: query });
    if (fresh && Object.keys(others).some(Boolean)) setStateValue("others", others);
  } catch {}  // storage may be blocked
}
