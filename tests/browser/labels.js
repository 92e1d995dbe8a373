// Lists the labels under `root` that print over each other, leave their chart or their column, or are too small to read.
(root) => {
  const boxOf = (node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const { left, right, top, bottom, height } = range.getBoundingClientRect();
    const slack = 0.15 * height; // a line's box is taller than its letters
    return { left: left + 0.5, right: right - 0.5, top: top + slack, bottom: bottom - slack };
  };
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;

  const labels = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: holder } = texts.currentNode;
    const frame = holder.closest(".main-svg, .pl-head, .pl-embed-heading");
    if (frame && data.trim()) labels.push({ text: data.trim(), box: boxOf(texts.currentNode), holder, frame });
  }

  const faults = labels.length ? [] : ["there are no labels"];
  labels.forEach(({ text, box, holder, frame }, i) => {
    const style = getComputedStyle(holder);
    if (style.display === "none" || holder.closest("text")?.style.display === "none") faults.push(`“${text}” is hidden`);
    else if (!inside(box, frame.getBoundingClientRect()) || text.includes("…")) faults.push(`“${text}” is cut`);
    if (parseFloat(style.fontSize) < 12) faults.push(`“${text}” is too small`);
    for (const other of labels.slice(0, i)) if (overlap(box, other.box)) faults.push(`“${text}” is over “${other.text}”`);
  });
  return faults;
}
