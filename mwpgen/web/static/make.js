// The form that asks for problems.

import { call, stream, upload } from "./api.js";
import { byId, filledFields, reporting } from "./dom.js";
import { reveal, showArrivals, showSet, summary } from "./results.js";
import { chosenRoster, setUpRoster, showRoster } from "./roster.js";
import { alone, commit, shown } from "./state.js";

const FIRST_STANDARD = "3.OA.A.3";
const ADVICE = "Try letters in place of numbers, a simpler equation or another topic.";
const USUAL_COUNT = { everyone: 10, pupils: 5 };

function setUpStandards(standards) {
  const [grade, standard] = [byId("grade"), byId("standard")];
  const chosen = () => standards.find(({ id }) => id === standard.value);
  grade.append(...[...new Set(standards.map((each) => each.grade))].map((number) => new Option(`Grade ${number}`, number)));
  standard.onchange = () => {
    const { about, partly } = chosen();
    byId("standard-hint").textContent = partly ? `${about}. Covered in part: ${partly}.` : `${about}.`;
  };
  grade.onchange = () => {
    const own = standards.filter((each) => each.grade === Number(grade.value));
    standard.replaceChildren(...own.map(({ id, about }) => new Option(`${id} ${about}`, id, false, id === FIRST_STANDARD)));
    standard.onchange();
  };
  grade.value = FIRST_STANDARD[0];
  grade.onchange();
}

/** Shows the fields that go with the chosen radio buttons. The others are disabled, and so are not sent. */
function showFields(form) {
  for (const fields of form.querySelectorAll("[data-when]")) {
    const [name, value] = fields.dataset.when.split("=");
    fields.hidden = fields.disabled = form.elements[name].value !== value;
  }
  showRoster();
}

async function make(form) {
  const { math, who, ...body } = filledFields(form);
  for (const name of ["n", "choices", "seed"]) body[name] &&= Number(body[name]);
  if (who === "pupils") body.roster = chosenRoster();
  const stop = new AbortController();
  byId("stop").onclick = () => stop.abort();
  try {
    const made = await stream("make/stream", body, stop.signal, showArrivals());
    if (!made.sheets.some((sheet) => sheet.problems.length)) throw new Error(`No story passed the checks. ${ADVICE}`);
    if (!made.complete) made.notes.push(`Too few stories passed the checks. ${ADVICE}`);
    commit({ ...made, paper: byId("paper").value });
    showSet(summary());
    reveal();
  } catch (error) {
    const outcome = stop.signal.aborted ? "Stopped." : "Nothing was made.";
    showSet(shown() ? `${outcome} These are the problems that you had before.` : outcome);
    byId("make").focus();
    if (!stop.signal.aborted) throw error;
  }
}

async function open(file) {
  commit(await call("open", await upload(file)));
  byId("pupils").open = false;
  showSet(`Opened ${file.name}. ${summary()}`);
  byId("results-heading").focus();
}

export function setUpMake({ standards, topics, situations, currencies }) {
  const form = byId("make-form");
  const run = (action) => alone(() => reporting(byId("make-error"), action));
  setUpStandards(standards);
  setUpRoster();
  byId("topics").append(...topics.map((topic) => new Option(topic)));
  byId("situation").append(...situations.map((name) => new Option(name.replaceAll("-", " "), name)));
  byId("currency").append(...currencies.map(({ code, symbol }) => new Option(`${code} (${symbol})`, code)));

  let isCountChosen = false;
  form.onchange = ({ target }) => {
    showFields(form);
    isCountChosen ||= target.name === "n";
    if (target.name === "who" && !isCountChosen) byId("n").value = USUAL_COUNT[target.value];
  };
  showFields(form);
  form.onsubmit = (event) => {
    event.preventDefault();
    run(() => make(form));
  };
  byId("open").onclick = () => byId("open-file").click();
  byId("open-file").onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    run(() => open(file));
  };
}
