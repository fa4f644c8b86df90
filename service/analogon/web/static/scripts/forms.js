// Small courtesies of forms.

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
});

// Blank fields stay out of addresses that people share.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!("tidy" in target.dataset)) return;
  for (const name of new Set(formData.keys())) {
    if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
  }
});

document.addEventListener("change", ({ target }) => {
  if ("submit" in target.dataset) target.form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-fill]");
  if (button) button.form.elements[button.dataset.fill].value = button.value;
});

for (const field of document.querySelectorAll("[data-own-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...field.list.options].some((option) => option.value === zone)) field.value = zone;
}

// A shortcut that an element declares presses it, or moves to it if it is a field.
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // By position too, so that letters work on the Russian and Uyghur layouts.
  const keys = [event.key.toLowerCase(), event.code.replace(/^(Key|Digit)/, "").toLowerCase()];
  const owner = [...document.querySelectorAll("[aria-keyshortcuts]")].find((element) =>
    keys.includes(element.getAttribute("aria-keyshortcuts")),
  );
  if (!owner) return;
  event.preventDefault();
  if (owner.matches("input")) owner.select();
  else owner.click();
});
