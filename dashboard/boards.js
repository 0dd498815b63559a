// Shows a drawing, and reports the data-click of whatever in it is clicked or entered.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".drawing");
  if (root.drawn !== data.markup) {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.click;
    root.innerHTML = root.drawn = data.markup;
    const targets = [...root.querySelectorAll("[data-click]")];
    if (focused) {
      const next = targets.find((target) => target.dataset.click === focused) ?? targets[0];
      next?.focus({ preventScroll: true });
    }
  }
  // It takes one click, and then waits for the page's answer.
  if (root.turn !== data.turn) root.classList.remove("waiting");
  root.turn = data.turn;
  root.onclick = ({ target, detail }) => {
    const clicked = target.closest("[data-click]");
    if (!clicked || detail > 1 || root.classList.contains("waiting")) return;
    root.classList.add("waiting");
    setTriggerValue("clicked", [data.position, clicked.dataset.click]);
  };
  // A button does this by itself, and a shape does not.
  root.onkeydown = (event) => {
    if (event.target instanceof SVGElement && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      root.onclick(event);
    }
  };
}
