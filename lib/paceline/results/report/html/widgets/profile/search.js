// The nodes that a search finds.
//
// `hits` lists them, the costliest first, and `matched` is their share of the total.
// `matches` marks them by node, and `leads` counts the matches at or below each node.
Paceline.profile.Search = class {
  constructor(stacks, text) {
    const wanted = text.trim().toLowerCase().replace(/^\.\//, "");
    this.stacks = stacks;
    this.searching = wanted !== "";
    this.matches = new Float64Array(stacks.parents.length);
    this.weights = new Map();
    this.places = new Map();

    const weight = this.searching ? (this.findLine(wanted) ?? this.findFrames(wanted)) : 0;
    this.matched = weight / (stacks.total[0] || 1);
    this.hits = [...this.weights.keys()];
    this.hits.sort((one, other) => this.weights.get(other) - this.weights.get(one));
    this.hits.forEach((node) => (this.matches[node] = 1));
    this.leads = this.matches.slice();
    stacks.addUp([this.leads]);
  }

  static ends(path, wanted) {
    return `/${path.toLowerCase()}`.endsWith(`/${wanted}`);
  }

  // A line has the same weight as in the report's table of lines. Null if it is no known line.
  findLine(wanted) {
    const { data, groups, nodes } = this.stacks;
    const lines = Object.entries(data.lines ?? {});
    const known = lines.filter(([place]) => this.constructor.ends(place, wanted));
    if (!known.length) return null;

    let sum = 0;
    for (const [place, samples] of known) {
      for (let at = 0; at < samples.length; at += 4) {
        const [source, group, weight] = samples.slice(at, at + 3);
        const node = nodes[source];
        if (!groups[group] || node === 0) continue;

        this.weights.set(node, (this.weights.get(node) ?? 0) + weight);
        this.places.set(node, place);
        sum += weight;
      }
    }
    return sum;
  }

  // A method's weight includes all that it calls.
  findFrames(wanted) {
    const { data, funcs, parents, own, total, count } = this.stacks;
    const named = data.frames.map(([name, place]) =>
      `${name} ${place}`.toLowerCase().includes(wanted),
    );
    const frames = named.includes(true) ? named : this.methodAt(wanted);
    const within = new Uint8Array(parents.length);
    let sum = 0;
    for (let node = 1; node < parents.length; node++) {
      const match = frames[funcs[node]] && (total[node] > 0 || count[node] > 0);
      if (match) this.weights.set(node, total[node]);
      within[node] = match || within[parents[node]];
      if (within[node]) sum += own[node];
    }
    return sum;
  }

  // Any other file:line finds the last method that starts before that line.
  methodAt(wanted) {
    const split = (place) => place.match(/^(.+):(\d+)$/)?.slice(1) ?? ["", NaN];
    const [file, line] = split(wanted);
    const starts = this.stacks.data.frames.map(([, place]) => {
      const [path, start] = split(place);
      return this.constructor.ends(path, file) && +start <= +line ? +start : 0;
    });
    const last = starts.reduce((most, start) => Math.max(most, start), 1);
    return starts.map((start) => start === last);
  }
};
