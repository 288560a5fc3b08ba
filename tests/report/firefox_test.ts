import assert from "node:assert/strict";
import { renderBlindReview } from "../../report/html/blind_page.ts";
import { project } from "../support/cli.ts";
import { until } from "../support/until.ts";
import { NO_FIREFOX as ignore, startFirefox } from "./firefox.ts";
import { casesOf, reviewOf } from "./support.ts";

/** A folder with a blind page of three cases, in which A is the baseline. */
async function blindReview() {
  const side = (output) => casesOf(3, () => ({ output }));
  const { page, key } = renderBlindReview(await reviewOf(side("old"), side("new")), "id-1", () => true);
  return project({ "blind.html": page, "blind.key.json": key });
}

async function savedWinners(firefox, tab, folder) {
  await tab.click("#save");
  folder.write({ "saved.json": await firefox.downloaded("preferences.json") });
  const { json } = await folder.cli("preferences", "saved.json", "--key", "blind.key.json", "--json");
  return json.cases.map(({ winner }) => winner);
}

Deno.test("Firefox keeps the choices of two tabs over a reload, and downloads them", { ignore }, async () => {
  using folder = await blindReview();
  await using firefox = await startFirefox();
  const first = await firefox.open(folder.path("blind.html"));
  const second = await firefox.open(folder.path("blind.html"));
  await second.click("[name=case-2][value=b]");
  await first.click("[name=case-0][value=a]");
  await until(async () => await second.text("#progress") === "2 of 3 chosen");
  await first.reload();
  assert.equal(await first.isVisible("#not-kept"), false);
  assert.deepEqual(await savedWinners(firefox, first, folder), ["baseline", "candidate"]);
});

Deno.test("Firefox with storage turned off warns, and still downloads the choices", { ignore }, async () => {
  using folder = await blindReview();
  await using firefox = await startFirefox({ "dom.storage.enabled": false });
  const tab = await firefox.open(folder.path("blind.html"));
  assert.equal(await tab.isVisible("#not-kept"), true);
  await tab.click("[name=case-1][value=tie]");
  assert.deepEqual(await savedWinners(firefox, tab, folder), ["tie"]);
});
