// A profile as a flame graph and a call tree, under one row of filters.
// With `sides`, it shows the difference between two profiles.
Paceline.profile = {
  element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  },

  percent: (share) => `${(share * 100).toFixed(1)}%`,

  number: (value) =>
    value.toLocaleString(
      "en",
      Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
    ),
};

Paceline.widgets.profile = (root, data) => {
  const { element, percent, Stacks, Search, Flame, CallTree } = Paceline.profile;
  const labelled = (text, control) => element("label", {}, text, " ", control);
  const choice = (name, all, options) =>
    element(
      "select",
      { name },
      ...[["", all], ...options].map(([value, textContent]) =>
        element("option", { value, textContent }),
      ),
    );

  const threads = data.sides ? [] : [...new Set(data.groups.map(([, thread]) => thread))].sort();
  const endpoints = data.endpoints ?? [];
  const endpoint = choice(
    "endpoint",
    "all",
    endpoints.map(([, name], index) => [index, name]),
  );
  const thread = choice(
    "thread",
    "all",
    threads.map((name, index) => [index, name]),
  );
  const appOnly = element("input", { type: "checkbox", name: "app" });
  const search = element("input", {
    type: "search",
    name: "search",
    placeholder: "method, file or file:line",
  });
  const found = element("output");
  const previous = Paceline.button("Previous", () => step(-1));
  const next = Paceline.button("Next", () => step(1));
  const filters = element("div", { className: "profile-bar" });
  if (endpoints.length > 1) filters.append(labelled("Endpoint", endpoint));
  if (threads.length > 1) filters.append(labelled("Thread", thread));
  if (data.frames.some((frame) => frame[2] === data.app))
    filters.append(element("label", {}, appOnly, " App frames only"));
  const finder = element("div", { className: "profile-bar" }, labelled("Search", search));
  if (data.costliest) {
    const findCostliest = () => {
      search.value = data.costliest;
      find();
    };
    finder.append(Paceline.button("Costliest line", findCostliest));
  }
  finder.append(element("span", { className: "profile-found" }, previous, next, found));
  root.append(filters, finder);

  const views = [new Flame(root, data), new CallTree(root, data)];
  let stacks, position;

  const summary = () => {
    const { searching, hits, matched } = stacks.found;
    if (!searching) return "";
    if (!hits.length) return "No match";

    return `Match ${position + 1} of ${hits.length}, ${percent(matched)} in all`;
  };

  // Moves through the matches, the costliest first.
  const step = (by) => {
    const { hits } = stacks.found;
    if (hits.length) {
      position = (position + by + hits.length) % hits.length;
      views.forEach((view) => view.reveal(hits[position]));
    }
    found.textContent = summary();
    previous.hidden = next.hidden = hits.length < 2;
  };

  const find = () => {
    stacks.found = new Search(stacks, search.value);
    views.forEach((view) => view.show(stacks));
    position = 0;
    step(0);
  };

  const filter = () => {
    const chosen = endpoints[endpoint.value];
    const wanted = ([index, name]) =>
      (!chosen || chosen[0] === index) && (thread.value === "" || threads[thread.value] === name);
    stacks = new Stacks(
      data,
      data.groups.map(wanted),
      appOnly.checked,
      chosen ? chosen[2] : data.units,
    );
    find();
  };

  [endpoint, thread, appOnly].forEach((control) => control.addEventListener("change", filter));
  search.addEventListener("input", find);
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
  });
  filter();
};
