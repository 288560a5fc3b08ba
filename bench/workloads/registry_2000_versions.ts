import { sha256 } from "../../base/model/digest.ts";
import { versionFile } from "../../prompts/file_format.ts";
import { addVersion, openRegistry } from "../../prompts/mod.ts";
import { sealOf } from "../../prompts/resolve.ts";
import { driftgate, overFloor, prints, script, type Workload, write } from "../support/workload.ts";

const VERSIONS = 2000;
const FOLDER = "prompt-registry/triage/versions";

function bodyOf(version: number): string {
  return `Revision ${version}. Help \${customer}.\n${"Be brief, and say what happens next.\n".repeat(50)}`;
}

export default {
  title: "prompt list, add, show and diff among 2,000 versions",
  async prepare(dir) {
    const { version: first } = await addVersion(openRegistry(`${dir}/prompt-registry`), "triage", bodyOf(1));
    for (let version = 2; version <= VERSIONS; version++) {
      const next = { ...first, version, body: bodyOf(version), digest: await sha256(bodyOf(version)) };
      write(dir, `${FOLDER}/${version}.txt`, versionFile({ ...next, seal: await sealOf(next) }));
    }
    write(dir, "next.md", bodyOf(VERSIONS + 1));
    return {
      list: { command: driftgate("prompt list triage"), verify: prints(/\bv?2000\b/) },
      add: {
        command: driftgate("prompt add triage next.md"),
        verify: () => Deno.removeSync(`${dir}/${FOLDER}/${VERSIONS + 1}.txt`),
      },
      show: { command: driftgate("prompt show triage --version 1500"), verify: prints(/Revision 1500/) },
      diff: { command: driftgate("prompt diff triage 1 2000"), verify: prints(/Revision 2000/) },
      floor: { command: script("read.ts", FOLDER), verify: prints(/^2000 /) },
    };
  },
  goals: overFloor,
} satisfies Workload;
