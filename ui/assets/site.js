// What only the browser can do: copy to the clipboard, save a chart as an image, report an embed's height,
// and pass a click on to Streamlit.
if (!window.parityLab) {
  window.parityLab = true;

  const copy = (button) => {
    // A button with no text of its own copies the box above it, with what was just typed there.
    (button.previousElementSibling ?? button.closest('[class*="st-key-copied-"]').querySelector("textarea")).select();
    const label = (button.dataset.label ??= button.textContent);
    // Unlike navigator.clipboard, this also works on a site that is served without TLS.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = label), 2000);
  };

  // Plotly's own toolbar offers one format, and no keyboard access.
  const save = (button) => {
    const { format, size } = button.dataset;
    const { filename, [size]: spec } = button.parentElement.dataset;
    const image = JSON.parse(decodeURIComponent(spec));
    const { layout } = image;
    const scale = format === "svg" ? 1 : size === "narrow" ? 3 : 2;
    window.Plotly.downloadImage(image, { format, filename, width: layout.width, height: layout.height, scale });
  };

  // An embedded chart tells the page around it how tall it is, so that the embed code's script can fit the frame.
  if (window.parent !== window && new URLSearchParams(location.search).get("view") === "chart") {
    const sizes = new ResizeObserver(([{ target }]) => {
      if (target.querySelector(".pl-footer")) window.parent.postMessage({ parityLabHeight: target.offsetHeight + 1 }, "*");
    });
    new MutationObserver(() => {
      const page = document.querySelector('[data-testid="stMainBlockContainer"]');
      if (page) sizes.observe(page);
    }).observe(document.documentElement, { childList: true, subtree: true });
  }

  // When an item is removed, the next one slides under the pointer. The second half of a double-click must miss it.
  let removal = null;
  const guard = (event) => {
    const isEcho =
      removal && event.timeStamp - removal.timeStamp < 500 && Math.hypot(event.x - removal.x, event.y - removal.y) < 8;
    if (isEcho) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click" && event.detail && event.target.closest?.('[class*="st-key-remove-"]')) {
      removal = event;
    }
  };
  for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click"]) addEventListener(type, guard, true);

  document.addEventListener("click", ({ target }) => {
    // Menus are drawn outside the app's element, which is the one that knows the theme.
    document.body.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
    if (target.matches("button[data-copy]")) copy(target);
    if (target.matches("button[data-format]")) save(target);
    if (target.matches("button[data-presses]")) document.querySelector(`.st-key-${target.dataset.presses} button`).click();
  });

  // One change can write to the address twice, for the view and then for the study. Back should take back both.
  const push = history.pushState.bind(history);
  let pushed = { at: -Infinity };
  history.pushState = (state, title, address) => {
    const { pathname } = new URL(address, location.href);
    const isSameChange = performance.now() - pushed.at < 400 && pathname === pushed.pathname;
    pushed = { at: performance.now(), pathname };
    return isSameChange ? history.replaceState(state, title, address) : push(state, title, address);
  };

  // Streamlit labels a slider by both itself and its group, so that a screen reader says its name twice.
  const nameOnce = () => {
    for (const slider of document.querySelectorAll("input[type=range][aria-label][aria-labelledby]")) slider.removeAttribute("aria-labelledby");
  };
  new MutationObserver(nameOnce).observe(document.documentElement, { childList: true, subtree: true });
  nameOnce();

  // Escape leaves Present, unless it has a menu to close first.
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector('[data-testid="stPopoverBody"], [role="listbox"], [role="menu"]')) {
      document.querySelector(".st-key-stop-presenting button")?.click();
    }
  }, true);

  // A pasted table is read like a file. The grid would cut it to three columns, and keep the old rows below it.
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain").trim();
    const uploader = document.querySelector('[class*="st-key-upload-"] input[type=file]');
    const isElsewhere = event.target.closest?.('input, textarea, [class*="st-key-table-"]:not([class*="st-key-table-headcounts"])');
    const isTable = text.includes("\n") && /\p{L}.*[\t,;]|\t.*\t/u.test(text);
    if (!uploader || isElsewhere || !isTable) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "Pasted table.txt", { type: "text/plain" }));
    uploader.files = transfer.files;
    uploader.dispatchEvent(new Event("change", { bubbles: true }));
  }, true);
}
