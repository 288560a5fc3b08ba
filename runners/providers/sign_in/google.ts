import { resolve } from "node:path";
import { variable } from "../../../base/host/environment.ts";
import type { Environment } from "../../environment.ts";
import type { Credentials } from "./types.ts";

/** Application Default Credentials: a file that a variable names, `gcloud`'s login, or the machine's account. */
export async function googleCredentials(
  { variables, dir }: Environment,
  project: string | undefined,
): Promise<Credentials> {
  const { GoogleAuth } = await import("google-auth-library");
  const file = variables.GOOGLE_APPLICATION_CREDENTIALS;
  const auth = new GoogleAuth({
    scopes: ["https://www.googleapis.com/auth/cloud-platform"],
    // The library reads only the process's own variables, and not those of a `.env` file.
    keyFilename: file && !variable("GOOGLE_APPLICATION_CREDENTIALS") ? resolve(dir, file) : undefined,
    // Without it, the library would run `gcloud` and ask the metadata server for one.
    projectId: project,
  });
  return {
    async authorize() {
      const headers = Object.fromEntries(await auth.getRequestHeaders());
      return { headers, secrets: [headers.authorization] };
    },
  };
}
