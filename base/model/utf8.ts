const encoder = new TextEncoder();
const scratch = new Uint8Array(2 ** 18);

/** The bytes of a text, good only until the next call. A new buffer costs more than encoding a short text does. */
export function borrowUtf8(text: string): Uint8Array {
  if (text.length > scratch.length) return encoder.encode(text);
  const { read, written } = encoder.encodeInto(text, scratch);
  return read === text.length ? scratch.subarray(0, written) : encoder.encode(text);
}
