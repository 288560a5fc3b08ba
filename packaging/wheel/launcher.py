"""Runs driftgate's bundle on the Deno that pip installed."""

import os
import signal
import subprocess
import sys

from deno import find_deno_bin

# No deno.json or lock file of the user's applies. Their node_modules is left to driftgate, as on Node.
FLAGS = ["-A", "--quiet", "--no-config", "--no-lock", "--node-modules-dir=none"]
# Deno keeps only the code that V8 compiles at load, so --no-lazy spares each later start the compiling of the rest.
V8_FLAGS = ["--no-lazy"]
# A short run needs few collections, and a long one's heap must not grow to four times what is alive.
V8_FLAGS += ["--min-semi-space-size=16", "--max-semi-space-size=16"]
V8_FLAGS += ["--initial-old-space-size=128", "--heap-growing-percent=50"]


def main() -> None:
    bundle = os.path.join(os.path.dirname(__file__), "bundle", "cli.js")
    command = [find_deno_bin(), "run", *FLAGS, "--v8-flags=" + ",".join(V8_FLAGS), bundle, *sys.argv[1:]]
    os.environ["DENO_NO_UPDATE_CHECK"] = "1"
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. Its Ctrl-C reaches both, and Deno decides what follows.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
