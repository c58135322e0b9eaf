// The tree of the samples that pass the filters.
// Node 0 is the root, and a parent comes before its children.
Paceline.profile.Stacks = class {
  constructor(data, groups, appOnly, units) {
    Object.assign(this, { data, groups, units, parents: [-1], funcs: [-1] });
    const nodes = (this.nodes = this.place(appOnly));
    for (const name of ["total", "own", "count", "after", "moved"])
      this[name] = new Float64Array(this.parents.length);

    for (let at = 0; at < data.samples.length; at += 4) {
      const [source, group, weight, count] = data.samples.slice(at, at + 4);
      if (!groups[group]) continue;

      const node = nodes[source];
      this.own[node] += weight;
      if (data.counted === "samples" || this.funcs[node] === data.funcs[source])
        this.count[node] += count;
      if (data.groups[group][1] === "after") this.after[node] += weight;
    }
    for (const [source, change] of data.moved ?? []) this.moved[nodes[source]] += change;
    this.total.set(this.own);
    this.addUp([
      this.total,
      this.after,
      this.moved,
      ...(data.counted === "samples" ? [this.count] : []),
    ]);
    this.link();
  }

  // Without the libraries' frames, their time goes to the app's frame that called them.
  place(appOnly) {
    const { parents, funcs, frames, app } = this.data;
    const known = new Map();
    const nodes = new Int32Array(parents.length);
    parents.forEach((parent, source) => {
      const above = parent < 0 ? 0 : nodes[parent];
      if (appOnly && frames[funcs[source]][2] !== app) return (nodes[source] = above);

      const key = above * frames.length + funcs[source];
      if (!known.has(key)) {
        known.set(key, this.parents.length);
        this.parents.push(above);
        this.funcs.push(funcs[source]);
      }
      nodes[source] = known.get(key);
    });
    return nodes;
  }

  addUp(columns) {
    for (const column of columns) {
      for (let node = column.length - 1; node > 0; node--)
        column[this.parents[node]] += column[node];
    }
  }

  link() {
    this.below = this.parents.map(() => []);
    this.depth = new Int32Array(this.parents.length);
    for (let node = 1; node < this.parents.length; node++) {
      this.depth[node] = this.depth[this.parents[node]] + 1;
      if (this.total[node] > 0 || this.count[node] > 0) this.below[this.parents[node]].push(node);
    }
    for (const children of this.below)
      if (children.length > 1) children.sort((one, other) => this.total[other] - this.total[one]);
  }

  frame(node) {
    return this.data.frames[this.funcs[node]] ?? ["all", "", null];
  }

  share(node, of = 0) {
    return this.total[node] / (this.total[of] || 1);
  }

  amount(weight) {
    return Paceline.profile.number(weight / this.units);
  }

  // The baseline's, the variant's, and the change.
  sides(node) {
    const before = this.total[node] - this.after[node];
    return [
      this.amount(before),
      this.amount(this.after[node]),
      (this.after[node] > before ? "+" : "") + this.amount(this.after[node] - before),
    ];
  }

  describe(node) {
    const { unit, sides, counted } = this.data;
    const [name, place, origin] = this.frame(node);
    const share = Paceline.profile.percent(this.share(node));
    const figures = sides
      ? this.sides(node).map((value, index) => `${sides[index] ?? "change"}: ${value} ${unit}`)
      : [
          `${this.amount(this.total[node])} ${unit}, ${share} of all`,
          `own: ${this.amount(this.own[node])} ${unit}`,
          `${counted}: ${this.count[node]}`,
        ];
    return [name, place || origin, ...figures].filter(Boolean).join("\n");
  }
};
