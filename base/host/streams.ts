/** The most that is read of one answer, from a service or a command. */
export const MAX_REPLY_BYTES = 32 * 2 ** 20;

/** The values of `Content-Encoding` that each runtime undoes. */
export const UNPACKED_ENCODING = /^(gzip|br)$/i;

const utf8 = new TextDecoder();

/** More bytes than a reader takes. */
export class TooLarge extends Error {
  constructor(maxBytes: number) {
    super(`it sent more than the limit of ${maxBytes / 2 ** 20} MiB`);
  }
}

/** Everything in a stream. It stops reading as soon as the limit is passed. */
export async function readStream(
  stream: AsyncIterable<Uint8Array> | null,
  maxBytes: number = MAX_REPLY_BYTES,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    if ((size += chunk.length) > maxBytes) throw new TooLarge(maxBytes);
    chunks.push(chunk);
    onChunk?.(chunk);
  }
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Everything in a stream, as text. */
export async function textOfStream(stream: AsyncIterable<Uint8Array> | null, maxBytes?: number): Promise<string> {
  return utf8.decode(await readStream(stream, maxBytes));
}
