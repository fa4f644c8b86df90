// Menus are <details>. They stay on the screen, and close on Escape or a click elsewhere.

const MARGIN = 12;
const openMenus = () => document.querySelectorAll(".menu[open]");

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.matches(".menu[open]")) return;
    const body = target.querySelector(".menu-body");
    body.style.translate = "";
    const { left, right } = body.getBoundingClientRect();
    body.style.translate = `${Math.max(MARGIN - left, Math.min(document.documentElement.clientWidth - MARGIN - right, 0))}px`;
    body.querySelector("input:not([type=hidden]), select")?.focus();
  },
  true,
);

if (matchMedia("(max-width: 56rem)").matches) {
  for (const details of document.querySelectorAll("[data-folded-on-phones]")) details.open = false;
}
