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
  const { element, Stacks, Flame, CallTree } = Paceline.profile;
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
    placeholder: "method or file",
  });
  const found = element("output");
  const filters = element("div", { className: "profile-bar" });
  if (endpoints.length > 1) filters.append(labelled("Endpoint", endpoint));
  if (threads.length > 1) filters.append(labelled("Thread", thread));
  if (data.frames.some((frame) => frame[2] === data.app))
    filters.append(element("label", {}, appOnly, " App frames only"));
  filters.append(labelled("Search", search), found);
  root.append(filters);

  const views = [new Flame(root, data), new CallTree(root, data)];
  let stacks;

  const find = () => {
    const share = stacks.search(search.value);
    found.textContent = search.value.trim() ? `${Paceline.profile.percent(share)} matches` : "";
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
    views.forEach((view) => view.show(stacks));
  };

  [endpoint, thread, appOnly].forEach((control) => control.addEventListener("change", filter));
  search.addEventListener("input", () => {
    find();
    views.forEach((view) => view.searched());
  });
  filter();
};
