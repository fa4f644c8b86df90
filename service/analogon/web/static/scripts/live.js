// An element with `data-live` is fetched again, from its `data-source` or this page, until its new copy lacks that mark.

const PAUSE = 700;
const PAUSE_AFTER_FAILURE = 5000;

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

async function follow(element) {
  while (element.hasAttribute("data-live")) {
    await sleep(PAUSE);
    if (document.hidden) continue;
    const page = await fetched(element.dataset.source ?? location.href);
    if (!page) {
      await sleep(PAUSE_AFTER_FAILURE);
      continue;
    }
    const fresh = page.getElementById(element.id);
    if (!fresh) return "reload" in element.dataset && location.reload();
    if (!fresh.isEqualNode(element)) element = replaced(element, fresh);
  }
}

async function fetched(address) {
  try {
    const response = await fetch(address);
    return response.status < 500 && new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

function replaced(old, fresh) {
  const controls = (element) => [...element.querySelectorAll("a, button")];
  const focused = controls(old).indexOf(document.activeElement);
  old.replaceWith(fresh);
  controls(fresh)[focused]?.focus();
  return fresh;
}

document.querySelectorAll("[data-live]").forEach(follow);
