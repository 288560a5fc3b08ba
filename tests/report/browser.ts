import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { exists } from "../../base/host/files.ts";

const CHROMIUM = Deno.env.get("PATH").split(":")
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(exists);

/** For `ignore:`, so that browser tests skip visibly without one. */
export const NO_BROWSER = CHROMIUM === undefined;

/** A Chromium that can reach no host, closed by `await using`. */
export async function startBrowser() {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
  });
  return {
    /** `problems` gathers script errors, and any request but the file's own. */
    async open(file, options = {}) {
      const page = await browser.newPage(options);
      const url = pathToFileURL(file).href;
      const problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
      await page.goto(url);
      return { page, problems };
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}

/** What axe-core finds wrong with a page as it stands, each as a rule and the first element that breaks it. */
export async function accessibilityProblems(page) {
  const { default: axe } = await import("axe-core");
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations.map(({ id, nodes: [{ html, failureSummary }] }) => `${id}: ${html} ${failureSummary}`);
}
