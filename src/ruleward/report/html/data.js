// The page's data as objects, and searching it.

const data = JSON.parse(document.getElementById("data").textContent);
const [rules, tests, findings] = [data.rules, data.tests, data.findings].map(unpack);
// Other findings name a rule that is gone, filtered or unknown, so there is nothing to link to.
for (const rule of rules) for (const position of rule.findings) findings[position].listed = true;

const TEST_STATES = {
  live: "Live", skipped: "Skipped", todo: "To do", xfail: "Expected to fail", pending: "Pending",
  empty: "Asserts nothing", passed: "Passed", failed: "Failed", "not run": "Not run", unclear: "Result unclear",
};
const CITED_BY = {
  id: "by id", parent: "through its parent", text: "by its sentence", scenario: "through a scenario",
  header: "only in the file's header", range: "only in a range",
};

function unpack({ fields, pooled, rows }) {
  return rows.map((row) => {
    const item = {};
    fields.forEach((field, column) => (item[field] = row[column]));
    for (const field of pooled) item[field] = data.texts[item[field]];
    return item;
  });
}

// One row for each test of each rule, and one for a rule that has none.
function pairsOf(listed) {
  return listed.flatMap((rule) =>
    rule.tests.length ? rule.tests.map(([test, via]) => ({ rule, test: tests[test], via })) : [{ rule }]);
}

// Blind to letter case and accents.
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function ruleWords(rule) {
  const cited = rule.tests.map(([position]) => `${tests[position].suite} ${tests[position].name} ${tests[position].path}`);
  return [rule.id, rule.text, rule.quote, rule.path, rule.section, rule.owner, ...rule.aliases, ...rule.scenarios, ...cited];
}

function findingWords(finding) {
  return [finding.rule, finding.category, finding.text, finding.fix, ...finding.evidence.flat()];
}

// Every word must occur. An item whose id is the query comes first, so WD-1 is not lost among WD-10 to WD-19.
function search(items, query, wordsOf) {
  const wanted = fold(query).trim();
  if (!wanted) return items;
  const words = wanted.split(/\s+/), exact = [], others = [];
  for (const item of items) {
    item.words ??= fold(wordsOf(item).join("\n"));
    if (words.every((word) => item.words.includes(word))) {
      (item.words.startsWith(`${wanted}\n`) ? exact : others).push(item);
    }
  }
  return exact.concat(others);
}
