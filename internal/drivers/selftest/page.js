// Tells tapfarm what really arrived on the phone, which no fault in reading the screen can bend.
(() => {
  /** @param {string} id */
  const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  const pane = part("pane"),
    longPress = 500,
    swipeLength = 60;
  /** @type {string[]} */
  const events = [];
  const loaded = Date.now();
  let reports = 0;

  function report() {
    const state = {
      loaded,
      number: ++reports,
      events,
      text: part("text").value,
      x: Math.round(pane.scrollLeft),
      y: Math.round(pane.scrollTop),
      landscape: innerWidth > innerHeight,
    };
    fetch("report", { method: "POST", body: JSON.stringify(state) }).catch(() => {});
  }
  /** @param {string} event */
  function note(event) {
    events.push(event);
    report();
  }

  addEventListener("click", (event) => {
    const { id } = /** @type {Element} */ (event.target);
    if (id === "tap") part("tap").textContent = "Tap again";
    if (id === "next") history.pushState(null, "", "#next"); // Back skips an entry that no touch made
    // Typing taps the field unless it has the focus, and a browser may end a long press with a click.
    if (id === "text" || (id === "hold" && held)) return;
    note("a tap on " + (id || "the margin"));
  });
  // Safari sends clicks only to what listens for them.
  part("sheet").addEventListener("click", () => {});

  let held = false,
    began = { x: 0, time: 0 };
  function hold() {
    if (!held) note("a long press");
    held = true;
  }
  addEventListener(
    "touchstart",
    (event) => {
      held = false;
      began = { x: event.changedTouches[0].clientX, time: event.timeStamp };
    },
    { passive: true },
  );
  part("hold").addEventListener("contextmenu", (event) => {
    event.preventDefault();
    hold();
  });
  part("hold").addEventListener("touchend", (event) => event.timeStamp - began.time >= longPress && hold());
  part("strip").addEventListener("touchend", (event) => {
    const moved = event.changedTouches[0].clientX - began.x;
    if (Math.abs(moved) >= swipeLength) note(moved < 0 ? "a swipe left" : "a swipe right");
  });
  part("text").addEventListener("keydown", (event) => event.key === "Enter" && note("Enter"));
  part("text").addEventListener("input", report);
  addEventListener("popstate", () => note("Back"));
  addEventListener("resize", report);

  let resting = 0;
  pane.addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = setTimeout(report, 50);
  });
  pane.scrollTo(2500, 3500); // with room on every side
  report();
})();
