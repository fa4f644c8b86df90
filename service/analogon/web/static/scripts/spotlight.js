// Pressing a shared term leaves only its own marks lit in the two texts.

export default function spotlight(list) {
  list.addEventListener("click", ({ target }) => {
    const pressed = target.closest("button");
    if (!pressed) return;
    const term = pressed.ariaPressed === "true" ? null : pressed.value;
    for (const button of list.querySelectorAll("button")) button.ariaPressed = String(button.value === term);
    for (const mark of document.querySelectorAll("mark[data-term]")) {
      mark.classList.toggle("dim", term !== null && mark.dataset.term !== term);
    }
  });
}
