// One problem in the list, with its Replace and Edit buttons.

import { call } from "./api.js";
import { byId, element, isolated, items, reporting } from "./dom.js";
import { announce } from "./downloads.js";
import { alone, commit, shown } from "./state.js";
import { verdictBox } from "./verdict.js";

function story(problem) {
  const options = problem.options ?? [];
  const key = options.length ? `${"ABCDEF"[options.findIndex((option) => option.correct)]}, ${problem.key}` : problem.key;
  return element(
    "div",
    {},
    element("p", { className: "story" }, ...isolated(problem.text)),
    options.length && element("ol", { className: "options" }, ...items(options.map((option) => option.text))),
    element(
      "details",
      {},
      element("summary", {}, "Answer: ", element("b", { className: "key" }, key)),
      element("ul", {}, ...items([`Equation: ${problem.equation}`, ...problem.solution])),
    ),
  );
}

export function plainRow(problem, label) {
  return element("li", { className: "problem" }, element("span", { className: "number" }, label), story(problem));
}

/** `place` holds the problem's `sheet` and `number`, both counted from 1. */
export function problemRow(place) {
  const { student, problems } = shown().sheets[place.sheet - 1];
  const problem = problems[place.number - 1];
  const name = `problem ${place.number}${student ? ` for ${student}` : ""}`;
  const row = plainRow(problem, `${place.number}.`);
  const alert = element("p", { className: "error", role: "alert" });
  const button = (label, onclick) => element("button", { type: "button", name: label, ariaLabel: `${label} ${name}`, onclick }, label);
  const change = (action) => alone(() => reporting(alert, action));

  function redraw(focused) {
    const next = problemRow(place);
    const hadFocus = row.contains(document.activeElement) || document.activeElement === document.body;
    row.replaceWith(next);
    if (hadFocus) next.querySelector(`[name=${focused}]`).focus();
    return next;
  }

  function accept(result, focused, message) {
    commit({ ...result, title: shown().title, paper: shown().paper });
    byId("notes").replaceChildren(...items(result.notes));
    byId("undo").hidden = false;
    announce(message);
    document.querySelector(".changed")?.classList.remove("changed");
    const next = redraw(focused);
    next.classList.add("changed");
    return next;
  }

  async function replace() {
    accept(await call("replace", { set: shown().set, ...place }), "Replace", `Replaced ${name}.`);
  }

  function edit() {
    const text = element("textarea", { value: problem.text, rows: 4, required: true, ariaLabel: `Text of ${name}` });
    const outcome = element("div", { role: "alert" });
    const cancel = element("button", { type: "button", onclick: () => redraw("Edit") }, "Cancel");
    const save = element("button", { className: "primary" }, "Check and save");
    const form = element("form", {}, text, outcome, alert, element("div", { className: "buttons" }, save, cancel));
    form.addEventListener("keydown", (event) => event.key === "Escape" && cancel.click());
    form.onsubmit = (event) => {
      event.preventDefault();
      const equation = event.submitter.value || null;
      change(async () => {
        const { saved, check, reason, suggestion, ...result } = await call("edit", { set: shown().set, ...place, text: text.value, equation });
        if (saved) return accept(result, "Edit", `Saved your edit of ${name}.`).children[1].append(verdictBox({ ...check, reason }));
        const offer = suggestion && element("button", { value: suggestion }, `Save it as ${suggestion}`);
        outcome.replaceChildren(verdictBox(check), element("p", { className: "unsaved" }, "Your edit is not saved. ", offer));
        form.scrollIntoView({ block: "nearest" });
      });
    };
    text.oninput = () => outcome.querySelector("button")?.remove();
    row.replaceChildren(row.firstChild, form);
    text.focus();
  }

  row.children[1].append(alert);
  row.append(element("div", { className: "buttons" }, button("Replace", () => change(replace)), button("Edit", edit)));
  return row;
}
