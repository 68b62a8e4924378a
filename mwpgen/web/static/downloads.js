// Downloading the set on show, in any format.

import { request } from "./api.js";
import { byId, element, filledFields, reporting, saveFile } from "./dom.js";
import { alone, keep, shown } from "./state.js";

const PARTS = { problems: "Download problems", key: "Answer key", marking: "Marking sheet" };

// For each part, the set that it was last downloaded from.
const downloaded = new Map();
const isOutdated = (set) => set.seed === shown()?.seed && JSON.stringify(set.sheets) !== JSON.stringify(shown().sheets);

/** Says what changed, and warns if the files downloaded so far are of other problems. */
export function announce(message) {
  byId("status").textContent = message;
  byId("stale").hidden = ![...downloaded.values()].some(isOutdated);
}

function download(path, choice) {
  return alone(() =>
    reporting(byId("download-error"), async () => {
      const { format, ...layout } = filledFields(byId("download-form"));
      const response = await request(path, { set: shown().set, ...layout, ...(choice && { format, ...choice }) });
      const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
      saveFile(await response.blob(), name);
      if (choice) downloaded.set(choice.part, shown());
      announce(`Downloaded ${name}.`);
    }),
  );
}

export function setUpDownloads({ formats }) {
  const select = byId("format");
  select.append(...formats.map(({ name, label }) => new Option(label, name)));
  select.onchange = () => {
    const { parts } = formats[select.selectedIndex];
    const button = (part, index) => element("button", { value: part, className: index ? "" : "primary" }, PARTS[part]);
    byId("parts").replaceChildren(...parts.map(button));
    byId("paper-field").hidden = !parts.includes("key");
  };
  select.onchange();
  for (const name of ["title", "paper"]) byId(name).oninput = ({ target }) => keep({ ...shown(), [name]: target.value });
  byId("save").onclick = () => download("save");
  byId("download-form").onsubmit = (event) => {
    event.preventDefault();
    download("download", { part: event.submitter.value });
  };
}
