// The set on show, and the ones before it. The server keeps nothing: each request sends it the saved set.

const KEY = "mwpgen-set-1";
const UNDO_DEPTH = 30;
const earlier = [];
let current = JSON.parse(sessionStorage.getItem(KEY));

/** The API's last answer: `set` is the saved form, and `sheets` is the same to show. */
export const shown = () => current;

export const canUndo = () => earlier.length > 0;

export function commit(next) {
  if (current) earlier.push(current);
  if (earlier.length > UNDO_DEPTH) earlier.shift();
  keep(next);
}

export function undo() {
  keep(earlier.pop());
}

/** Session storage outlives a reload, and ends with the tab. */
export function keep(next) {
  current = next;
  try {
    sessionStorage.setItem(KEY, JSON.stringify(current));
  } catch {
    sessionStorage.removeItem(KEY); // It is full. A reload must not bring back an older set in its place.
  }
}

export const isBusy = () => document.body.classList.contains("busy");

/** One change at a time, since each starts from the set before it. Buttons stay enabled, and so keep the focus. */
export async function alone(action) {
  if (isBusy()) return;
  document.body.classList.add("busy");
  try {
    await action();
  } finally {
    document.body.classList.remove("busy");
  }
}
