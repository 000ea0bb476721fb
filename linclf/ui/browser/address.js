// A change of settings is no new page, so Back must not stop at each one. A new address also slows
// the repaint, so it waits for that, but never past the visitor's next move, which may be a reload.
class Address {
  constructor() {
    const push = history.pushState.bind(history);
    history.pushState = (state, title, url) => {
      if (new URL(url, location).pathname !== location.pathname) this.write(), push(state, title, url);
      else if (this.isOurs()) this.writeSoon();
      else history.replaceState(state, title, url);
    };
    for (const name of ["keydown", "pointerdown", "blur"]) addEventListener(name, () => this.write(), true);
    document.documentElement.addEventListener("pointerleave", () => this.write());
  }

  isOurs() {
    return this.page && location.pathname.endsWith(`/${this.page}`);
  }

  write() {
    const embedding = location.search.slice(1).split("&").filter((part) => part.startsWith("embed"));
    const url = new URL(`?${[this.query, ...embedding].join("&")}`, location);
    if (this.isOurs() && url.search !== location.search) history.replaceState({}, "", url);
  }

  writeSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), 300);
  }
}

export default function ({ data: { page, query, arrived, fresh }, setStateValue, setTriggerValue }) {
  const address = Object.assign((window.linclfAddress ??= new Address()), { page, query });
  // On arrival Streamlit would write the query before the new path, into the history of the page
  // just left, and Back would then open that page with this one's settings.
  // A host that frames the app hears only of what Streamlit writes, so there it gets a second run.
  const again = () => (document.querySelector("[data-test-script-state=notRunning]") ? setTriggerValue("framed", true) : setTimeout(again, 100));
  if (arrived && parent !== window) again();
  else if (arrived) address.write();
  else address.writeSoon();
  try {  // the tab keeps each page's link, because a reload starts a new session
    const { [page]: _, ...others } = JSON.parse(sessionStorage.linclfPages ?? "{}");
    sessionStorage.linclfPages = JSON.stringify({ ...others, [page]: query });
    if (fresh && Object.keys(others).some(Boolean)) setStateValue("others", others);
  } catch {}  // storage may be blocked
}
