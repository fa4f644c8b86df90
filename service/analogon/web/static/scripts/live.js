// An element with `data-live` is fetched again, from its `data-source` or this page, until its new copy lacks that mark.

const SHORTEST_PAUSE = 400;
const LONGEST_PAUSE = 3000;

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

async function follow(element) {
  let pause = SHORTEST_PAUSE;
  while (element.hasAttribute("data-live")) {
    await sleep(pause);
    const page = !document.hidden && (await fetched(element.dataset.source ?? location.href));
    const fresh = page && page.getElementById(element.id);
    if (page && !fresh) return "reload" in element.dataset && location.reload();
    pause = fresh && update(element, fresh) ? SHORTEST_PAUSE : Math.min(pause * 1.3, LONGEST_PAUSE);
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

// Only what differs is touched, so that the focus and a click under way are not lost.
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return false;
  if (old.nodeType !== Node.ELEMENT_NODE || old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
  else {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    const [ours, theirs] = [[...old.childNodes], [...fresh.childNodes]];
    if (ours.length === theirs.length) ours.forEach((child, place) => update(child, theirs[place]));
    else old.replaceChildren(...theirs);
  }
  return true;
}

document.querySelectorAll("[data-live]").forEach(follow);
