import assert from "node:assert/strict";
import { exec } from "./cli.ts";
import { which } from "./programs.ts";

export const NO_OPENSSL = !which("openssl");

/** A certificate and key for 127.0.0.1, and the path of the new authority that signed it. */
export async function certificateIn(folder) {
  async function issue(name, more = "") {
    const line = `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}
      -keyout ${name}.key -out ${name}.pem ${more}`;
    const { code, stderr } = await exec(line.trim().split(/\s+/), { cwd: folder.dir });
    assert.equal(code, 0, stderr);
  }
  await issue("authority");
  await issue(
    "server",
    "-CA authority.pem -CAkey authority.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
  );
  return { cert: folder.read("server.pem"), key: folder.read("server.key"), authority: folder.path("authority.pem") };
}
