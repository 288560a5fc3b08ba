const encoder = new TextEncoder();

/** The ways in which a program may write a text into JSON or a URL. */
export function escapedSpellings(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const json = inJson(value);
  const asciiJson = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

  const loose = encodeURIComponent(value);
  // Python's `quote` also encodes these five.
  const strict = loose.replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  const urls = [loose, strict, new URLSearchParams({ "": value }).toString().slice(1)].flatMap((url) => [
    url,
    url.replaceAll("%2F", "/"),
    url.replaceAll("%20", "+"),
    url.replace(/%../g, (code) => code.toLowerCase()),
  ]);
  return [value, json, inJson(json), json.replaceAll("/", "\\/"), asciiJson, ...urls];
}

/** The text in base64, wherever it stands in what was encoded, as a password does in a Basic header. */
export function encodedSpellings(value: string): string[] {
  const bytes = encoder.encode(value);
  return [0, 1, 2].flatMap((bytesBefore) => {
    const encoded = Uint8Array.from([...new Uint8Array(bytesBefore), ...bytes]).toBase64();
    // A character holds six bits, so those at the edges also depend on the neighbours.
    const own = encoded.slice(Math.ceil(bytesBefore * 8 / 6), Math.floor((bytesBefore + bytes.length) * 8 / 6));
    return [own, own.replaceAll("+", "-").replaceAll("/", "_"), encodeURIComponent(own)];
  });
}
