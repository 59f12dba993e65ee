
// Elements for a rule, a test, a finding and a row of the matrix. Text only ever becomes text nodes.

const TESTS_SHOWN = 2;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat(2)) if (child) made.append(child);
  return made;
}

function pill(kind, label) {
  return element("span", `pill ${kind}`, label);
}

function testPill({ state }) {
  const kind = state === "live" || state === "passed" ? "covered" : state === "failed" ? "blocker" : "warning";
  return pill(kind, TEST_STATES[state]);
}

function capital(word) {
  return word[0].toUpperCase() + word.slice(1);
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// What stands in backticks is code.
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", "", part) : part));
}

function ruleLink(id) {
  const link = element("a", "id", id);
  link.href = `#rules?${new URLSearchParams({ q: id })}`;
  return link;
}

// Its content is made when it is first opened.
function disclosure(label, content) {
  const details = element("details", "", element("summary", "", label));
  details.addEventListener("toggle", () => details.append(element("div", "", content())), { once: true });
  return details;
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return element("dl", "", known.map(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
}

function ruleCard(rule) {
  const about = element("div", "about",
    element("div", "tags", element("h3", "id", rule.id), pill(`priority ${rule.priority}`, rule.priority),
      pill(rule.standing, data.standings[rule.standing]), rule.owner && element("span", "muted", rule.owner)),
    element("p", "sentence", rule.text),
    element("p", "place", `${rule.path}:${rule.line}`),
    disclosure("Details", () => facts([
      ["As written", rule.quote], ["Section", rule.section], ["Actor", rule.actor], ["Action", rule.action],
      ["Condition", rule.condition], ["Priority", rule.why && `${rule.priority}, from ${rule.why}`],
      ["Other ids", rule.aliases.join(", ")], ["Also at", rule.places.join(", ")], ["Scenarios", rule.scenarios.join(", ")],
    ])));
  const hidden = rule.tests.slice(TESTS_SHOWN);
  const proof = element("div", "proof",
    rule.findings.map((position) => advice(findings[position])),
    rule.tests.slice(0, TESTS_SHOWN).map(testBlock),
    hidden.length && disclosure(counted(hidden.length, "more test"), () => hidden.map(testBlock)),
    !rule.tests.length && !rule.findings.length && element("p", "muted", "No test cites it yet."));
  return element("article", "panel rule", about, proof);
}

function advice(finding) {
  return element("div", `advice ${finding.severity}`,
    element("p", "", element("b", "", `${capital(finding.severity)}: `), prose(finding.text)),
    element("p", "muted", prose(finding.fix)));
}

function testBlock([position, via]) {
  const test = tests[position];
  return element("div", "test",
    element("div", "heading", element("b", "", test.name), testPill(test)),
    element("p", "place", `${test.path}:${test.line}`, via !== "id" && ` · cites it ${CITED_BY[via]}`),
    test.assertions.length && element("div", "lines", test.assertions.map(([line, quote]) => codeLine(line, quote)),
      test.more && codeLine("", `and ${counted(test.more, "more line")}`)),
    !test.assertions.length && via !== "header" && element("p", "muted", "It has no assertion of its own."));
}

function codeLine(line, quote, mark = "") {
  const at = mark ? quote.indexOf(mark) : -1;
  const text = at < 0 ? quote : [quote.slice(0, at), element("mark", "", mark), quote.slice(at + mark.length)];
  return [element("span", "muted", String(line)), element("code", "", text)];
}

function findingCard(finding) {
  return element("article", "panel finding",
    element("div", "tags", pill(finding.severity, capital(finding.severity)), element("span", "id muted", finding.category),
      finding.listed && ruleLink(finding.rule), finding.inherited && pill("draft", "Inherited")),
    element("h3", "", prose(finding.text)),
    finding.evidence.map(([path, line, quote, mark, note]) => element("div", "test",
      element("p", "place", `${path}:${line}`, note && prose(` · ${note}`)),
      quote && element("div", "lines", codeLine(line, quote, mark)))),
    element("p", "fix", element("b", "", "Fix"), " ", element("span", "", prose(finding.fix))),
    disclosure("Why it matters", () => facts([
      ["Why", prose(finding.why)], ["Impact", finding.impact], ["Confidence", `${Math.round(finding.confidence * 100)}%`],
    ])));
}

function matrixRow({ rule, test }, position, listed) {
  // A rule's further tests stand under its first, and only a screen reader hears the rule again.
  const again = position > 0 && listed[position - 1].rule === rule;
  const heading = element("th", "", again ? element("span", "unseen", rule.id) : ruleLink(rule.id));
  heading.scope = "row";
  const about = again ? ["", "", ""] : [
    pill(`priority ${rule.priority}`, rule.priority),
    [rule.text, element("p", "place", `${rule.path}:${rule.line}`)],
    pill(rule.standing, data.standings[rule.standing]),
  ];
  const proof = test
    ? [[test.name, element("p", "place", `${test.path}:${test.line}`)], testPill(test)]
    : [element("span", "muted", "None"), ""];
  return element("tr", again ? "again" : "", heading, [...about, ...proof].map((cell) => element("td", "", cell)));
}
