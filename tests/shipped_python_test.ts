import assert from "node:assert/strict";
import { HOST } from "../assertions/python.ts";
import { PYTHON_WORKER } from "../base/host/workers/python_worker.ts";
import { ASK } from "../gate/checkout/python.ts";
import { HOOK } from "../gate/checkout/python_hook.ts";
import { exec, project } from "./support/cli.ts";
import { which } from "./support/programs.ts";

// The hook has the name that `ask.py` imports it by.
const SHIPPED = { "driftgate_hook.py": HOOK, "ask.py": ASK, "assertion_host.py": HOST, "worker.py": PYTHON_WORKER };

const CHECKERS = [["ruff", "check", "--no-cache", "--line-length", "120"], ["mypy", "--strict"]];

for (const command of CHECKERS) {
  Deno.test(`${command[0]} accepts the Python that driftgate ships`, { ignore: !which(command[0]) }, async () => {
    using folder = project(SHIPPED);
    const { code, stdout, stderr } = await exec([...command, ...Object.keys(SHIPPED)], { cwd: folder.dir });
    assert.equal(code, 0, stdout + stderr);
  });
}
