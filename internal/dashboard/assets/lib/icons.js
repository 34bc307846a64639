// Line drawings on a 24 by 24 grid.
const paths = {
  runs: "M4 6h16v12H4zM8 6v12M16 6v12M4 12h4M16 12h4",
  tests: "M6 3h8l4 4v14H6zM9 12h6M9 16h6",
  heals: "M4 8h13l-3-3M20 16H7l3 3",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 3-3 4 4M15 9h.01",
  memory: "M4 8l8-4 8 4-8 4zM4 12l8 4 8-4M4 16l8 4 8-4",
  trends: "M4 4v16h16M8 15l4-5 3 3 5-6",
  phone: "M9 3h6a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 18h2",
  browser: "M3 5h18v14H3zM3 9h18",
  live: "M6 4l13 7-6 2-2 6z",
  model: "M12 3l2 7 7 2-7 2-2 7-2-7-7-2 7-2z",
  explore: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM15.5 8.5l-2 5-5 2 2-5z",
  agents: "M4 5h16v6H4zM4 13h16v6H4zM8 8h.01M8 16h.01",
  theme: "M12 3a9 9 0 1 0 9 9 7 7 0 0 1-9-9z",
  keys: "M3 7h18v10H3zM7 11h.01M12 11h.01M17 11h.01M8 14h8",
  token: "M8 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM11 12h10M17 12v3M21 12v2",
  leave: "M10 4H5v16h5M10 12h10l-3-3M20 12l-3 3",
  play: "M8 5l11 7-11 7z",
  plus: "M12 5v14M5 12h14",
  download: "M12 4v11l-4-4M12 15l4-4M5 20h14",
  passed: "M6 12.5l4 4 8-9",
  failed: "M7 7l10 10M17 7L7 17",
  error: "M12 6v7M12 18h.01",
  healed: "M5 13c3-6 5-2 7-1s4 4 7-1",
  flaky: "M5 14l4-6 5 8 5-6",
  skipped: "M7 12h10",
  cancelled: "M7 12h10",
  queued: "M12 7v5l3 2",
  running: "M12 5a7 7 0 0 1 7 7",
};

/** @typedef {keyof typeof paths} Name */

/** @param {Name} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", paths[name] ?? "");
  return svg;
}
