
// Views and filters. The address holds both, so that a link or the Back button restores them.

const PAGE = 50; // items drawn at a time: the page's size does not grow with the catalog's

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const tabs = [...document.querySelectorAll("nav a")];
const ofRules = { items: rules, wordsOf: ruleWords, noun: "rule", filters: ["standing", "priority", "path", "owner"] };
const LISTS = new Map(Object.entries({
  rules: { ...ofRules, draw: ruleCard, into: byId("cards") },
  matrix: { ...ofRules, draw: matrixRow, into: byId("pairs"), rowsOf: pairsOf },
  findings: {
    items: findings, wordsOf: findingWords, noun: "finding", filters: ["severity", "category"],
    draw: findingCard, into: byId("cards"),
  },
}));
let view, matching, rows;

function offer(name, items) {
  for (const value of [...new Set(items.map((item) => item[name]))].filter(Boolean).sort()) {
    form.elements[name]?.append(new Option(value, value));
  }
}

function followAddress() {
  const [, name, query] = /^#?([^?]*)\??(.*)/.exec(location.hash);
  const given = new URLSearchParams(query);
  view = tabs.some((tab) => tab.hash === `#${name}`) ? name : "overview";
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = !part.dataset.views.split(" ").includes(view);
  }
  for (const tab of tabs) tab.setAttribute("aria-current", tab.hash === `#${view}` ? "page" : "false");
  for (const field of form.elements) {
    field.value = given.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  if (LISTS.has(view)) list();
}

function chosen() {
  const names = ["q", ...LISTS.get(view).filters];
  return names.map((name) => [name, form.elements[name]?.value]).filter(([, value]) => value);
}

function followForm() {
  const query = String(new URLSearchParams(chosen()));
  list();
  history.replaceState(null, "", `#${view}${query && "?"}${query}`);
}

function list() {
  const { items, wordsOf, noun, into, rowsOf } = LISTS.get(view);
  const filters = chosen().filter(([name]) => name !== "q");
  const kept = items.filter((item) => filters.every(([name, value]) => item[name] === value));
  matching = search(kept, form.elements.q.value, wordsOf);
  rows = rowsOf ? rowsOf(matching) : matching;
  const filtering = chosen().length > 0;
  byId("count").textContent = `${filtering ? `${matching.length.toLocaleString("en")} of ` : ""}${counted(items.length, noun)}`;
  byId("clear").hidden = !filtering;
  byId("export").disabled = !matching.length;
  into.replaceChildren();
  drawMore();
}

function drawMore() {
  const { draw, into } = LISTS.get(view), from = into.children.length;
  const made = rows.slice(from, from + PAGE).map((row, offset) => draw(row, from + offset, rows));
  into.append(...made);
  const left = rows.length - into.children.length;
  byId("more").hidden = !left;
  byId("more").textContent = `Show ${Math.min(left, PAGE)} more${left > PAGE ? ` of ${left.toLocaleString("en")}` : ""}`;
  return made[0];
}

// The control that had the focus is gone or has moved, so the keyboard goes on from here.
function focusOn(target) {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

offer("path", rules);
offer("owner", rules);
offer("category", findings);
followAddress();

addEventListener("hashchange", () => {
  const fromTab = tabs.includes(document.activeElement);
  followAddress();
  scrollTo(0, 0);
  if (!fromTab) focusOn(document.querySelector("main"));
});
form.addEventListener("input", followForm);
form.addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", () => focusOn(drawMore()));
byId("export").addEventListener("click", () => downloadCsv(pairsOf(matching)));
byId("clear").addEventListener("click", () => {
  form.reset();
  followForm();
  form.elements.q.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || form.contains(event.target)) return;
  event.preventDefault();
  if (!LISTS.has(view)) {
    history.pushState(null, "", "#rules");
    followAddress();
  }
  form.elements.q.focus();
});
