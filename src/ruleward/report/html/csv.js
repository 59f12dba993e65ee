
// The traceability matrix as a file for a spreadsheet.

const COLUMNS = {
  "Rule id": ({ rule }) => rule.id,
  "Priority": ({ rule }) => rule.priority,
  "Status": ({ rule }) => data.standings[rule.standing],
  "Rule": ({ rule }) => rule.text,
  "Document": ({ rule }) => rule.path,
  "Line": ({ rule }) => rule.line,
  "Owner": ({ rule }) => rule.owner,
  "Scenarios": ({ rule }) => rule.scenarios.join(" "),
  "Test": ({ test }) => test?.name,
  "Test file": ({ test }) => test?.path,
  "Test line": ({ test }) => test?.line,
  "Test status": ({ test }) => test && TEST_STATES[test.state],
  "Cited": ({ via }) => CITED_BY[via],
};

// A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe makes it text. Where the
// list separator is a semicolon, a cell can also start after one.
function csvCell(value) {
  const text = String(value ?? "").replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

function downloadCsv(pairs) {
  const cells = Object.values(COLUMNS);
  const rows = [Object.keys(COLUMNS), ...pairs.map((pair) => cells.map((cell) => cell(pair)))];
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  // Without the byte order mark Excel takes UTF-8 for the system's code page.
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv;charset=utf-8" }));
  link.download = "traceability.csv";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
