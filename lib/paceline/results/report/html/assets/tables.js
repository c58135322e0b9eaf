// A click on a heading sorts by that column, and another reverses it. Cells without a figure go last.
Paceline.sortable = (table) => {
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator("en", { numeric: true });
  const figure = (text) => parseFloat(text.replaceAll(",", "").replace(/^over /, ""));

  const sort = (heading, column) => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const text = (row) => row.cells[column]?.textContent ?? "";
    const byWords = (one, other) => direction * collator.compare(text(one), text(other));
    const byFigure = (one, other) => {
      const [left, right] = [figure(text(one)), figure(text(other))];
      return isNaN(left) || isNaN(right) ? isNaN(left) - isNaN(right) : direction * (left - right);
    };

    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort(heading.classList.contains("words") ? byWords : byFigure));
  };

  headings.forEach((heading, column) => heading.addEventListener("click", () => sort(heading, column)));
};
