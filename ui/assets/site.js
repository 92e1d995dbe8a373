// What only the browser can do: copy to the clipboard, save a chart as an image, and pass a click on to Streamlit.
if (!window.parityLab) {
  window.parityLab = true;

  const copy = (button) => {
    button.previousElementSibling.select();
    const label = (button.dataset.label ??= button.textContent);
    // Unlike navigator.clipboard, this also works on a site that is served without TLS.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = label), 2000);
  };

  // Plotly's own toolbar offers one format, and no keyboard access.
  const save = (button) => {
    const { layout, figure, filename } = button.parentElement.dataset;
    const read = (text) => JSON.parse(decodeURIComponent(text));
    const chart = figure ? read(figure) : button.closest('[class*="st-key-chart-"]').querySelector(".js-plotly-plot");
    const image = { data: chart.data, layout: { ...chart.layout, ...read(layout) } };
    const { format } = button.dataset;
    const { width, height } = image.layout;
    window.Plotly.downloadImage(image, { format, filename, width, height, scale: format === "png" ? 2 : 1 });
  };

  document.addEventListener("click", ({ target }) => {
    // Menus are drawn outside the app's element, which is the one that knows the theme.
    document.body.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
    if (target.matches("button[data-copy]")) copy(target);
    if (target.matches("button[data-format]")) save(target);
    if (target.matches("button[data-presses]")) document.querySelector(`.st-key-${target.dataset.presses} button`).click();
  });
}
