import { command } from "../base/cli/command.ts";
import { stopOnSignal } from "../base/host/signals.ts";
import { count, printable } from "../base/model/text.ts";
import { openSuite } from "../workflow/open_suite.ts";
import { STORE_FLAG, SUITE_FLAGS } from "./_flags.ts";
import { RUN_FLAGS } from "./_run_flags.ts";

export default command({
  details: 'It serves "run --queue" and "check --queue" from its own checkout, until Ctrl-C or SIGTERM.',
  flags: {
    queue: { type: "string", value: "URL", required: true, help: "The Valkey or Redis server, like redis://HOST:6379" },
    ...SUITE_FLAGS,
    concurrency: RUN_FLAGS.concurrency,
    cache: RUN_FLAGS.cache,
    ...STORE_FLAG,
  },
  async run({ flags, output, warn }) {
    const suite = await openSuite(flags);
    const { serveQueue } = await import("../engine/queue/serve.ts");
    using stop = stopOnSignal();
    const onReady = (server: string): void => output.stderr(printable(`Serving ${suite.project} on ${server}\n`));
    const samples = await serveQueue(suite, { ...flags, signal: stop.signal, onReady, onWarning: warn });
    return { json: { samples }, text: () => `Took ${count(samples, "sample")}.` };
  },
});
