// Pages work without scripts, but for the map. Each module adds to the elements that its selector finds.

import "./forms.js";
import "./live.js";
import "./menus.js";

const MODULES = {
  "[data-suggest]": "./suggest.js",
  "#selection": "./selection.js",
  "[data-drop]": "./drop.js",
  "[data-upload]": "./upload.js",
  "[data-spotlight]": "./spotlight.js",
  ".map": "./map.js",
};

await Promise.all(
  Object.entries(MODULES).flatMap(([selector, path]) =>
    [...document.querySelectorAll(selector)].map(async (element) => (await import(path)).default(element)),
  ),
);
document.documentElement.dataset.enhanced = "";
