// Saves the chart above a "PNG" or "SVG" button. Plotly's own toolbar offers one format, and no keyboard access.
if (!window.parityLab) {
  window.parityLab = true;
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-format]");
    const chart = button?.closest('[class*="st-key-chart-"]').querySelector(".js-plotly-plot");
    if (!chart) return;
    const { format, title, filename } = button.dataset;
    const page = getComputedStyle(document.querySelector(".stApp"));
    const layout = {
      ...chart.layout,
      paper_bgcolor: page.backgroundColor,
      title: { text: title, x: 0.01, y: 0.98, yanchor: "top", yref: "container", font: { size: 15, color: page.color } },
      margin: { ...chart.layout.margin, t: 110 },
    };
    const size = { width: 1100, height: chart.clientHeight + 110, scale: format === "png" ? 2 : 1 };
    window.Plotly.downloadImage({ data: chart.data, layout }, { format, filename, ...size });
  });
}
