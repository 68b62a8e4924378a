// Downloading the set on show, in any format.

import { request } from "./api.js";
import { byId, element, filledFields, reporting, saveFile } from "./dom.js";
import { alone, keep, shown } from "./state.js";

const PARTS = { problems: "Download problems", key: "Answer key", marking: "Marking sheet" };

// For each part, the set that it was last downloaded from.
const downloaded = new Map();
const isOutdated = (set) => set.seed === shown()?.seed && JSON.stringify(set.sheets) !== JSON.stringify(shown().sheets);

// The sets that were downloaded or saved in any form.
const kept = new WeakSet();
let formats = [];

function advise() {
  const format = formats[byId("format").selectedIndex] ?? {};
  byId("advice").textContent = format[shown()?.sheets[0].student ? "class_advice" : "advice"] ?? "";
  byId("advice").hidden = !byId("advice").textContent;
}

/** Says what changed, and warns if the files downloaded so far are of other problems. */
export function announce(message) {
  byId("status").textContent = message;
  byId("stale").hidden = ![...downloaded.values()].some(isOutdated);
  advise();
}

function download(path, choice) {
  return alone(() =>
    reporting(byId("download-error"), async () => {
      const { format, ...layout } = filledFields(byId("download-form"));
      const response = await request(path, { set: shown().set, ...layout, ...(choice && { format, ...choice }) });
      const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
      saveFile(await response.blob(), name);
      if (choice) downloaded.set(choice.part, shown());
      kept.add(shown().set);
      announce(`Downloaded ${name}.`);
    }),
  );
}

export function setUpDownloads(options) {
  formats = options.formats;
  const select = byId("format");
  select.append(...formats.map(({ name, label }) => new Option(label, name)));
  select.onchange = () => {
    const { parts } = formats[select.selectedIndex];
    const button = (part, index) => element("button", { value: part, className: index ? "" : "primary" }, PARTS[part]);
    byId("parts").replaceChildren(...parts.map(button));
    byId("paper-field").hidden = !parts.includes("key");
    advise();
  };
  select.onchange();
  for (const name of ["title", "paper"]) byId(name).oninput = ({ target }) => keep({ ...shown(), [name]: target.value });
  // Replacements and edits end with the tab, so the browser asks first.
  addEventListener("beforeunload", (event) => shown()?.set.revision && !kept.has(shown().set) && event.preventDefault());
  byId("save").onclick = () => download("save");
  byId("download-form").onsubmit = (event) => {
    event.preventDefault();
    download("download", { part: event.submitter.value });
  };
}
