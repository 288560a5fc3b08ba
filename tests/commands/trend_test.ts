import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TargetHistory } from "../../change/trend/target_history.ts";
import { inColumns, sparkline } from "../../report/sparkline.ts";
import { renderTrendText } from "../../report/trend_text.ts";
import { exportRun } from "../../store/export_run.ts";
import { newId, openStore } from "../../store/store.ts";
import { trendOf } from "../../workflow/trend_of.ts";
import { runWith } from "../report/support.ts";
import { project } from "../support/cli.ts";
import { runOf } from "../support/runs.ts";

/** Follows runs, each given as its cases or as `[cases, header]`. */
function follow(runs, caseId) {
  const history = new TargetHistory(caseId);
  const points = runs.map((run, i) => {
    const [cases, header] = [run].flat();
    return history.add(runOf(cases, { id: `r${i}`, provenance: { commit: `c${i}` }, ...header }), []);
  });
  return { points, ...history.findings() };
}

/** One case over the runs, like `PPF`: a letter for each run. */
const overRuns = (letters, header) => [...letters].map((letter) => [{ a: letter }, header]);

function storeRun(store, cases, header) {
  const run = runWith(cases, { ...newId(), ...header });
  exportRun(run, store.placeRun(run.header.id));
}

Deno.test("trend and list follow a project through its commits", async () => {
  const responses = [{ when: 'prompt.contains("terse")', output: "Hi" }, { output: "Hi, 30 days" }];
  const target = (model) => ({ kind: "prompt", file: "prompt.md", provider: { type: "mock", model, responses } });
  const wanting = (id, value) => ({ id, input: id, assertions: [{ type: "contains", value }] });
  const cases = [wanting("hello", "Hi"), wanting("late refund", "30 days")];
  using repo = project();
  assert.deepEqual((await repo.cli("trend", "--json")).json.runs, []);
  await repo.git("init");
  const commits = [];
  for (const [prompt, model] of [["kind", "small"], ["kind", "large"], ["terse", "large"]]) {
    repo.write({
      "prompt.md": prompt,
      "driftgate.yaml": { targets: { bot: target(model), other: target("x") }, cases },
    });
    await repo.git("add", ".");
    await repo.git("commit", "-m", prompt);
    commits.push((await repo.git("rev-parse", "HEAD")).stdout.trim());
    await repo.cli("run", "-t", "bot");
    if (commits.length < 3) await repo.cli("promote", "latest");
  }
  await repo.cli("run", "-t", "other");

  const { runs } = (await repo.cli("trend", "-t", "bot", "--json", "-o", "trend.html")).json;
  assert.deepEqual(
    runs.map(({ commit, passed, total, changed, promoted }) => [commit, passed, total, changed, promoted]),
    [
      [commits[0], 2, 2, [], ["production"]],
      [commits[1], 2, 2, ["model"], ["production"]],
      [commits[2], 1, 2, ["prompt"], []],
    ],
  );
  assert.match(repo.read("trend.html"), /model changed to large/);
  const last = (await repo.cli("trend", "--last", "1", "--json")).json.runs;
  assert.deepEqual(last.map(({ target }) => target), ["bot", "other"]);

  const { stdout } = await repo.cli("trend", "-t", "bot", "--case", "late refund");
  assert.ok(stdout.includes(`It began to fail in run ${runs[2].id}, at commit ${commits[2].slice(0, 7)}.`), stdout);
  assert.match(stdout, /Pass rate +██▁ +0%/);
  assert.ok(stdout.includes(`Next: driftgate diff ${runs[1].id} ${runs[2].id}`));

  const listed = (await repo.cli("list", "-t", "bot", "--json")).json.runs;
  assert.deepEqual(listed.map(({ baselines }) => baselines), [[], ["production"], []]);
  assert.match((await repo.cli("list")).stdout, new RegExp(`${runs[1].id}.* production\n`));

  for (
    const [args, message] of [
      [["trend", "--case", "helo"], /did you mean "hello"/],
      [["list", "-t", "bott"], /did you mean "bot"/],
      [["trend", "-o", "trend.md"], /only as HTML/],
    ]
  ) {
    const { code, stderr } = await repo.cli(...args);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
});

Deno.test("a case began to fail at the start of its last stretch of failures, whatever errored between", () => {
  const stretch = (runs) => {
    const { last_passed, began, passed_again } = follow(runs, "a").failing ?? {};
    return [last_passed, began, passed_again].join();
  };
  assert.equal(stretch(overRuns("PFPEFEF")), "r2,r4,");
  assert.equal(stretch(overRuns("FFP")), ",r0,r2");
  assert.equal(stretch(overRuns("PEP")), ",,");
  assert.equal(stretch([{ a: "P" }, { a: "Fppp" }, { b: "P" }, { a: "Ffp" }]), "r1,r3,");
  const base = [{ a: "P" }, { provenance: { commit: "main", against: "main" } }];
  assert.equal(stretch([base, { a: "F" }, base, { a: "F" }]), "r0,r1,");
});

Deno.test("a case is flaky by chance, and not by being broken and mended, or edited", () => {
  const isFlaky = (runs) => follow(runs).flaky_cases.length > 0;
  assert.ok(isFlaky([{ a: "PF" }]));
  assert.ok(isFlaky(overRuns("PFPF")));
  assert.ok(isFlaky(overRuns("PFP", { provenance: { commit: "same" } })));
  assert.ok(!isFlaky(overRuns("PFFP")));
  assert.ok(!isFlaky(overRuns("PEPEP")));
  assert.ok(!isFlaky([..."PFPF"].map((a, i) => [{ a }, { target: { prompt_digest: `${i}` } }])));
  assert.ok(!isFlaky([..."PFPF"].map((samples, input) => ({ a: { samples, input } }))));
  const ranked = follow([{ a: "PF", b: "PF" }, { a: "PP", b: "FP" }]).flaky_cases;
  assert.deepEqual(ranked.map(({ id }) => id), ["b", "a"]);
});

Deno.test("a run of other cases, or mostly of errors, draws no pass rate", () => {
  const { points } = follow([[{ a: "P" }, { filter: ["id=a"] }], { a: "P", b: "E" }, { a: "P", b: "F" }]);
  assert.deepEqual(points.map(({ pass_rate }) => pass_rate), [undefined, undefined, 0.5]);
  assert.deepEqual(points.map(({ cost_usd_per_sample }) => cost_usd_per_sample), [undefined, undefined, undefined]);
});

Deno.test("a large store is read from its newest runs, and says how to reach the rest", () => {
  using folder = project();
  const store = openStore(folder.path("store"));
  for (let i = 0; i < 60; i++) storeRun(store, { "a b": { fails: i >= 5 ? "no" : undefined } });
  assert.match(renderTrendText(trendOf(store)), /60 runs[^]*Pass rate +███▅▁+ [^]*mean of up to 2 runs/);
  store.sizeOf = () => 4e7;
  const text = renderTrendText(trendOf(store, { case: "a b" }));
  assert.match(text, /25 runs.* Not read: 35 older runs[^]*It already failed/);
  assert.match(text, /Next: driftgate trend -t agent --case='a b' --last 60$/);
  assert.match(renderTrendText(trendOf(store, { case: "a b", last: 60 })), /still fails, after 55 runs/);
});

Deno.test("one case is read alone as it is read among all, also where the file is cut short", () => {
  using folder = project();
  const store = openStore(folder.path("store"));
  const ids = ["a", "ab", 'say "a"', "é\n", ""];
  const trace = [{ type: "tool", name: "find", input: { id: "a" } }];
  storeRun(store, Object.fromEntries(ids.map((id, i) => [id, { samples: [{ latency_ms: i + 1 }, { trace }] }])));
  const { path, header } = store.resolve("latest");
  const of = (
    id,
    { cases, outcomes, finished },
  ) => [cases.find((one) => one.id === id), outcomes.filter(({ case_id }) => case_id === id), finished];
  for (const kept of [Infinity, 0.7 * store.sizeOf(header.id)]) {
    Deno.writeFileSync(path, Deno.readFileSync(path).slice(0, kept));
    for (const id of ids) assert.deepEqual(of(id, store.read(header.id, id)), of(id, store.read(header.id)));
    assert.equal(store.read(header.id, "ab").cases.length, 1);
  }
});

Deno.test("a sparkline keeps every run in order, and the last by itself", () => {
  const heights = fc.array(fc.option(fc.double({ min: 0, max: 1, noNaN: true }), { nil: undefined }), {
    minLength: 1,
    maxLength: 300,
    size: "max",
  });
  fc.assert(
    fc.property(heights, (values) => {
      const columns = inColumns(values, 40);
      assert.deepEqual(columns.flat(), values);
      assert.equal(columns.at(-1).length, 1);
      assert.match(sparkline(columns), new RegExp(`^[▁-█·]{${Math.min(40, values.length)}}$`));
    }),
    { seed: 1 },
  );
});
