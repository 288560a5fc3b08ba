import assert from "node:assert/strict";
import { readText } from "../../base/host/files.ts";
import { project } from "../support/cli.ts";

Deno.test("a text file loses its byte-order mark, keeps a replacement character, and is refused for a bad byte", () => {
  using folder = project();
  const read = (content) => {
    folder.write({ "file.txt": content });
    return readText(folder.path("file.txt"), "suite");
  };
  assert.equal(read(""), "");
  assert.equal(read("\uFEFFcafé"), "café");
  assert.equal(read("\uFEFF\uFEFFcafé"), "\uFEFFcafé");
  assert.equal(read("\uFEFFcaf\uFFFD"), "caf\uFFFD");
  for (const bad of [[0x63, 0xe9], [0xed, 0xa0, 0x80], [0xff, 0xfe, 0x63, 0], [0xe2, 0x82]]) {
    assert.throws(() => read(Uint8Array.from(bad)), /it is not UTF-8 text/);
  }
});
