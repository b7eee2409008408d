// Zooms and pans a drawing. It is a box that scrolls, so a finger and a wheel work as they do anywhere.
class Viewport {
  // `least` is the scale to begin with, if the whole would be smaller. On a wide screen it may be `tallest` pixels
  // high, however low the window. `onZoom` is told each new scale.
  constructor(parent, [left, top, width, height], {least, most, tallest, onZoom}) {
    Object.assign(this, {left, top, width, height, least, most, tallest, onZoom, scale: 0});
    this.frame = element("div", parent, "frame");
    this.svg = shape("svg", this.frame, {viewBox: [left, top, width, height].join(" "), "aria-hidden": true});
    this.hint = element("span", parent, "hint");
    this.#listen();
  }

  // Fits the drawing to the room that it has. It can only do so once it is on the page.
  resize() {
    const across = this.frame.offsetWidth,
      down = across < 600 ? Math.max(280, 0.62 * innerHeight) : Math.max(this.tallest, 0.84 * innerHeight);
    if (!across || across === this.across) return;
    this.across = across;
    this.whole = Math.min(across / this.width, down / this.height, this.most);
    const scale = 1.1 * this.whole < this.least ? this.least : this.whole;
    this.frame.style.height = `${Math.ceil(Math.min(down, scale * this.height))}px`;
    this.zoom(scale);
    this.centre(this.left + this.width / 2, this.top + this.height / 2);
  }

  // The point at (x, y) on the screen stays where it is.
  zoom(wanted, x, y) {
    const frame = this.frame.getBoundingClientRect(),
      before = this.svg.getBoundingClientRect();
    x ??= frame.left + frame.width / 2;
    y ??= frame.top + frame.height / 2;
    this.scale = Math.max(this.whole, Math.min(wanted, 3 * Math.max(this.least, this.whole)));
    this.svg.style.width = `${Math.floor(this.scale * this.width)}px`;
    this.svg.style.setProperty("--px", `${1 / this.scale}px`);
    this.frame.classList.toggle("zoomed", this.scale > this.whole);
    this.hint.textContent = this.scale > this.whole ? "Drag to see the rest" : "";
    const after = this.svg.getBoundingClientRect(),
      growth = after.width / before.width;
    this.frame.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
    this.onZoom(this.scale);
  }

  centre(x, y) {
    const {clientWidth, clientHeight} = this.frame;
    this.frame.scrollTo((x - this.left) * this.scale - clientWidth / 2, (y - this.top) * this.scale - clientHeight / 2);
  }

  // Pans only if one of the points is out of sight.
  reveal(points) {
    const {scrollLeft, scrollTop, clientWidth, clientHeight} = this.frame,
      margin = 36;
    const within = (at, size) => at > margin && at < size - margin;
    const seen = ([x, y]) =>
      within((x - this.left) * this.scale - scrollLeft, clientWidth) &&
      within((y - this.top) * this.scale - scrollTop, clientHeight);
    if (points.every(seen)) return;
    const middle = axis =>
      (Math.min(...points.map(point => point[axis])) + Math.max(...points.map(point => point[axis]))) / 2;
    this.centre(middle(0), middle(1));
    if (!seen(points.at(-1))) this.centre(...points.at(-1));
  }

  #listen() {
    const {frame} = this,
      on = (name, listener, options) => frame.addEventListener(name, listener, options);
    let dragged = 0,
      spread = 0;
    on("pointerdown", () => {
      dragged = 0;
    });
    on("pointermove", event => {
      if (event.pointerType !== "mouse" || event.buttons !== 1) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      frame.scrollBy(-event.movementX, -event.movementY);
    });
    on(
      "click",
      event => {
        if (dragged > 6) event.stopPropagation();
      },
      true,
    );
    on(
      "wheel",
      event => {
        if (!event.ctrlKey) return;
        event.preventDefault();
        this.zoom(
          this.scale * Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100),
          event.clientX,
          event.clientY,
        );
      },
      {passive: false},
    );
    const pinch = event => {
      if (event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      const [a, b] = event.touches,
        now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      if (event.type === "touchmove")
        this.zoom((this.scale * now) / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
      spread = now;
    };
    for (const name of ["touchstart", "touchmove"]) on(name, pinch, {passive: false});
    new ResizeObserver(() => this.resize()).observe(frame);
  }
}
