// The collapsible call tree. Only visible rows are in the page, so a large tree stays fast.
Paceline.profile.CallTree = class {
  static ROW = 24;
  static SIGHT = 24;
  static THRESHOLDS = [0, 0.0001, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1];
  static made = 0;

  constructor(root, data) {
    const { element } = Paceline.profile;
    const { THRESHOLDS } = this.constructor;
    this.data = data;
    this.id = `profile-${this.constructor.made++}`;
    this.threshold = element("input", {
      type: "range",
      name: "threshold",
      min: 0,
      max: THRESHOLDS.length - 1,
      value: 4,
    });
    this.status = element("output");
    this.sheet = element("div", { className: "profile-rows" });
    this.box = element(
      "div",
      { className: "profile-tree", role: "tree", tabIndex: 0, ariaLabel: "Call tree" },
      this.sheet,
    );
    const titles = data.sides ? [...data.sides, "change"] : ["of all", "of caller", data.unit];
    root.classList.toggle("profile-sides", Boolean(data.sides));
    root.append(
      element(
        "div",
        { className: "profile-bar" },
        Paceline.button("Expand all", () => this.fold(1)),
        Paceline.button("Collapse all", () => this.fold(0)),
        element("label", {}, "Hide small calls ", this.threshold),
        this.status,
      ),
      element(
        "div",
        { className: "profile-row profile-head" },
        ...[...titles, data.counted, "method"].map((title) => element("span", { title }, title)),
      ),
      this.box,
    );
    this.threshold.addEventListener("input", () => this.list());
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.box.addEventListener("click", (event) => {
      const row = event.target.closest("[data-node]");
      const selecting = !getSelection().isCollapsed && this.box.contains(getSelection().anchorNode);
      if (row && !selecting) this.select(Number(row.dataset.node), !this.open[row.dataset.node]);
    });
  }

  // It opens down to the matches of a search. Without any, it opens along the costliest path.
  show(stacks) {
    const { leads, matches, hits } = stacks.found;
    this.stacks = stacks;
    this.open = Uint8Array.from(leads, (count, node) => count > matches[node]);
    this.drawn = new Map();
    this.sheet.replaceChildren();
    this.current = 0;
    if (!hits.length) this.openCostliest();
    this.list();
    this.select(0);
  }

  // In a difference, the costliest path is that of the greatest change.
  openCostliest() {
    const { stacks } = this;
    const cost = (node) =>
      stacks.moved[0] ? Math.abs(stacks.moved[node] / stacks.moved[0]) : stacks.share(node);
    let node = 0;
    while (node !== undefined) {
      this.open[node] = 1;
      node = stacks.below[node].find((child) => cost(child) > 0.2);
    }
  }

  // Shows a node in the middle of the box, with what it calls.
  reveal(node) {
    for (let above = node; above >= 0; above = this.stacks.parents[above]) this.open[above] = 1;
    this.list();
    this.box.scrollTop = this.rows.indexOf(node) * this.constructor.ROW - this.box.clientHeight / 2;
    this.select(node);
  }

  fold(open) {
    this.open.fill(open)[0] = 1;
    this.list();
  }

  // A search finds what the threshold would hide.
  shown(node) {
    const { stacks } = this;
    return stacks.below[node].filter(
      (child) => stacks.found.leads[child] > 0 || stacks.share(child) >= this.least,
    );
  }

  // A chain of only children is indented just once, or a deep stack would run off the page.
  list() {
    this.least = this.constructor.THRESHOLDS[this.threshold.value];
    this.rows = [];
    this.indent = new Int32Array(this.open.length);
    for (const left = [[0, true]]; left.length;) {
      const [node, hasSiblings] = left.pop();
      const children = this.open[node] ? this.shown(node) : [];
      this.rows.push(node);
      for (const child of children.reverse()) {
        this.indent[child] = this.indent[node] + (children.length > 1 || hasSiblings);
        left.push([child, children.length > 1]);
      }
    }
    if (!this.rows.includes(this.current)) this.current = 0;
    const count = this.rows.length.toLocaleString("en");
    this.status.textContent = `${this.least * 100}% and more: ${count} rows`;
    this.sheet.style.height = `${this.rows.length * this.constructor.ROW}px`;
    this.draw();
  }

  select(node, open) {
    const { ROW } = this.constructor;
    this.current = node;
    if (open !== undefined) {
      this.open[node] = open;
      this.list();
    }
    const top = this.rows.indexOf(node) * ROW;
    this.box.scrollTop = Math.min(
      top,
      Math.max(this.box.scrollTop, top + ROW - this.box.clientHeight),
    );
    this.draw();
  }

  press(event) {
    const { current, rows } = this;
    const step = (by) =>
      this.select(rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(current) + by))]);
    const [child] = this.shown(current);
    const open = this.open[current] && child !== undefined;
    const toggle = () => this.select(current, !open);
    const action = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(18),
      PageUp: () => step(-18),
      Home: () => step(-Infinity),
      End: () => step(Infinity),
      Enter: toggle,
      " ": toggle,
      ArrowRight: () => (open ? this.select(child) : toggle()),
      ArrowLeft: () => (open ? toggle() : this.select(Math.max(0, this.stacks.parents[current]))),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;

    event.preventDefault();
    action();
  }

  // A row that stays in sight keeps its element, so that text in it can be selected.
  draw() {
    const { ROW, SIGHT } = this.constructor;
    const first = Math.floor(this.box.scrollTop / ROW);
    const visible = this.rows.slice(first, first + SIGHT);
    for (const [node, row] of this.drawn) if (!visible.includes(node)) row.remove();
    this.drawn = new Map(visible.map((node) => [node, this.drawn.get(node) ?? this.row(node)]));
    // The indentation that all these rows share is left out, or it would hide the names.
    const shared = Math.min(...visible.map((node) => this.indent[node]));
    visible.forEach((node, place) => {
      const row = this.drawn.get(node);
      const there = this.sheet.children[place] ?? null;
      if (there !== row) this.sheet.insertBefore(row, there);
      row.ariaSelected = node === this.current;
      row.ariaExpanded = this.shown(node).length ? Boolean(this.open[node]) : null;
      row.style.setProperty("--indent", this.indent[node] - shared);
    });
    this.sheet.style.paddingTop = `${first * ROW}px`;
    this.box.setAttribute("aria-activedescendant", `${this.id}-${this.current}`);
  }

  row(node) {
    const { element, percent } = Paceline.profile;
    const { stacks } = this;
    const [name, place, origin] = stacks.frame(node);
    const parent = Math.max(0, stacks.parents[node]);
    const figures = this.data.sides
      ? stacks.sides(node)
      : [
          percent(stacks.share(node)),
          percent(stacks.share(node, parent)),
          stacks.amount(stacks.total[node]),
        ];
    const [, modules, rest] = name.match(/^((?:\w+::)*)(.*)$/s);
    const title = element(
      stacks.found.matches[node] ? "mark" : "span",
      { className: origin === this.data.app ? "profile-own" : "" },
      element("span", { className: "profile-modules" }, modules),
      rest,
    );
    const label = element(
      "span",
      { className: "profile-name" },
      title,
      " ",
      element("small", {}, stacks.found.places.get(node) || place || origin || ""),
    );
    const cells = [...figures, stacks.count[node].toLocaleString("en")].map((text) =>
      element("span", {}, text),
    );
    const row = element(
      "div",
      {
        id: `${this.id}-${node}`,
        className: "profile-row",
        role: "treeitem",
        ariaLevel: stacks.depth[node] + 1,
      },
      ...cells,
      label,
    );
    const cost = this.data.sides
      ? stacks.moved[node] / (stacks.total[node] || 1)
      : stacks.share(node);
    row.dataset.node = node;
    row.style.setProperty("--cost", `${Math.sqrt(Math.abs(cost)) * 45}%`);
    row.style.setProperty("--tint", cost < 0 ? "var(--better)" : "var(--worse)");
    return row;
  }
};
