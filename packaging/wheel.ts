import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { type Bundle, bundleOptional } from "./bundle.ts";
import { withHiddenImports } from "./chunks.ts";
import { noticesOf } from "./notices.ts";
import { type Files, LICENSE, NAME, read, SUMMARY, under, VERSION } from "./project.ts";

export const WHEEL = `${NAME}-${VERSION}-py3-none-any.whl`;

const INFO = `${NAME}-${VERSION}.dist-info`;

const METADATA = `Metadata-Version: 2.4
Name: ${NAME}
Version: ${VERSION}
Summary: ${SUMMARY}
License-Expression: ${LICENSE}
License-File: LICENSE
License-File: NOTICES
Requires-Python: >=3.10
Requires-Dist: deno>=2.9.6,<3
Description-Content-Type: text/markdown
`;

/** The Python package. */
export async function wheel(stage: string, bundle: Bundle): Promise<Uint8Array> {
  const optional = await bundleOptional(stage, bundle.optional);
  const files: Files = {
    ...under(NAME, {
      "__init__.py": "",
      "__main__.py": read(stage, "packaging/wheel/launcher.py"),
      // Deno would otherwise ask the user's package.json whether these files are modules.
      "package.json": '{ "type": "module" }\n',
      ...under("bundle", withHiddenImports(bundle.files)),
      ...under("optional", optional.files),
    }),
    ...under(INFO, {
      "METADATA": `${METADATA}\n${read(stage, "README.md")}`,
      "WHEEL": `Wheel-Version: 1.0\nGenerator: ${NAME}\nRoot-Is-Purelib: true\nTag: py3-none-any\n`,
      "entry_points.txt": `[console_scripts]\n${NAME} = ${NAME}.__main__:main\n`,
      "licenses/LICENSE": read(stage, "LICENSE"),
      "licenses/NOTICES": noticesOf([...bundle.libraries, ...optional.libraries]),
    }),
  };
  files[`${INFO}/RECORD`] = `${Object.entries(files).map(recordOf).join("")}${INFO}/RECORD,,\n`;
  const entries = Object.entries(files).map(([path, text]) => [path, new TextEncoder().encode(text)]);
  // A fixed time, so that the same source makes the same bytes.
  return zipSync(Object.fromEntries(entries), { level: 9, mtime: new Date(2000, 0), os: 3, attrs: 0o100644 << 16 });
}

function recordOf([path, text]: [string, string]): string {
  const bytes = new TextEncoder().encode(text);
  return `${path},sha256=${createHash("sha256").update(bytes).digest("base64url")},${bytes.length}\n`;
}
