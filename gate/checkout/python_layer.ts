/** The part of the Python hook that keeps what `--setup` installs out of the user's own environment. */
export const LAYER: string = String.raw`
def layer_folder() -> str:
    from zlib import crc32

    return join(SCRATCH, f"layer-{crc32(os.fsencode(realpath(sys.prefix))):x}")


def make_layer(folder: str) -> None:
    """A virtual environment that sees this one's packages, and takes whatever is installed from now on."""
    import site
    import venv

    venv.create(folder, symlinks=os.name != "nt")
    version = f"python{sys.version_info[0]}.{sys.version_info[1]}{'t' if 't' in getattr(sys, 'abiflags', '') else ''}"
    packages = join(folder, "Lib", "site-packages") if os.name == "nt" else join(folder, "lib", version, "site-packages")
    shared = [path for path in sys.path if path in [site.getusersitepackages(), *site.getsitepackages()]]
    with open(join(packages, "zz-driftgate.pth"), "w") as file:
        # The plain line lets pip leave the folder out of an isolated build. The other reads the folder's .pth files.
        file.writelines(f"{path}\nimport site; site.addsitedir({path!a})\n" for path in shared)
    if os.name == "nt":
        with open(join(folder, "Scripts", "pip.bat"), "w") as file:
            file.write('@"%~dp0python.exe" -m pip %*\n')
        return
    programs = join(folder, "bin")
    for name in ("pip", "pip3"):
        write_script(join(programs, name), f'#!/bin/sh\nexec "{programs}/python" -m pip "$@"\n'.encode())
    if sys.prefix == sys.base_prefix:
        return
    for name in set(names_in(join(sys.prefix, "bin"))) - set(names_in(programs)):
        program = join(sys.prefix, "bin", name)
        text = read(program) if os.path.isfile(program) and os.path.getsize(program) < 65536 else None
        if text and text.startswith(b"#!"):
            write_script(join(programs, name), text.replace(os.fsencode(sys.prefix + "/bin"), os.fsencode(programs)))
        else:
            os.symlink(program, join(programs, name))


def write_script(path: str, text: bytes) -> None:
    with open(path, "wb") as file:
        file.write(text)
    os.chmod(path, 0o755)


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
