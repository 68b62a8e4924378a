// The view that checks a pasted problem.

import { call } from "./api.js";
import { byId, element, filledFields, items, reporting } from "./dom.js";
import { verdictBox } from "./verdict.js";

function workings(check) {
  const list = (heading, lines) => (lines.length ? [element("h3", {}, heading), element("ul", {}, ...items(lines))] : []);
  return element(
    "div",
    { className: "panel" },
    ...list("Facts read", check.facts),
    ...list("Steps", check.steps),
    element("h3", {}, "The story's answer"),
    element("p", { className: "answer" }, `${check.answer} ${check.unit}`),
  );
}

export function setUpCheck() {
  const form = byId("check-form");
  const verdict = byId("verdict");
  let version = 0;
  // A verdict never stands beside a story other than the one that it is about.
  const clear = () => {
    version += 1;
    verdict.replaceChildren();
    byId("check-welcome").hidden = false;
  };
  form.addEventListener("input", clear);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clear();
    const asked = version;
    reporting(byId("check-error"), async () => {
      const check = await call("check", { text: "", ...filledFields(form) });
      if (asked !== version) return;
      byId("check-welcome").hidden = true;
      verdict.append(verdictBox(check), check.answer === null ? "" : workings(check));
      verdict.scrollIntoView({ block: "nearest" });
    });
  });
}
