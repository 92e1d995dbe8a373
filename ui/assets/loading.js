// Marks the first page as loading until it can be shown in its final layout. The style in head.html hides it meanwhile.
(() => {
  const SOMETHING_TO_SHOW = ".js-plotly-plot, .pl-footer, .pl-problem, .stProgress";
  const ready = () =>
    document.querySelector(SOMETHING_TO_SHOW) &&
    !document.querySelector(".stSkeleton") && // holds the place of an element whose script is still on its way
    document.fonts.status === "loaded";
  const showOnceReady = () => {
    if (ready()) delete document.documentElement.dataset.loading;
    else setTimeout(showOnceReady, 25);
  };
  document.documentElement.dataset.loading = "";
  showOnceReady();
})();
