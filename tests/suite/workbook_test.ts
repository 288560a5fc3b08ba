import assert from "node:assert/strict";
import { loadSuite } from "../../suite/load_suite.ts";
import { project } from "../support/cli.ts";
import { number, workbook, xml } from "../support/workbook.ts";

const SUITES = {
  "driftgate.yaml": (file) => ({
    provider: { type: "mock" },
    targets: { candidate: { kind: "prompt", text: "{{ask}}" } },
    cases: [{ file }],
  }),
  "promptfooconfig.yaml": (file) => ({ prompts: ["{{ask}}"], providers: ["echo"], tests: `file://${file}` }),
};

async function load(file, content, suite = "promptfooconfig.yaml") {
  using folder = project({ [suite]: SUITES[suite](file) });
  Deno.writeFileSync(folder.path(file.split("#")[0]), content.buffer ? content : new TextEncoder().encode(content));
  return await loadSuite(folder.path(suite));
}

const asked = ({ cases }) => cases.map(({ variables }) => variables.ask);

Deno.test("a sheet gives the cases of the CSV that it would be saved as, in both kinds of suite", async () => {
  const sheet = await workbook({
    Cases: [
      ["", "Refund cases"],
      [],
      ["", "ask", "__expected"],
      ["", " Où ?\r\nHere, or &lt;there&gt; ", "icontains: où"],
      [],
      ["", number(1234, "00000"), number(0.5, "0%")],
      ["", number(46054, "m/d/yy"), number(46054, "dd.mm.yyyy")],
      ["", number(0.1 + 0.2), number(123456789012345)],
      ["", xml(' t="b"><v>1</v>'), xml(' t="str"><f>UPPER("x")</f><v>X</v>')],
      ["", number(0), xml(' t="str"><f>""</f><v></v>')],
    ],
  });
  const csv = 'ask,__expected\n" Où ?\nHere, or <there> ",icontains: où\n01234,50%\n2026-02-01,01.02.2026\n' +
    "0.3,123456789012345\nTRUE,X\n0,\n";
  const content = ({ cases }) =>
    cases.map(({ id, variables, assertions }) => [id, variables, assertions.map((a) => a.spec)]);
  for (const suite of Object.keys(SUITES)) {
    const expected = content(await load("cases.csv", csv, suite));
    assert.equal(expected.length, 6);
    assert.deepEqual(content(await load("cases.xlsx", sheet, suite)), expected);
  }
});

Deno.test("a date is the same day in a workbook that counts from 1904", async () => {
  const sheet = await workbook({ Cases: [["ask"], [number(44592, "m/d/yy")]] }, {}, '<workbookPr date1904="1"/>');
  assert.deepEqual(asked(await load("c.xlsx", sheet)), ["2026-02-01"]);
});

Deno.test("a sheet is chosen by name or number, and those that are left out are named", async () => {
  const sheets = await workbook({ Empty: [], Refunds: [["ask"], ["a"]], Orders: [["ask"], ["b"]] });
  for (const suite of Object.keys(SUITES)) {
    for (const file of ["c.xlsx#orders", "c.xlsx#3"]) assert.deepEqual(asked(await load(file, sheets, suite)), ["b"]);
  }
  const first = await load("c.xlsx", sheets);
  assert.deepEqual(asked(first), ["a"]);
  assert(first.warnings.some(({ message }) => message.endsWith('"Refunds" is read, and not "Orders"')));
  await assert.rejects(load("c.xlsx", sheets, "driftgate.yaml"), /the sheets "Refunds", "Orders"/);
  await assert.rejects(load("c.xlsx#Other", sheets), /no sheet "Other"/);
});

Deno.test("a cell without a value, a broken file and one past a limit are refused", async () => {
  const withCell = (cell, more) => workbook({ Cases: [["ask", "__expected"], ["a", cell]] }, more);
  const refusals = [
    [await withCell(xml(' t="e"><f>X()</f><v>#NAME?</v>')), /B2 shows the error #NAME\?/],
    [await withCell(xml("><f>A2</f>")), /formula in B2 was never worked out/],
    [await withCell({ ...number(1), address: "XFD1048576" }), /more than 5,000,000 cells/],
    [await withCell("b", { "xl/large.xml": " ".repeat(17 * 2 ** 20) }), /limit of 16 MiB/],
    [(await withCell("b")).slice(0, 400), /no workbook that can be opened/],
    ["ask,__expected\na,b\n", /no workbook that can be opened/],
    [await workbook({ Cases: [] }), /it is empty/],
  ];
  for (const [content, reason] of refusals) await assert.rejects(load("c.xlsx", content), reason);
});
