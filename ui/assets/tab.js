// Keeps the visitor's work in this tab's sessionStorage, and hands it to whichever process the tab connects to.
// It shares Streamlit's socket: Streamlit's messages are binary, and these are text. ui/keeping.py is the other end.
(() => {
  const STREAM = "_stcore/stream";
  const PATIENCE = 10000; // milliseconds for which a click waits for the restored page
  const embedded = new URLSearchParams(location.search).get("embed") === "true"; // a page's frames share storage
  let latest = null; // where storage is refused, this still outlasts a dropped connection
  let connected = false;
  let unanswered = null; // a click may go into a socket that has died unnoticed

  let warns = false;
  addEventListener("beforeunload", (event) => warns && !embedded && event.preventDefault());

  // When a proxy refuses some of several files, Streamlit passes the others on as if they were all.
  let lostUploads = 0;
  const countLostUploads = (count) => {
    lostUploads = count;
    dispatchEvent(new Event("changed"));
  };
  for (const choosing of ["change", "drop"]) addEventListener(choosing, () => lostUploads && countLostUploads(0), true);
  window.XMLHttpRequest = class extends XMLHttpRequest {
    open(method, url, ...rest) {
      super.open(method, url, ...rest);
      if (method !== "PUT" || !String(url).includes("_stcore/upload_file")) return;
      this.addEventListener("load", () => this.status >= 400 && countLostUploads(lostUploads + 1));
      this.addEventListener("error", () => countLostUploads(lostUploads + 1));
    }
  };

  // Charts are laid out for the window. Its height counts only in Present, as a phone's changes while it scrolls.
  const size = () => `${innerWidth} ${location.search.includes("view=present") && innerHeight}`;
  let drawnFor = size();
  let resizing;
  addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = setTimeout(() => {
      dispatchEvent(new Event("changed"));
      if (drawnFor !== (drawnFor = size())) document.querySelector(".st-key-redraw button")?.click();
    }, 200);
  });

  function stored(site, work) {
    try {
      sessionStorage.removeItem(`parity-lab ${site}`); // if storage is full, an older copy must not come back
      sessionStorage.setItem(`parity-lab ${site}`, work);
      return true;
    } catch {
      return false;
    }
  }

  function recalled(site) {
    try {
      return sessionStorage.getItem(`parity-lab ${site}`) ?? "";
    } catch {
      return "";
    }
  }

  window.WebSocket = class extends WebSocket {
    #site = this.url.replace(/^ws/, "http").slice(0, -STREAM.length);
    #stores = true;
    #asked = false;
    #held = null;
    #lost = unanswered;

    constructor(...details) {
      super(...details);
      if (!this.url.endsWith(STREAM)) return;
      this.addEventListener("open", () => this.#greet());
      addEventListener("changed", () => this.readyState === WebSocket.OPEN && this.#report());
      this.addEventListener("message", (event) => {
        if (typeof event.data !== "string") return void (unanswered = null);
        event.stopImmediatePropagation();
        this.#hear(JSON.parse(event.data));
      });
    }

    #greet() {
      latest ??= embedded ? "" : recalled(this.#site);
      this.#stores = embedded || stored(this.#site, latest);
      this.#report();
      if (connected) this.#hold();
      connected = true;
    }

    #report() {
      const tab = { site: this.#site, width: innerWidth, height: innerHeight };
      super.send(JSON.stringify({ ...tab, work: latest, stores: this.#stores, lost_uploads: lostUploads }));
    }

    #hear({ work, restored, drawn, warns: asksFirst }) {
      warns = asksFirst ?? warns;
      if (restored && this.#lost) this.#held?.unshift(this.#lost); // a session that survived may have heard it
      if (drawn) this.#releaseOnceShown();
      if (work === undefined) return;
      latest = work;
      if (embedded || this.#stores === stored(this.#site, work)) return;
      this.#stores = !this.#stores;
      this.#report();
    }

    // A new session ignores a widget that it has not drawn yet, so the visitor's clicks wait until it has.
    #hold() {
      this.#held = [];
      document.documentElement.dataset.restoring = "";
      setTimeout(() => this.#release(), PATIENCE);
    }

    #releaseOnceShown() {
      const shown = () => document.querySelector(".stApp")?.dataset.testScriptState !== "running";
      if (this.#held) setTimeout(() => (shown() ? this.#release() : this.#releaseOnceShown()), 50);
    }

    #release() {
      if (!this.#held) return;
      const held = this.#held;
      this.#held = null;
      for (const message of held) this.send(message);
      delete document.documentElement.dataset.restoring;
    }

    send(message) {
      if (this.#held && this.#asked) return void this.#held.push(message);
      super.send(message);
      if (this.#asked) unanswered = message;
      else dispatchEvent(new Event("page-asked")); // as the first message does
      this.#asked = true;
    }
  };
})();
