import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CORPUS = join(ROOT, "../shared/corpus");

/** For `ignore:` on tests that read the corpus, so that they skip visibly without it. */
export const NO_CORPUS = await Deno.stat(CORPUS).then(() => false, () => true);

/** Set to a Node and an installed npm package, as `NODE:FOLDER`, it makes `CLI` and `take` run that package. */
export const ON_NODE = Deno.env.get("DRIFTGATE_TEST_NODE")?.split(":");

/** The command line that starts the real CLI. */
export const CLI = ON_NODE
  ? [ON_NODE[0], join(ON_NODE[1], "bin.js")]
  : [Deno.execPath(), "run", "-A", "--quiet", "--config", join(ROOT, "deno.json"), join(ROOT, "cli.ts")];

/** The environment of a test's processes: no keys or CI variables of the machine, and this Deno first on PATH. */
export function testEnv(extra = {}) {
  const kept = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(HOME|TMPDIR|DENO_|XDG_|SSL_CERT_|NODE_EXTRA_CA_CERTS|PYENV)/.test(name)
  );
  const PATH = `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}`;
  return { ...Object.fromEntries(kept), PATH, DENO_NO_UPDATE_CHECK: "1", ...extra };
}

/** Runs a program to its end. `json` parses its standard output. */
export async function exec([program, ...args], { cwd, env = {} }) {
  const done = await new Deno.Command(program, { args, cwd, env: testEnv(env), clearEnv: true }).output();
  const [stdout, stderr] = [done.stdout, done.stderr].map((bytes) => new TextDecoder().decode(bytes));
  return {
    code: done.code,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** A temporary folder with these files, removed by `using`. A value that is not text or bytes is written as JSON. */
export function project(files = {}) {
  const dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "driftgate-test-" }));
  const folder = {
    dir,
    env: {},
    path: (name) => join(dir, name),
    read: (name) => Deno.readTextFileSync(join(dir, name)),
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        Deno.mkdirSync(dirname(join(dir, name)), { recursive: true });
        if (content instanceof Uint8Array) Deno.writeFileSync(join(dir, name), content);
        else Deno.writeTextFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
      }
    },
    /** Runs the real CLI there, with `env`. */
    cli: (...args) => exec([...CLI, ...args], { cwd: dir, env: folder.env }),
    /** Starts the real CLI there, for a test that signals it. */
    spawn: (...args) =>
      new Deno.Command(CLI[0], {
        args: [...CLI.slice(1), ...args],
        cwd: dir,
        env: testEnv(folder.env),
        clearEnv: true,
        stdout: "piped",
        stderr: "piped",
      }).spawn(),
    git: (...args) =>
      exec(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], { cwd: dir }),
    [Symbol.dispose]: () => Deno.removeSync(dir, { recursive: true }),
  };
  folder.write(files);
  return folder;
}
