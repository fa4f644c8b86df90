// The upload form: the chosen files' names, a look at the first table's columns, and the progress of sending.

const SHOWN_NAMES = 30;
const PREVIEW_BYTES = 4_000_000;
const BY_LINES = /\.(csv|tsv|tab|jsonl|ndjson)$/i;

export default function upload(page) {
  const form = page.querySelector("form");
  const input = form.elements.file;
  const table = form.querySelector("[data-table]");
  const alert = form.querySelector("[role=alert]");
  const question = form.querySelector("[data-question]");
  const importButton = form.querySelector("[data-import]");
  const progress = form.querySelector("progress");
  const suffixes = page.dataset.tables.split(" ");
  let previews = 0;

  function warn(message) {
    Object.assign(alert, { textContent: message, hidden: !message });
  }

  function isTooMuch() {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    return input.files.length > Number(page.dataset.mostFiles) || bytes > page.dataset.mostMegabytes * 1e6;
  }

  function showNames() {
    const names = [...input.files].map((file) => file.name);
    const shown = names.length > SHOWN_NAMES ? [...names.slice(0, SHOWN_NAMES), `+${names.length - SHOWN_NAMES}`] : names;
    const chip = (textContent) => Object.assign(document.createElement("li"), { textContent, className: "chip", dir: "auto" });
    form.querySelector("[data-names]").replaceChildren(...shown.map(chip));
  }

  async function preview(changed) {
    const file = [...input.files].find(({ name }) => suffixes.includes(name.split(".").pop().toLowerCase()));
    const turn = ++previews;
    if (!file) return;
    const body = new FormData(form);
    body.set("file", BY_LINES.test(file.name) ? file.slice(0, PREVIEW_BYTES) : file, file.name);
    const response = await fetch(page.dataset.preview, { method: "POST", body }).catch(() => null);
    const html = response?.ok ? await response.text() : "";
    if (turn !== previews) return;
    table.innerHTML = html;
    const again = (field) => field.name === changed.name && field.value === changed.value;
    [...table.querySelectorAll("input, select")].find(again)?.focus();
  }

  function send(submitter) {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "document";
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.upload.onload = () => progress.removeAttribute("value");
    request.onloadend = () => {
      // Only the page of the job that has started lacks this form.
      if (request.status === 200 && !request.response.querySelector("[data-upload]")) {
        return location.assign(request.responseURL);
      }
      const asked = request.response?.querySelector("#question");
      warn(asked ? "" : (request.response?.querySelector("#problem, main > .error")?.textContent ?? alert.dataset.failed));
      ask(asked);
      setBusy(false);
    };
    request.send(new FormData(form, submitter));
    setBusy(true);
  }

  // The server's question about clashing files takes the place of the button, until the form changes.
  function ask(asked) {
    question.replaceChildren(...(asked ? [asked] : []));
    importButton.hidden = Boolean(asked);
    asked?.focus();
  }

  function setBusy(isBusy) {
    form.ariaBusy = String(isBusy);
    for (const button of form.querySelectorAll("button")) button.disabled = isBusy;
    progress.hidden = !isBusy;
  }

  form.addEventListener("change", ({ target }) => {
    ask(null);
    if (target === input) {
      table.replaceChildren();
      showNames();
      warn(isTooMuch() ? alert.dataset.tooMuch : "");
    }
    if (!isTooMuch()) preview(target);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!isTooMuch()) send(event.submitter);
  });
  addEventListener("pageshow", () => setBusy(false));
}
