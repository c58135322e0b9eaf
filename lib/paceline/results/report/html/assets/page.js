// Starts the page. A widget adds itself as Paceline.widgets.NAME = (element, data) => { ... }.
const Paceline = (window.Paceline = { widgets: {} });

Paceline.button = (label, action) => {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "action",
    textContent: label,
  });
  button.addEventListener("click", action);
  return button;
};

Paceline.start = () => {
  const root = document.documentElement;

  const switchTheme = () => {
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  };

  // If one figure fails, the others are still drawn.
  const draw = async (figure) => {
    const element = figure.querySelector(".drawing");
    try {
      const data = JSON.parse(figure.querySelector("script").textContent);
      await (figure.dataset.widget
        ? Paceline.widgets[figure.dataset.widget](element, data)
        : Paceline.chart(figure, data));
    } catch (error) {
      element.textContent = `This figure could not be drawn: ${error.message}`;
      console.error(error);
    }
  };

  const drawAll = async () => {
    for (const figure of document.querySelectorAll("figure.chart, figure.widget")) {
      await draw(figure);
      await new Promise((resolve) => setTimeout(resolve));
    }
  };

  // Opens all folded parts while the page is printed.
  const unfoldForPrint = () => {
    const folded = [...document.querySelectorAll("details:not([open])")];
    folded.forEach((details) => (details.open = true));
    addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), {
      once: true,
    });
  };

  document.querySelector("header").append(Paceline.button("Light / dark", switchTheme));
  document.querySelectorAll(".table table").forEach(Paceline.sortable);
  addEventListener("beforeprint", unfoldForPrint);
  Paceline.drawn = drawAll();
};
