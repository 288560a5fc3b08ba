import assert from "node:assert/strict";
import { exec, project } from "../support/cli.ts";
import { which } from "../support/programs.ts";
import { against, assertRefused, assertRegression, commit, putOnPath, repository, sh, suiteOf } from "./two_commits.ts";

const NO_PIP = await exec(["python3", "-c", "import pip, venv"], {}).then(({ code }) => code !== 0, () => true);

// A build backend in the project itself, so that pip and uv need no network. An editable install is either a path in
// a .pth file, or an import hook, as setuptools makes for a layout that no path can express.
const BACKEND = `
import json, os, zipfile
layout = json.load(open("layout.json"))
name, folder = layout["name"], os.path.abspath(layout["folder"])
FINDER = """
import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, %r) if name == %r else None
sys.meta_path.append(Finder())
"""
def write(directory, files):
    stem = name + "-" + layout["version"]
    info = stem + ".dist-info/"
    files[info + "METADATA"] = "Metadata-Version: 2.1\\nName: %s\\nVersion: %s\\n" % (name, layout["version"])
    files[info + "WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[info + "entry_points.txt"] = "[console_scripts]\\n%s = %s.cli:main\\n" % (name, name)
    files[info + "RECORD"] = "".join(path + ",,\\n" for path in [*files, info + "RECORD"])
    with zipfile.ZipFile(os.path.join(directory, stem + "-py3-none-any.whl"), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return stem + "-py3-none-any.whl"
def build_wheel(directory, config_settings=None, metadata_directory=None):
    sources = [file for file in os.listdir(folder) if "." in file]
    return write(directory, {name + "/" + file: open(os.path.join(folder, file)).read() for file in sources})
def build_editable(directory, config_settings=None, metadata_directory=None):
    if os.path.basename(folder) == name:
        return write(directory, {name + ".pth": os.path.dirname(folder)})
    return write(directory, {"finder.pth": "import finder", "finder.py": FINDER % (folder + "/__init__.py", name)})
`;

const packageFiles = (folder, { name = "helper", version = "1", top = "" } = {}) => ({
  [`${top}pyproject.toml`]: `[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]
[project]\nname = "${name}"\nversion = "${version}"\n`,
  [`${top}backend.py`]: BACKEND,
  [`${top}layout.json`]: { name, version, folder },
  [`${top}${folder}/__init__.py`]: "",
  [`${top}${folder}/words.py`]: 'ANSWER = "yes"\n',
  [`${top}${folder}/cli.py`]:
    "import json\nfrom .words import ANSWER\ndef main():\n    print(json.dumps({'output': ANSWER}))\n",
});

const BROKEN = 'ANSWER = "nope"\n';

/** A repository with the package `helper` in `layout`, and an active virtual environment outside it, or else `inside`. */
async function pythonProject({ layout = "src/helper", command = ["helper"], inside = false, files = {} } = {}) {
  const outside = project();
  const folder = await repository({
    ...packageFiles(layout),
    ".gitignore": ".venv\n__pycache__\n",
    "run/agent.py": "from helper.cli import main\nmain()\n",
    "driftgate.yaml": suiteOf(command),
    ...files,
  });
  const venv = inside ? folder.path(".venv") : outside.path("venv");
  // The system's pip serves, since putting one in each environment takes seconds.
  await sh(folder, `python3 -m venv --without-pip --system-site-packages ${venv}`);
  const pip = `#!${venv}/bin/python\nimport runpy\nrunpy.run_module("pip", run_name="__main__")\n`;
  Deno.writeTextFileSync(`${venv}/bin/pip`, pip, { mode: 0o755 });
  folder.env = {
    VIRTUAL_ENV: venv,
    PIP_NO_INDEX: "1",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    PIP_NO_BUILD_ISOLATION: "0",
  };
  Object.assign(folder.env, { UV_OFFLINE: "1", UV_CACHE_DIR: outside.path("uv") });
  putOnPath(folder, `${venv}/bin`);
  const dispose = folder[Symbol.dispose];
  return Object.assign(folder, {
    venv,
    outside,
    breakAgent: () => folder.write({ [`${layout}/words.py`]: BROKEN }),
    [Symbol.dispose]: () => [dispose(), outside[Symbol.dispose]()],
  });
}

for (const layout of ["src/helper", "helper", "lib"]) {
  for (const install of ["pip install -e .", "pip install ."]) {
    Deno.test(`each side runs its own code after ${install}, from ${layout}`, { ignore: NO_PIP }, async () => {
      using folder = await pythonProject({ layout });
      folder.breakAgent();
      await sh(folder, install);
      await assertRegression(folder);
    });
  }
}

Deno.test("a copy that was installed before the edit does not stand in for it", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject({ command: ["python", "run/agent.py"] });
  await sh(folder, "pip install .");
  assert.equal((await against(folder)).code, 0);
  folder.breakAgent();
  await assertRegression(folder);
});

Deno.test("--setup installs for the baseline alone, however it names pip", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject();
  await sh(folder, "pip install -e .");
  folder.breakAgent();
  for (const setup of ["pip install -e .", `${folder.venv}/bin/python -m pip install .`]) {
    await assertRegression(folder, "--setup", setup);
    assert.match(await sh(folder, "helper"), /nope/);
  }
});

Deno.test("a --setup that reaches the user's environment all the same says so", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject();
  const setup = `${folder.venv}/bin/python -I -m pip install -e .`;
  await assertRefused(folder, /--setup installed the temporary checkout of helper in .*venv/, "--setup", setup);
});

Deno.test("a virtual environment in the repository serves the checkout too", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject({
    inside: true,
    command: ["sh", "-c", ". .venv/bin/activate && .venv/bin/helper"],
  });
  await sh(folder, "pip install -e .");
  folder.breakAgent();
  await assertRegression(folder);
  await assertRegression(folder, "--setup", "pip install .");
});

Deno.test("an install from another clone serves neither side", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject();
  await sh(folder, `git clone -q . ${folder.outside.path("clone")} && pip install -e ${folder.outside.path("clone")}`);
  folder.breakAgent();
  await assertRegression(folder);
});

Deno.test("uv gives each side its own code", { ignore: NO_PIP || !which("uv") }, async () => {
  using folder = await pythonProject({ inside: true });
  await sh(folder, "uv pip install -e .");
  folder.breakAgent();
  await assertRegression(folder, "--setup", "uv pip install -e .");
  assert.match(await sh(folder, "helper"), /nope/);

  folder.write({ "driftgate.yaml": suiteOf(["uv", "run", "helper"]), "src/helper/words.py": 'ANSWER = "yes"\n' });
  await commit(folder);
  folder.breakAgent();
  await assertRegression(folder);
  assert.match(await sh(folder, "helper"), /nope/);
});

Deno.test("a command that hides an install from the check is refused", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject({ command: ["python", "-I", "run/agent.py"] });
  await sh(folder, "pip install -e .");
  await assertRefused(folder, /with itself[^]*without -I/);
  folder.write({ "run.sh": "PYTHONPATH=run python -m agent", "driftgate.yaml": suiteOf(["sh", "run.sh"]) });
  await commit(folder);
  await assertRefused(folder, /add to PYTHONPATH/);
});

Deno.test(
  "so is the command of a real MCP server, whose annotations decide what fires",
  { ignore: NO_PIP },
  async () => {
    const agent = { kind: "agent", command: ["helper"], mcp: { command: ["python", "-I", "-m", "helper.server"] } };
    using folder = await pythonProject({ files: { "driftgate.yaml": suiteOf([], { targets: { agent } }) } });
    await sh(folder, "pip install -e .");
    await assertRefused(folder, /with itself[^]*without -I/);
  },
);

Deno.test("a launcher's own sitecustomize runs, and hides nothing", { ignore: NO_PIP }, async () => {
  using folder = await pythonProject({
    command: ["python", "run/launch.py"],
    files: {
      "tracing/sitecustomize.py": "import sys\nsys.traced = True\n",
      "run/agent.py": "import sys\nassert sys.traced\nfrom helper.cli import main\nmain()\n",
      "run/launch.py": `import os, sys
os.environ["PYTHONPATH"] = os.path.abspath("tracing") + os.pathsep + os.environ["PYTHONPATH"]
os.execl(sys.executable, sys.executable, "run/agent.py")`,
    },
  });
  await sh(folder, "pip install -e .");
  folder.breakAgent();
  await assertRegression(folder);
});

Deno.test(
  "the baseline does not run on the version of a package that only today pins",
  { ignore: NO_PIP },
  async () => {
    const files = { "requirements.txt": "vendor==1\n", "run/agent.py": "from vendor.cli import main\nmain()\n" };
    using folder = await pythonProject({ command: ["python", "run/agent.py"], files });
    for (const version of ["1", "2"]) {
      folder.outside.write(packageFiles("vendor", { name: "vendor", version, top: `${version}/` }));
    }
    folder.outside.write({ "2/vendor/words.py": BROKEN });
    folder.write({ "requirements.txt": "vendor==2\n" });
    await sh(folder, `pip install ${folder.outside.path("2")}`);
    folder.env.CI = "true";
    await assertRefused(folder, /the baseline pins vendor 1, but the other side's 2 is installed[^]*--setup/);
    await assertRegression(folder, "--setup", `pip install ${folder.outside.path("1")}`);
  },
);

Deno.test("the commit's Python assertions import the commit's modules", { ignore: NO_PIP }, async () => {
  const assertions = [{ type: "python", value: "file://run/check.py" }];
  using folder = await pythonProject({
    files: {
      "run/check.py":
        "from helper.words import ANSWER\ndef get_assert(output, context):\n    return output == ANSWER\n",
      "driftgate.yaml": suiteOf(["helper"], { cases: [{ id: "a", input: "a", assertions }] }),
    },
  });
  await sh(folder, "pip install -e .");
  folder.breakAgent();
  await assertRegression(folder, "--policy-ref", "main");
});
