// A click on a heading sorts by that column, and another click reverses the order.
// A figure is sorted by its data-sort attribute. Cells without one go last.
Paceline.sortable = (table) => {
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator("en", { numeric: true });

  const sort = (heading, column) => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const rows = [...body.rows];
    const text = (row) => row.cells[column].textContent;
    const figure = (row) => Number(row.cells[column].dataset.sort);
    const byWords = (one, other) => direction * collator.compare(text(one), text(other));
    const byFigure = (one, other) => {
      const [left, right] = [figure(one), figure(other)];
      return isNaN(left) || isNaN(right) ? isNaN(left) - isNaN(right) : direction * (left - right);
    };
    const hasFigures = rows.some((row) => !isNaN(figure(row)));

    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    body.append(...rows.sort(hasFigures ? byFigure : byWords));
  };

  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => sort(heading, column));
  });
};
