// Building the page's elements. Text goes in as text nodes only, so nothing that a user types becomes markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const items = (lines) => lines.map((line) => element("li", {}, line));

const RIGHT_TO_LEFT = /([\u0590-\u08ff]+(?:[ \u200c][\u0590-\u08ff]+)*)/;

/** Text with its right-to-left names set apart. Otherwise, in "gives محمد 5 pears", the 5 would show before the name. */
export const isolated = (text) => text.split(RIGHT_TO_LEFT).map((part, index) => (index % 2 ? element("bdi", {}, part) : part));

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A form's fields that are in use and not empty. */
export function filledFields(form) {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Runs an action, and shows its failure in `alert`. */
export async function reporting(alert, action) {
  alert.textContent = "";
  try {
    await action();
  } catch (error) {
    alert.textContent = error.message;
    alert.scrollIntoView({ block: "nearest" });
  }
}
