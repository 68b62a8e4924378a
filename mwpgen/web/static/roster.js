// Choosing a roster, and showing how it was read.

import { call, upload } from "./api.js";
import { byId, count, element, items, reporting } from "./dom.js";

let roster = null;

export function chosenRoster() {
  if (!roster) {
    byId("choose-roster").focus();
    throw new Error("Choose a roster first.");
  }
  return roster;
}

export function showRoster() {
  byId("pupils").hidden = !roster || byId("roster").matches(":disabled");
}

function pupilRow({ name, called, interests, pronoun, level }) {
  const cells = [name, called, interests.join(", ") || "none given", pronoun || "name only", level];
  return element("tr", {}, ...cells.map((text) => element("td", {}, text)));
}

async function read(file) {
  const sent = await upload(file);
  const { pupils, notes } = await call("roster", sent);
  roster = sent;
  byId("pupils").querySelector("tbody").replaceChildren(...pupils.map(pupilRow));
  byId("roster-notes").replaceChildren(...items(notes));
  byId("roster-status").textContent = `${count(pupils.length, "pupil")} in ${file.name}.`;
  byId("pupils").open = true;
  showRoster();
}

export function setUpRoster() {
  const input = byId("roster");
  byId("choose-roster").onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // So that the same file can be chosen again, once it is corrected.
    roster = null;
    showRoster();
    byId("roster-status").textContent = byId("make-error").textContent = "";
    reporting(byId("roster-error"), () => read(file));
  };
}
