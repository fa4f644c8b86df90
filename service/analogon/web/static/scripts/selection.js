// Ticked documents are remembered from page to page of one collection, for as long as the tab is open.

export default function selection(tray) {
  const name = `analogon:selection:${tray.dataset.collection}`;
  const boxes = document.querySelectorAll(".pick");
  const stored = () => new Set(JSON.parse(sessionStorage.getItem(name)));

  function show(ids) {
    sessionStorage.setItem(name, JSON.stringify([...ids]));
    for (const box of boxes) box.checked = ids.has(box.value);
    tray.classList.toggle("filled", ids.size > 0);
    tray.querySelector("[data-count]").textContent = ids.size;
    tray.querySelector("[data-needs-two]").disabled = ids.size !== 2;
  }

  for (const box of boxes) {
    box.addEventListener("change", () => {
      const ids = stored();
      if (box.checked) ids.add(box.value);
      else ids.delete(box.value);
      show(ids);
    });
  }
  tray.addEventListener("formdata", ({ formData }) => {
    formData.delete("id");
    for (const id of stored()) formData.append("id", id);
    show(new Set());
  });
  tray.addEventListener("reset", () => show(new Set()));
  addEventListener("pageshow", () => show(stored()));
  show(stored());
}
