/** How much of the end of a program's log an error message shows. */
export const MAX_LOG_CHARACTERS = 2000;

/** The end of what a program logged, which explains its failure. */
export class LogTail {
  #text = "";

  get text(): string {
    return this.#text;
  }

  add(text: string): void {
    this.#text = (this.#text + text).slice(-MAX_LOG_CHARACTERS);
  }

  /** Adds all that comes, until the stream ends. */
  async follow(stream: AsyncIterable<Uint8Array>): Promise<void> {
    const decoder = new TextDecoder();
    for await (const chunk of stream) this.add(decoder.decode(chunk, { stream: true }));
  }

  clear(): void {
    this.#text = "";
  }

  /** The reason of a failure, and the log if there is any. */
  after(reason: string): string {
    const log = this.#text.trim();
    return log ? `${reason}\nstderr: ${log}` : reason;
  }
}
