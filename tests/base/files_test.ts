import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../base/host/files.ts";

Deno.test("a text file loses its byte-order mark, keeps a replacement character, and is refused for a bad byte", () => {
  const dir = Deno.makeTempDirSync();
  const read = (content) => {
    const path = join(dir, "file.txt");
    Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
    return readText(path, "suite");
  };
  try {
    assert.equal(read(""), "");
    assert.equal(read("\uFEFFcafé"), "café");
    assert.equal(read("\uFEFF\uFEFFcafé"), "\uFEFFcafé");
    assert.equal(read("\uFEFFcaf\uFFFD"), "caf\uFFFD");
    for (const bad of [[0x63, 0xe9], [0xed, 0xa0, 0x80], [0xff, 0xfe, 0x63, 0], [0xe2, 0x82]]) {
      assert.throws(() => read(Uint8Array.from(bad)), /it is not UTF-8 text/);
    }
  } finally {
    Deno.removeSync(dir, { recursive: true });
  }
});
