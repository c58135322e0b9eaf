// The flame graph, with callers above what they call. Its colours suit dark text in either theme.
Paceline.profile.Flame = class {
  static ROW = 18;
  static NARROWEST = 1.5;

  constructor(root, data) {
    const { element } = Paceline.profile;
    this.data = data;
    this.canvas = element("canvas", {
      role: "img",
      ariaLabel: "Flame graph. The call tree below has the same figures.",
    });
    this.box = element("div", { className: "profile-flame" }, this.canvas);
    root.append(this.box);
    this.canvas.addEventListener("mousemove", (event) => {
      const node = this.at(event);
      Paceline.tooltip(event, node === undefined ? null : this.stacks.describe(node));
    });
    this.canvas.addEventListener("mouseleave", (event) => Paceline.tooltip(event, null));
    this.canvas.addEventListener("click", (event) => this.zoom(this.at(event) ?? this.focus));
    new ResizeObserver(() => this.box.clientWidth !== this.width && this.draw()).observe(this.box);
  }

  // A deep stack of middleware would fill the view, so it opens where the tree first branches.
  show(stacks) {
    this.stacks = stacks;
    this.zoom(0);
    let node = 0;
    while (stacks.share(stacks.below[node][0]) > 0.7) node = stacks.below[node][0];
    this.box.scrollTop = (stacks.depth[node] - 3) * this.constructor.ROW;
  }

  searched() {
    this.draw();
  }

  zoom(node) {
    this.focus = node;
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
    const { stacks } = this;
    const origin = stacks.frame(node)[2];
    if (stacks.matches[node]) return "#e9a3f0";
    if (this.data.sides) {
      const change = stacks.moved[node] / (stacks.total[node] || 1);
      return change === 0
        ? "#d5d9e0"
        : `hsl(${change > 0 ? "22 95%" : "160 55%"} ${88 - 28 * Math.sqrt(Math.abs(change))}%)`;
    }
    if (origin === this.data.app) return "#ffbf69";
    if (!origin) return "#d5d9e0";

    const hash = [...origin].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 80, 0);
    return `hsl(${170 + hash} 50% 80%)`;
  }
};
