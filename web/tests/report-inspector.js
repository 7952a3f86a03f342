// For tests/suite/browser.rs: measures the report in each frame, then replaces the page with a line for each fault.

window.onload = () => {
  const frames = [...document.querySelectorAll("iframe")];
  /** @type {string[]} */
  const faults = [];
  for (const frame of frames) {
    const page = frame.contentDocument;
    /** @param {string} what */
    const fault = (what) => faults.push(`${frame.name}: ${what}`);
    for (const fold of page.querySelectorAll("details")) fold.open = true;
    if (page.documentElement.scrollWidth > page.documentElement.clientWidth) fault("it scrolls sideways");
    if (page.querySelector("script, img")) fault("text became markup");
    if (!page.querySelector(".panels svg")) fault("it has no figure");
    /** @type {(element: Element, property: "fill" | "backgroundColor") => boolean} */
    const isDark = (element, property) => parseInt(getComputedStyle(element)[property].slice(4), 10) < 128;
    const dark = frame.style.colorScheme === "dark";
    if (isDark(page.body, "backgroundColor") !== dark) fault("the background is wrong");
    for (const svg of page.querySelectorAll("svg")) {
      const edge = svg.getBoundingClientRect();
      /** @type {DOMRect[]} */
      const seen = [];
      if (edge.width < 0.85 * svg.viewBox.baseVal.width && svg.querySelector("text"))
        fault("a figure is too small to read");
      if (svg.closest(".panels") && svg.querySelectorAll("path").length < (svg.closest("#screen") ? 2 : 3))
        fault("a panel is empty");
      for (const text of svg.querySelectorAll("text")) {
        const box = text.getBoundingClientRect();
        const words = text.textContent;
        if (isDark(text, "fill") === dark) fault(`${words} has the background's shade`);
        if (box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom)
          fault(`${words} is clipped`);
        if (
          seen.some(
            (other) =>
              box.left < other.right &&
              other.left < box.right &&
              box.top < other.bottom &&
              other.top < box.bottom,
          )
        )
          fault(`${words} overlaps`);
        seen.push(box);
      }
    }
  }
  document.body.textContent = [`inspected ${frames.length}`, ...new Set(faults)].join("\n");
};
