// The list of sheets: while it is being written, and once it is done.

import { byId, count, element, items } from "./dom.js";
import { announce } from "./downloads.js";
import { plainRow, problemRow } from "./problem.js";
import { alone, canUndo, shown, undo } from "./state.js";

const USUAL_PAPER = /^en$|-(US|CA|MX|PH)\b/i.test(navigator.language) ? "letter" : "a4";

function sheetPanel({ student, level }, rows = []) {
  const heading = student && element("h3", {}, element("bdi", {}, student), " ", element("small", {}, level));
  return element("div", { className: "sheet panel" }, heading, element("ol", {}, ...rows));
}

export function summary() {
  const { sheets, n, complete } = shown();
  const made = sheets.flatMap((sheet) => sheet.problems).length;
  const problems = complete ? count(made, "verified problem") : `Only ${made} of ${n * sheets.length} problems`;
  return sheets[0].student ? `${problems} for ${count(sheets.length, "pupil")}.` : `${problems}.`;
}

/** On a narrow screen the results start below the form. */
export function reveal() {
  if (byId("results").getBoundingClientRect().top > innerHeight / 2) byId("results").scrollIntoView();
}

export function showSet(message) {
  const { sheets = [], notes = [], title = "", paper = USUAL_PAPER, seed } = shown() ?? {};
  const panels = sheets.map((sheet, s) => sheetPanel(sheet, sheet.problems.map((_, p) => problemRow({ sheet: s + 1, number: p + 1 }))));
  byId("sheets").replaceChildren(...panels);
  byId("notes").replaceChildren(...items(notes));
  byId("title").value = title;
  byId("paper").value = paper;
  byId("seed-used").textContent = shown() ? `These problems have the seed ${seed}.` : "";
  announce(message);
  byId("download-error").textContent = "";
  byId("download-form").hidden = !shown();
  byId("welcome").hidden = Boolean(shown());
  byId("undo").hidden = !canUndo();
  byId("stop").hidden = byId("progress").hidden = true;
}

/** Clears the list, and returns the function that shows each event of a set being made. */
export function showArrivals() {
  const panels = new Map();
  for (const id of ["download-form", "welcome", "undo"]) byId(id).hidden = true;
  byId("pupils").open = false;
  byId("sheets").replaceChildren();
  byId("notes").replaceChildren();
  byId("stop").hidden = byId("progress").hidden = false;
  byId("progress").removeAttribute("value");
  byId("status").textContent = "Waiting for an earlier request to finish…";
  byId("results-heading").focus();
  reveal();

  return (event) => {
    if (event.event === "started") byId("status").textContent = "Writing and checking stories…";
    if (event.event === "note") byId("notes").append(...items([event.note]));
    if (event.event !== "problem") return;
    if (!panels.has(event.sheet)) panels.set(event.sheet, byId("sheets").appendChild(sheetPanel(event)));
    // Problems arrive in any order, so they get their numbers at the end.
    panels.get(event.sheet).style.order = event.sheet;
    panels.get(event.sheet).lastChild.append(plainRow(event.problem, "✓"));
    if (event.done === 1) reveal();
    byId("progress").value = event.done / event.total;
    byId("status").textContent = event.done < event.total ? `${event.done} of ${count(event.total, "problem")} so far…` : "Finishing the set…";
  };
}

export function setUpResults() {
  showSet(shown() ? summary() : "");
  byId("undo").onclick = () =>
    alone(() => {
      undo();
      showSet(`Undone. ${summary()}`);
      if (!canUndo()) byId("results-heading").focus();
    });
}
