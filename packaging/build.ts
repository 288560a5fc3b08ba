// Builds the npm tarball and the wheel: deno task package [FOLDER]
import { join } from "node:path";
import { stop } from "esbuild";
import { bundle } from "./bundle.ts";
import { stage } from "./project.ts";
import { TARBALL, tarball } from "./tarball.ts";
import { WHEEL, wheel } from "./wheel.ts";

const [output = "dist"] = Deno.args;
const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "driftgate-build-" }));
try {
  await stage(scratch);
  const built = await bundle(scratch);
  const packages = { [TARBALL]: await tarball(scratch, built), [WHEEL]: await wheel(scratch, built) };
  Deno.mkdirSync(output, { recursive: true });
  for (const [name, bytes] of Object.entries(packages)) {
    Deno.writeFileSync(join(output, name), bytes);
    console.log(`${join(output, name)}  ${Math.round(bytes.length / 1024)} KiB`);
  }
} finally {
  await stop();
  Deno.removeSync(scratch, { recursive: true });
}
