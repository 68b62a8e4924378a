// Starts the page, and switches between its two views.

import { call } from "./api.js";
import { setUpCheck } from "./check.js";
import { byId, reporting } from "./dom.js";
import { setUpDownloads } from "./downloads.js";
import { setUpMake } from "./make.js";
import { setUpResults } from "./results.js";

function showView() {
  const current = location.hash === "#check" ? "#check" : "#make";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === current;
    link.ariaCurrent = isCurrent ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
    if (isCurrent) document.title = `${link.textContent} · mwpgen`;
  }
}

addEventListener("hashchange", showView);
showView();
setUpCheck();
reporting(byId("make-error"), async () => {
  const options = await call("options");
  setUpDownloads(options);
  setUpResults();
  setUpMake(options);
});
