// The flame graph, with callers above what they call. Its colours suit dark text in either theme.
Paceline.profile.Flame = class {
  static ROW = 18;
  static NARROWEST = 1.5;
  static APP = "#ffbf69";
  static PLAIN = "#d5d9e0";
  static MATCH = "#e9a3f0";

  constructor(root, data) {
    const { element } = Paceline.profile;
    this.data = data;
    this.canvas = element("canvas", {
      role: "img",
      ariaLabel: "Flame graph. The call tree below has the same figures.",
    });
    this.box = element("div", { className: "profile-flame" }, this.canvas);
    this.reset = Paceline.button("Reset zoom", () => this.zoom(0));
    root.append(element("div", { className: "profile-bar" }, this.legend(), this.reset), this.box);
    this.canvas.addEventListener("mousemove", (event) => {
      const node = this.at(event);
      Paceline.tooltip(event, node === undefined ? null : this.stacks.describe(node));
    });
    this.canvas.addEventListener("mouseleave", (event) => Paceline.tooltip(event, null));
    this.canvas.addEventListener("click", (event) => this.zoom(this.at(event) ?? this.focus));
    new ResizeObserver(() => this.box.clientWidth !== this.width && this.draw()).observe(this.box);
  }

  legend() {
    const { element } = Paceline.profile;
    const { APP, PLAIN, MATCH } = this.constructor;
    const colours = this.data.sides
      ? { slower: this.changeColour(1), faster: this.changeColour(-1), "no proven change": PLAIN }
      : { "your app": APP, "gems and Ruby's library": this.gemColour(35), "C code and GC": PLAIN };
    const entries = Object.entries({ ...colours, "search match": MATCH }).map(([name, colour]) =>
      element("li", {}, element("i", { style: `background: ${colour}` }), name),
    );
    return element("ul", { className: "profile-legend", ariaLabel: "Colours" }, ...entries);
  }

  // A deep stack of middleware would fill the view, so it opens where the tree first branches.
  show(stacks) {
    this.stacks = stacks;
    this.current = null;
    this.zoom(0);
    let node = 0;
    while (stacks.share(stacks.below[node][0]) > 0.7) node = stacks.below[node][0];
    this.box.scrollTop = (stacks.depth[node] - 3) * this.constructor.ROW;
  }

  // Scrolls to a node and outlines it.
  reveal(node) {
    this.current = node;
    this.zoom(0);
    this.box.scrollTop = this.stacks.depth[node] * this.constructor.ROW - this.box.clientHeight / 2;
  }

  zoom(node) {
    this.focus = node;
    this.reset.disabled = node === 0;
    this.draw();
  }

  at(event) {
    const row = this.rows[Math.floor(event.offsetY / this.constructor.ROW)] ?? [];
    return row.find(
      ([, left, width]) => event.offsetX >= left && event.offsetX < left + width,
    )?.[0];
  }

  // For each depth: the nodes that are wide enough, each with its left edge and its width.
  layOut() {
    const { stacks, width, focus } = this;
    const rows = [];
    for (let node = focus; node >= 0; node = stacks.parents[node]) rows.unshift([[node, 0, width]]);
    for (let row = rows.at(-1); row.length;) {
      row = row.flatMap(([node, left]) => this.boxes(node, left));
      if (row.length) rows.push(row);
    }
    return rows;
  }

  boxes(parent, left) {
    const all = this.stacks.below[parent].map((node) => {
      const width = this.stacks.share(node, this.focus) * this.width;
      left += width;
      return [node, left - width, width];
    });
    return all.filter(([, , width]) => width >= this.constructor.NARROWEST);
  }

  draw() {
    const { ROW } = this.constructor;
    this.width = this.box.clientWidth;
    // Browsers refuse a canvas that is much taller.
    this.rows = this.layOut().slice(0, Math.floor(30000 / ROW / devicePixelRatio));
    const height = this.rows.length * ROW;
    Object.assign(this.canvas, {
      width: this.width * devicePixelRatio,
      height: height * devicePixelRatio,
    });
    this.canvas.style.height = `${height}px`;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px ui-monospace, Menlo, Consolas, monospace";
    const letter = pen.measureText("m").width;
    this.rows.forEach((row, depth) =>
      row.forEach(([node, left, width]) => {
        pen.fillStyle = this.colour(node);
        pen.fillRect(left, depth * ROW, width - 0.5, ROW - 1);
        const [name] = this.stacks.frame(node);
        const room = Math.floor((width - 6) / letter);
        pen.fillStyle = "#1a202b";
        if (node === this.current)
          pen.strokeRect(left + 0.5, depth * ROW + 0.5, width - 1, ROW - 2);
        if (room > 2)
          pen.fillText(
            name.length > room ? `\u2026${name.slice(1 - room)}` : name,
            left + 3,
            depth * ROW + 12.5,
          );
      }),
    );
  }

  colour(node) {
    const { APP, PLAIN, MATCH } = this.constructor;
    const { stacks } = this;
    const origin = stacks.frame(node)[2];
    if (stacks.found.matches[node]) return MATCH;
    if (this.data.sides) {
      const change = stacks.moved[node] / (stacks.total[node] || 1);
      return change === 0 ? PLAIN : this.changeColour(change);
    }
    if (origin === this.data.app) return APP;
    if (!origin) return PLAIN;

    const hash = [...origin].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 80, 0);
    return this.gemColour(hash);
  }

  changeColour(change) {
    return `hsl(${change > 0 ? "22 95%" : "160 55%"} ${88 - 28 * Math.sqrt(Math.abs(change))}%)`;
  }

  gemColour(hash) {
    return `hsl(${170 + hash} 50% 80%)`;
  }
};
