// Draws a Vega-Lite chart as wide as its figure.
// Its colours are CSS variables, so a change of theme or printing needs no redraw.
Paceline.chart = (() => {
  const SYMBOL_WIDTH = 26;
  const NARROW = 460;
  const font = getComputedStyle(document.body).fontFamily;
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), {
    font: `12px ${font}`,
  });

  // The names in a spec's legend, to fit them into columns.
  const legendNames = (spec) => {
    const color = spec.encoding?.color;
    const values = Array.isArray(spec.data?.values) ? spec.data.values : [];
    const own = color?.field
      ? (color.scale?.domain ?? values.map((row) => row[color.field] ?? ""))
      : [];
    return [
      ...[own].flat(),
      ...(spec.layer ?? []).flatMap((layer) => legendNames({ data: spec.data, ...layer })),
    ];
  };

  const config = (spec, width) => {
    const longest = legendNames(spec).reduce(
      (most, name) => Math.max(most, ruler.measureText(name).width),
      30,
    );
    const labels = {
      labelColor: "var(--muted)",
      titleColor: "var(--muted)",
      labelFontSize: 11,
      titleFontSize: 12,
      titleFontWeight: 400,
    };
    const lines = {
      gridColor: "var(--line)",
      domainColor: "var(--line)",
      tickColor: "var(--line)",
    };
    const columns = Math.max(1, Math.floor((width - 60) / (longest + SYMBOL_WIDTH)));
    return {
      font,
      background: null,
      view: { stroke: null, continuousHeight: 240 },
      mark: { color: "var(--series-1)" },
      text: { color: "var(--text)" },
      title: { color: "var(--text)" },
      header: labels,
      axis: { ...labels, ...lines, titlePadding: 8, labelPadding: 4, labelSeparation: 6 },
      axisQuantitative: { tickCount: 5 },
      axisY: { labelLimit: Math.max(100, width * 0.4) },
      legend: {
        ...labels,
        labelColor: "var(--text)",
        labelFontSize: 12,
        orient: "top",
        offset: 14,
        rowPadding: 3,
        columns,
        labelLimit: width - 90,
      },
      range: { category: [1, 2, 3, 4, 5, 6, 7, 8, 0].map((index) => `var(--series-${index})`) },
    };
  };

  // A saved SVG has no CSS variables, so it gets the colours of the current theme.
  const standalone = (element) => {
    const style = getComputedStyle(element);
    const svg = element.querySelector("svg").cloneNode(true);
    for (const node of svg.querySelectorAll("*")) {
      for (const name of ["fill", "stroke"]) {
        const variable = node.getAttribute(name)?.match(/^var\((--[\w-]+)\)$/);
        if (variable) node.setAttribute(name, style.getPropertyValue(variable[1]).trim());
      }
    }
    svg.style.backgroundColor = style.getPropertyValue("--panel");
    return new XMLSerializer().serializeToString(svg);
  };

  const save = (figure) => {
    const href = URL.createObjectURL(
      new Blob([standalone(figure.querySelector(".drawing"))], { type: "image/svg+xml" }),
    );
    const name =
      figure
        .querySelector("h3")
        .textContent.toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "chart";
    Object.assign(document.createElement("a"), { href, download: `${name}.svg` }).click();
  };

  return async (figure, spec) => {
    const element = figure.querySelector(".drawing");
    const single = spec.mark || spec.layer;
    let view, width;
    element.classList.toggle("fitted", Boolean(single));

    const draw = () => {
      if (width === element.clientWidth || !element.clientWidth) return;

      width = element.clientWidth;
      const fitted = single ? { width, autosize: { type: "fit-x", contains: "padding" } } : {};
      const narrow = width < NARROW ? spec.usermeta?.narrow : {};
      const compiled = vegaLite.compile(structuredClone({ ...spec, ...narrow, ...fitted }), {
        config: config(spec, width),
      }).spec;
      view?.finalize();
      view = new vega.View(vega.parse(compiled), {
        renderer: "svg",
        container: element,
        hover: true,
      });
      return view
        .tooltip((_handler, event, _item, value) => Paceline.tooltip(event, value))
        .runAsync();
    };

    await draw();
    figure.querySelector("figcaption").prepend(Paceline.button("Save SVG", () => save(figure)));
    new ResizeObserver(() => requestAnimationFrame(draw)).observe(element);
  };
})();
