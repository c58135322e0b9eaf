// The page's one tooltip. It shows its value as text, never as HTML. Without a value, it hides.
Paceline.tooltip = (() => {
  const GAP = 14;
  const box = document.body.appendChild(
    Object.assign(document.createElement("div"), { className: "tooltip", hidden: true }),
  );
  addEventListener("scroll", () => (box.hidden = true), { passive: true });

  return (event, value) => {
    box.hidden = value == null || value === "";
    if (box.hidden) return;

    box.textContent =
      typeof value === "object"
        ? Object.entries(value)
            .map((pair) => pair.join(": "))
            .join("\n")
        : value;
    box.style.left = "0";
    const below = event.clientY + GAP + box.offsetHeight < innerHeight;
    const furthest = document.documentElement.clientWidth - box.offsetWidth - 4;
    box.style.left = `${Math.max(4, Math.min(event.clientX + GAP, furthest))}px`;
    box.style.top = `${below ? event.clientY + GAP : event.clientY - GAP - box.offsetHeight}px`;
  };
})();
