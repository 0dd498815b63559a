// Shows a drawing, and reports the data-click of whatever in it is clicked or entered.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".drawing");
  if (root.drawn !== data) {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.click;
    root.innerHTML = root.drawn = data;
    const targets = [...root.querySelectorAll("[data-click]")];
    if (focused) {
      const next = targets.find((target) => target.dataset.click === focused) ?? targets[0];
      next?.focus({ preventScroll: true });
    }
  }
  root.onclick = ({ target }) => {
    const clicked = target.closest("[data-click]");
    if (clicked) setTriggerValue("clicked", clicked.dataset.click);
  };
  // A button does this by itself, and a shape does not.
  root.onkeydown = (event) => {
    if (event.target instanceof SVGElement && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      root.onclick(event);
    }
  };
}
