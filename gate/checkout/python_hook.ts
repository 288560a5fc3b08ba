import { INSTALLS } from "./python_installs.ts";
import { LAYER } from "./python_layer.ts";

/**
 * A `sitecustomize.py`, which Python runs at every start when its folder is on `PYTHONPATH`. Only the process itself
 * knows which interpreter a command ends up in, and where its imports lead.
 */
export const HOOK: string = String
  .raw`"""Makes a Python process import the repository's packages from its own side of a driftgate check."""

from __future__ import annotations

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from os.path import basename, dirname, exists, join, realpath

HERE = dirname(__file__)
with open(join(HERE, "settings"), encoding="utf-8") as settings_file:
    # JSON of texts, lists and maps is Python too, and the json module takes longer to load than all of this.
    SETTINGS = eval(settings_file.read())
OWN: str = SETTINGS["own"]
TOP: str = SETTINGS["top"]
SCRATCH: str = SETTINGS["scratch"]
IS_BASELINE = OWN != TOP
USE_SETUP = "install the baseline's own with --setup, like --setup 'pip install -r requirements.txt .'"

# Other trees that hold this project, each with the folder of this side that takes its place.
other_trees = {TOP: OWN} if IS_BASELINE else {}
# The installs that hold a module which this side must not take as it is.
copies: dict[str, Install] = {}
refusals: dict[str, str] = {}
projects_found: list[str] = []


def refuse(reason: str) -> None:
    """Ends the process. An exception could be caught, and the wrong code run after all."""
    os.write(2, f"driftgate: {reason}\n".encode())
    os._exit(1)


def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def names_in(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []


# A CI job may keep Python itself in the working tree.
installed_folders: dict[str, bool] = {realpath(sys.base_prefix): True}


def is_installed(path: str, tree: str) -> bool:
    if path == tree:
        return False
    if path not in installed_folders:
        marked = any(name in ("pyvenv.cfg", "conda-meta") or name.endswith(".dist-info") for name in names_in(path))
        installed_folders[path] = marked or is_installed(dirname(path), tree)
    return installed_folders[path]


def own_path(path: str) -> str:
    """This side's path for code in another tree."""
    real = realpath(path)
    if is_inside(real, SCRATCH):
        return path
    for tree, own in other_trees.items():
        is_own = is_inside(real, OWN) and is_inside(OWN, tree)
        if is_inside(real, tree) and not is_own and not is_installed(real, tree):
            return own + real[len(tree) :]
    return path

${INSTALLS}
${LAYER}

def examine(install: Install) -> None:
    """Notes what an install would make this side run that is not its own."""
    own_pin, other_pin = SETTINGS["pins"].get(install.name, ("", ""))
    if install.version == other_pin and "driftgate-assertion" not in sys._xoptions:
        side, advice = ("the baseline", USE_SETUP) if IS_BASELINE else ("the candidate", "install today's packages")
        reason = f"{side} pins {install.name} {own_pin}, but the other side's {other_pin} is installed: {advice}"
        refusals.update(dict.fromkeys(install.modules(), reason))

    origin, is_editable = install.origin() or ("", False)
    if is_inside(origin, SCRATCH):
        if not is_inside(realpath(install.site), SCRATCH):
            refuse(f"--setup installed the temporary checkout of {install.name} in {install.site}: install yours again")
        return
    project = SETTINGS["projects"].get(install.name)
    is_from_tree = is_inside(origin, TOP) and os.path.isdir(origin) and not is_installed(origin, TOP)
    if not is_from_tree and not (origin and project):
        return
    projects_found.append(install.name)
    install.project = project or own_path(origin)
    if not is_editable:
        copies.update(dict.fromkeys(install.modules(), install))
    elif not is_from_tree:
        other_trees[origin] = install.project
    scripts = [realpath(join(install.site, script)) for script in install.scripts()] if IS_BASELINE else []
    if sys.argv and realpath(sys.argv[0]) in scripts:
        refuse(f"{sys.argv[0]} was copied from the working tree: run the repository's file, or {USE_SETUP}")


def spec_at(name: str, file: str, fallback: list[str]) -> ModuleSpec | None:
    from importlib.util import spec_from_file_location

    if not exists(file):
        raise ModuleNotFoundError(f"No module named {name!r} on this side of the check: {file} is missing", name=name)
    folders = [dirname(file), *fallback] if basename(file).startswith("__init__.") else None
    return spec_from_file_location(name, file, submodule_search_locations=folders)


def spec_for_copy(name: str, spec: ModuleSpec, install: Install) -> ModuleSpec | None:
    """Takes a module that was copied from the repository from this side's source."""
    file = install.modules()[name]
    source = install.source_of(file)
    if not IS_BASELINE and (not source or install.is_copy_of(source, file)):
        return spec
    if not source or (IS_BASELINE and any(path.endswith(tuple(EXTENSION_SUFFIXES)) for path in install.files())):
        refuse(f"{install.name} was built from the working tree, and cannot be run from its source: {USE_SETUP}")
    # The copy still supplies the modules that a build generates, such as a version number.
    return spec_at(name, str(source), [join(install.site, dirname(file))])


class OwnCodeFinder:
    """Asks the other finders, and replaces an answer that is another side's code."""

    def __init__(self) -> None:
        self.asking: set[str] = set()

    def find_spec(self, name: str, path: list[str] | None = None, target: None = None) -> ModuleSpec | None:
        if name in self.asking:
            return None
        self.asking.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self.asking.discard(name)
        if not spec or not spec.origin or not os.path.isabs(spec.origin):
            return spec
        if name in refusals:
            refuse(refusals[name])
        if name in copies and is_inside(spec.origin, copies[name].site):
            return spec_for_copy(name, spec, copies[name])
        own = own_path(spec.origin)
        return spec if own == spec.origin else spec_at(name, own, [])


def stay_first() -> None:
    """A launcher such as opentelemetry-instrument puts a sitecustomize of its own first, and then calls exec."""
    execv = os.execv

    def execv_with_hook(program: str, arguments: list[str]) -> None:
        others = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path and path != HERE]
        os.environ["PYTHONPATH"] = os.pathsep.join([HERE, *others])
        execv(program, arguments)

    setattr(os, "execv", execv_with_hook)  # noqa: B010


def run_shadowed_hook() -> None:
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != HERE])
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


def start() -> None:
    if IS_BASELINE:
        enter_layer()
    seen = set()
    for site in sys.path:
        for install in [Install(site, name) for name in names_in(site) if name.endswith(".dist-info")]:
            if install.name not in seen:
                examine(install)
            seen.add(install.name)
    for index, folder in enumerate(sys.path):
        own = own_path(folder)
        if own != folder:
            projects_found.append(folder)
        # A folder that this side lacks may hold links to the source, which the finder follows.
        if exists(own):
            sys.path[index] = own
    sys.meta_path.insert(0, OwnCodeFinder())  # type: ignore[arg-type]
    stay_first()
    sys.modules["driftgate_hook"] = sys.modules[__name__]


try:
    start()
except Exception as error:  # noqa: BLE001 - Python would print it, and go on without the hook.
    refuse(f"cannot tell whose code Python would import: {error!r}")
run_shadowed_hook()
`;
