// Phrases under a search field while one types, as an ARIA combobox.

const PAUSE = 90;

export default function suggest(box) {
  const input = box.querySelector("input");
  const list = box.querySelector("[role=listbox]");
  let active = -1;
  let timer;

  function show(phrases) {
    list.replaceChildren(
      ...phrases.map((textContent, place) =>
        Object.assign(document.createElement("li"), { textContent, id: `suggestion-${place}`, role: "option", dir: "auto" }),
      ),
    );
    list.hidden = !phrases.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((option, own) => (option.ariaSelected = String(own === place)));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[place].id);
  }

  function choose(option) {
    input.value = option.textContent;
    show([]);
    input.form.requestSubmit();
  }

  async function ask() {
    const typed = input.value;
    const phrases = await fetch(`${box.dataset.suggest}?${new URLSearchParams({ q: typed.slice(0, 200) })}`)
      .then((response) => (response.ok ? response.json() : []))
      .catch(() => []);
    // A late answer must not change the list under someone who is already choosing from it.
    if (input.value === typed && document.activeElement === input && active < 0) show(phrases);
  }

  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  show([]);

  input.addEventListener("input", () => {
    activate(-1);
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE);
  });
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    // While Chinese is being composed, these keys belong to the input method.
    if (list.hidden || event.isComposing) return;
    const places = list.children.length + 1;
    if (event.key === "ArrowDown") activate(((active + 2) % places) - 1);
    else if (event.key === "ArrowUp") activate(((active + places) % places) - 1);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  // Before the field loses the focus, which would close the list.
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (event.target !== list) choose(event.target);
  });
}
