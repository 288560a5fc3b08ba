import { MAIN, PIECE_LENGTH, SETTLE_MS } from "./protocol.ts";

/** The program of a Python worker. `protocol.ts` says what it reads and writes. */
export const PYTHON_WORKER: string = String.raw`from __future__ import annotations

import gc
import importlib.util
import json
import os
import sys
import threading
import time
import traceback
from typing import Any

PIECE_LENGTH = ${PIECE_LENGTH}
SETTLE_SECONDS = ${SETTLE_MS} / 1000

# The user's code, its C libraries and its children find nothing on stdin, and print to stderr.
requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
opening = json.loads(requests.readline())
loop: Any = None
exporters: list[Any] = []


def plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if hasattr(value, "tolist"):
        return value.tolist()
    # As Pydantic spells them. A float would round an amount of money.
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if type(value).__name__ in ("Decimal", "UUID"):
        return str(value)
    raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")


def send(reply: dict[str, Any]) -> None:
    try:
        text = json.dumps(reply, default=plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        text = json.dumps({"unsendable": str(error)})
    pieces = [text[start : start + PIECE_LENGTH] for start in range(0, len(text), PIECE_LENGTH)]
    replies.writelines(f"\n{opening['mark']}{piece}\n".encode() for piece in [*pieces, ""])
    replies.flush()


def raised(error: BaseException) -> dict[str, Any]:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    return {"raised": f"{type(error).__name__}: {error}", "stack": "".join(traceback.format_list(frames))}


def import_file(path: str) -> Any:
    """Imports a file as a script would be run, or as a part of its package if it has one."""
    folder, file = os.path.split(path)
    root, names = folder, [os.path.splitext(file)[0]]
    while os.path.isfile(os.path.join(root, "__init__.py")) and os.path.basename(root).isidentifier():
        root, package = os.path.split(root)
        names.insert(0, package)
    sys.path[:] = [root, *(entry for entry in sys.path if entry), folder, os.getcwd()]
    sys.argv = [path]
    if len(names) > 1:
        return importlib.import_module(".".join(names))
    # A file may be named like a module that is already there.
    name = names[0] + "_" if names[0] in sys.modules else names[0]
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    return module


def run_program(*arguments: str) -> str:
    import contextlib
    import io
    import runpy

    sys.argv = [opening["path"], *arguments]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            runpy.run_path(opening["path"], run_name="__main__")
        except SystemExit as ending:
            if ending.code:
                raise
    return printed.getvalue().rstrip("\n")


def load() -> Any:
    if opening["name"] == "${MAIN}":
        sys.path[0] = os.path.dirname(opening["path"])
        return run_program
    # What a framework makes as it loads stays for good, so searching it for garbage is time lost.
    gc.disable()
    found = import_file(opening["path"])
    gc.freeze()
    gc.enable()
    for name in opening["name"].split("."):
        found = getattr(found, name, None)
    return found


def finished(result: Any) -> Any:
    """All calls share one event loop, since an async client belongs to the loop that first used it."""
    global loop
    if not hasattr(result, "__await__"):
        return result
    import asyncio

    loop = loop or asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop.run_until_complete(result)


def is_at_work(thread: threading.Thread, frame: Any) -> bool:
    """The idle threads of a pool, and those with which libraries keep house, are not."""
    if not thread.daemon:
        return bool(frame.f_code.co_name != "_worker")
    files = [caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame)]
    return any(file.startswith(os.getcwd()) and "site-packages" not in file for file in files)


def work_under_way() -> set[object]:
    frames = sys._current_frames()
    threads = [thread for thread in threading.enumerate() if thread is not threading.current_thread()]
    work: set[object] = {one for one in threads if one.ident in frames and is_at_work(one, frames[one.ident])}
    return work.union(sys.modules["asyncio"].all_tasks(loop)) if loop else work


def settle(earlier: set[object]) -> bool:
    """Waits for the threads and tasks that a call started, and says whether they ended."""
    deadline = time.monotonic() + SETTLE_SECONDS
    while work_under_way() - earlier:
        if time.monotonic() > deadline:
            return False
        finished((sys.modules["asyncio"] if loop else time).sleep(0.005))
    return True


def flush_spans() -> None:
    """A framework may keep its OpenTelemetry provider to itself, so every one in the process is looked for."""
    if not exporters and "opentelemetry.sdk.trace" in sys.modules:
        gc.unfreeze()
        kinds = ("TracerProvider", "LoggerProvider")
        exporters.extend(
            one for one in gc.get_objects() if type(one).__name__.endswith(kinds) and hasattr(type(one), "force_flush")
        )
        gc.freeze()
    for exporter in exporters:
        exporter.force_flush()


def call(function: Any, request: dict[str, Any]) -> dict[str, Any]:
    os.environ.update(request["env"])
    earlier = work_under_way()
    start = time.perf_counter()
    try:
        reply = {"value": finished(function(*request["args"]))}
    except Exception as error:  # noqa: BLE001
        reply = raised(error)
    reply["ms"] = (time.perf_counter() - start) * 1000
    if request.get("watched"):
        reply["unsettled"] = not settle(earlier)
        flush_spans()
    return reply


def main() -> None:
    try:
        function = load()
    except Exception as error:  # noqa: BLE001
        return send(raised(error))
    send({"value": callable(function)})
    for line in requests:
        send(call(function, json.loads(line)))


main()
`;
