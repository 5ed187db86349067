() => {
  const root = document.querySelector("dialog[open]") ?? document.querySelector("#app");
  const faults = [];
  const isShown = (element) =>
    element.checkVisibility() && !element.closest("svg, option, .spoken, .heading h1, [role=tooltip]");
  const overlaps = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;

  /** Give the part of a line of text that is not scrolled away, and note if any is cut off. */
  function visiblePart(node, { left, right, top, bottom }) {
    let scrolls = false;
    for (let outer = node.parentElement; outer; outer = outer.parentElement) {
      const [style, box] = [getComputedStyle(outer), outer.getBoundingClientRect()];
      const isFrame = style.overflowX !== "visible" || outer.matches("button, .card, .ahead");
      if (!isFrame || style.display === "contents") continue;
      scrolls ||= style.overflowY === "auto";
      const sticksOut = !scrolls && (top < box.top - 3 || bottom > box.bottom + 3);
      if (sticksOut || left < box.left - 1 || right > box.right + 1)
        faults.push(`cut: ${node.data}`);
      [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
      if (outer === root) break;
    }
    return { node, left, right, top, bottom };
  }

  scrollTo(0, 0);
  const [walker, range] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), new Range()];
  const lines = [];
  for (let node; (node = walker.nextNode());) {
    if (!node.data.trim() || !isShown(node.parentElement)) continue;
    for (const { 0: word, index } of node.data.matchAll(/\p{L}+/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (range.getClientRects().length > 1) faults.push(`broken: ${word}`);
    }
    range.selectNodeContents(node);
    lines.push(...[...range.getClientRects()].flatMap((line) => visiblePart(node, line) ?? []));
  }
  lines.forEach((line, at) => {
    for (const other of lines.slice(0, at))
      if (other.node !== line.node && overlaps(line, other))
        faults.push(`overlap: ${line.node.data} / ${other.node.data}`);
  });

  const cards = [...root.querySelectorAll(".card")].filter(isShown);
  cards.forEach((card, at) => {
    for (const other of cards.slice(0, at))
      if (overlaps(card.getBoundingClientRect(), other.getBoundingClientRect()))
        faults.push(`covered: ${card.className} / ${other.className}`);
  });

  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  for (const field of [...root.querySelectorAll("select, [placeholder]")].filter(isShown)) {
    const style = getComputedStyle(field);
    const text = field.selectedOptions?.[0].text ?? (field.value || field.placeholder);
    const arrow = field.options ? 16 : 0;
    pen.font = `${style.fontSize} ${style.fontFamily}`;
    // Whether an input's clientWidth has its padding depends on Chromium's version.
    const edges = 2 * (parseFloat(style.borderLeftWidth) + parseFloat(style.paddingLeft));
    const room = field.offsetWidth - edges - arrow;
    if (pen.measureText(text).width > room) faults.push(`cut: ${text}`);
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...faults, "the page is too wide"] : faults;
};
