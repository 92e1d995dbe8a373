// Mends a link whose "&" a mail program wrote as "&amp;" or "&#38;", however many times over, before Streamlit reads it.
// The server could not: a browser takes all that follows "#" for a place on the page, and never sends it.
(() => {
  const ESCAPED = /([?&]|%26)(?:(?:amp|(?:#|%23)(?:0*38|x0*26))(?:;|%3B))+/gi;
  const given = location.search + location.hash;
  const mended = given.replace(ESCAPED, (_, separator) => (separator === "?" ? "?" : "&"));
  if (mended !== given) history.replaceState(history.state, "", location.pathname + mended);
})();
