/** The part of the Python hook that reads an installed distribution, and finds the source that it was copied from. */
export const INSTALLS: string = String.raw`
class Install:
    """A distribution in a folder of packages."""

    def __init__(self, site: str, info: str):
        self.site = site
        self.info = join(site, info)
        name, _, self.version = info[: -len(".dist-info")].partition("-")
        self.name = name.lower().replace(".", "_")
        self.project = OWN

    def files(self) -> list[str]:
        rows = (read(join(self.info, "RECORD")) or b"").decode().splitlines()
        names = [row.rsplit(",", 2)[0].strip('"') for row in rows]
        return [name for name in names if ".dist-info/" not in name and "__pycache__" not in name]

    def modules(self) -> dict[str, str]:
        """The outermost packages and modules, each with the file that defines it."""
        files = [name for name in self.files() if name.endswith(".py") and not name.startswith("..")]
        packages = {dirname(name) for name in files if basename(name) == "__init__.py"}
        found = {}
        for name in files:
            module = dirname(name) if basename(name) == "__init__.py" else name[: -len(".py")]
            if not any(module.startswith(package + "/") for package in packages):
                found[module.replace("/", ".")] = name
        return found

    def origin(self) -> tuple[str, bool] | None:
        """The local path that it was installed from, and whether it is editable."""
        recorded = read(join(self.info, "direct_url.json"))
        if not recorded:
            return None
        import json
        from urllib.parse import unquote

        link = json.loads(recorded)
        if not link["url"].startswith("file://"):
            return None
        path = unquote(link["url"][len("file:///" if os.name == "nt" else "file://") :])
        return realpath(path), link.get("dir_info", {}).get("editable", False)

    def scripts(self) -> list[str]:
        """Programs that were copied from the repository. An entry point only imports a module."""
        entry_points = (read(join(self.info, "entry_points.txt")) or b"").decode()
        generated = {line.partition("=")[0].strip() for line in entry_points.splitlines()}
        outside = [name for name in self.files() if name.startswith("..")]
        return [name for name in outside if basename(name).replace(".exe", "") not in generated]

    def source_of(self, file: str) -> str | None:
        """This side's source of an installed file: the one most like it by path, neighbours and content."""
        folder = dirname(file) + "/"
        neighbours = [name[len(folder) :] for name in self.files() if name.startswith(folder)] or [basename(file)]
        listed = (read(join(HERE, "files")) or b"").decode().split("\0")
        candidates = [path for path in listed if basename(path) == basename(file) and is_inside(path, self.project)]

        def likeness(path: str) -> tuple[bool, int, int, int]:
            sources = [(join(dirname(path), name), join(self.site, dirname(file), name)) for name in neighbours]
            return (
                path.replace(os.sep, "/").endswith("/" + file),
                sum(exists(source) for source, _ in sources),
                sum(read(source) == read(copy) for source, copy in sources),
                -path.count(os.sep),
            )

        ranked = sorted(((likeness(path), path) for path in candidates), reverse=True)
        if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
            return None
        return ranked[0][1]

    def is_copy_of(self, source: str, file: str) -> bool:
        if basename(file) != "__init__.py":
            return read(source) == read(join(self.site, file))
        folder = dirname(file) + "/"
        inside = [name for name in self.files() if name.startswith(folder)]
        pairs = [(read(join(dirname(source), name[len(folder) :])), name) for name in inside]
        return all(text is None or text == read(join(self.site, name)) for text, name in pairs)
`;
