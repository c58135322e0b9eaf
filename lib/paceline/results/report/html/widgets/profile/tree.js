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
    const titles = data.sides ? [...data.sides, "change"] : ["of all", "of parent", data.unit];
    root.append(
      element(
        "div",
        { className: "profile-bar" },
        Paceline.button("Expand all", () => this.fold(1)),
        Paceline.button("Collapse all", () => this.fold(0)),
        element("label", {}, "Threshold ", this.threshold),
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
      if (row) this.select(Number(row.dataset.node), !this.open[row.dataset.node]);
    });
  }

  // It opens along the costliest path, or in a difference along the greatest change.
  show(stacks) {
    this.stacks = stacks;
    this.open = new Uint8Array(stacks.parents.length);
    this.current = 0;
    const cost = (node) =>
      stacks.moved[0] ? Math.abs(stacks.moved[node] / stacks.moved[0]) : stacks.share(node);
    for (
      let node = 0;
      node !== undefined;
      node = stacks.below[node].find((child) => cost(child) > 0.2)
    )
      this.open[node] = 1;
    this.searched();
  }

  searched() {
    const { leads, matches, searching } = this.stacks;
    if (searching) leads.forEach((count, node) => (this.open[node] = count > matches[node]));
    this.list();
    this.select(this.rows.find((node) => matches[node]) ?? 0);
  }

  fold(open) {
    this.open.fill(open)[0] = 1;
    this.list();
  }

  // A search finds what the threshold would hide.
  shown(node) {
    const { stacks } = this;
    return stacks.below[node].filter(
      (child) => stacks.leads[child] > 0 || stacks.share(child) >= this.least,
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

  draw() {
    const { ROW, SIGHT } = this.constructor;
    const first = Math.floor(this.box.scrollTop / ROW);
    this.sheet.style.paddingTop = `${first * ROW}px`;
    this.sheet.replaceChildren(
      ...this.rows.slice(first, first + SIGHT).map((node) => this.row(node)),
    );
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
    const title = element(
      stacks.matches[node] ? "mark" : "span",
      { className: origin === this.data.app ? "profile-own" : "" },
      name,
    );
    const label = element(
      "span",
      { className: "profile-name" },
      title,
      " ",
      element("small", {}, place || origin || ""),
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
        ariaSelected: node === this.current,
        ariaExpanded: this.shown(node).length ? Boolean(this.open[node]) : null,
      },
      ...cells,
      label,
    );
    const cost = this.data.sides
      ? stacks.moved[node] / (stacks.total[node] || 1)
      : stacks.share(node);
    row.dataset.node = node;
    row.style.setProperty("--indent", this.indent[node]);
    row.style.setProperty("--cost", `${Math.sqrt(Math.abs(cost)) * 45}%`);
    row.style.setProperty("--tint", cost < 0 ? "var(--better)" : "var(--worse)");
    return row;
  }
};
