/** The part of the Python hook that keeps what `--setup` installs out of the user's own environment. */
export const LAYER: string = String.raw`
def layer_folder() -> str:
    return join(SCRATCH, "layers", *filter(None, realpath(sys.prefix).replace(":", "").split(os.sep)), "layer")


def make_layer(folder: str) -> None:
    """A virtual environment that sees this one's packages, and takes whatever is installed from now on."""
    import shutil
    import site
    import venv

    venv.create(folder, symlinks=os.name != "nt")
    version = f"python{sys.version_info[0]}.{sys.version_info[1]}{'t' if 't' in getattr(sys, 'abiflags', '') else ''}"
    packages = join(folder, "Lib", "site-packages") if os.name == "nt" else join(folder, "lib", version, "site-packages")
    shared = [path for path in sys.path if path in [site.getusersitepackages(), *site.getsitepackages()]]
    with open(join(packages, "zz-driftgate.pth"), "w") as file:
        file.writelines(f"import site; site.addsitedir({path!a})\n" for path in shared)
    if os.name == "nt":
        with open(join(folder, "Scripts", "pip.bat"), "w") as file:
            file.write('@"%~dp0python.exe" -m pip %*\n')
    elif sys.prefix != sys.base_prefix:
        for name in set(names_in(join(sys.prefix, "bin"))) - set(names_in(join(folder, "bin"))):
            program = join(sys.prefix, "bin", name)
            # An installer may write over a script, and must not reach the original through a link.
            is_script = os.path.isfile(program) and os.path.getsize(program) < 65536
            (shutil.copy if is_script else os.symlink)(program, join(folder, "bin", name))


def enter_layer() -> None:
    """Starts the baseline's process again in the layer over its environment, where there is one."""
    if is_inside(realpath(sys.prefix), SCRATCH):
        return
    folder = layer_folder()
    if SETTINGS["installing"] and not exists(folder):
        make_layer(folder)
    if exists(folder) and os.name != "nt" and hasattr(sys, "orig_argv") and sys.argv[:1] != [join(HERE, "ask.py")]:
        python = join(folder, "bin", "python")
        os.execv(python, [python, *sys.orig_argv[1:]])
`;
