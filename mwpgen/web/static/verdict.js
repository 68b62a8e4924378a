// The checker's verdicts, in a teacher's words.

import { element } from "./dom.js";

const VERDICTS = {
  verified: ["good", "Verified: the story fits the equation"],
  solved: ["good", "Solved: the story is sound"],
  mismatch: ["bad", "The story does not fit the equation"],
  flawed: ["bad", "The story cannot be answered as it stands"],
  unreadable: ["doubt", "Not understood, so it may be right or wrong"],
};

export function verdictBox(check) {
  const [tone, heading] = VERDICTS[check.verdict];
  return element(
    "div",
    { className: `verdict ${tone}` },
    element("strong", {}, heading),
    check.sentence && element("blockquote", {}, `“${check.sentence}”`),
    element("p", {}, check.reason),
  );
}
