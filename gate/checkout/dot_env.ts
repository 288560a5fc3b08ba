import { join } from "node:path";
import { allVariables } from "../../base/host/environment.ts";
import { isFile, readEnvFile } from "../../base/host/files.ts";
import { gitList } from "../../base/host/git.ts";
import { isSecretName } from "../../base/secrets/names.ts";

type Variables = Record<string, string>;

/** A value as short as this is a setting, like `PROMPT_KEY=v2`, whatever it is called. */
const MIN_KEY_LENGTH = 16;

/** The `.env` that a commit's suite runs with. */
interface DotEnv {
  variables: Variables;
  /** Today's settings that the user exported, as direnv does, each with the commit's value or with none. */
  exported: Record<string, string | undefined>;
}

/**
 * A committed `.env` is part of its commit, so today's gives the other side only its keys. One that git does not track
 * belongs to the machine, and serves both. `isCommitted` says whether the commit has one in `ownFolder`.
 */
export async function dotEnvOf(ownFolder: string, todayFolder: string, isCommitted: boolean): Promise<DotEnv> {
  const own = await readEnvFile(join(ownFolder, ".env"));
  const today = await readEnvFile(join(todayFolder, ".env"));
  const isShared = !isCommitted && !await isTracked(todayFolder);
  if (isShared) return { variables: { ...own, ...today }, exported: {} };

  const variables = { ...own };
  const exported: DotEnv["exported"] = {};
  const environment = allVariables();
  for (const [name, value] of Object.entries(today)) {
    if (isKey(name, value, own[name])) variables[name] = value;
    else if (environment[name] === value) exported[name] = own[name];
  }
  return { variables, exported };
}

async function isTracked(folder: string): Promise<boolean> {
  return isFile(join(folder, ".env")) && (await gitList(folder, "ls-files", "--", ".env")).length > 0;
}

function isKey(name: string, value: string, ownValue: string | undefined): boolean {
  if (!value || !isSecretName(name)) return false;
  const namesCredential = /(api_?key|token|secret|password)$/i.test(name) && !/^\d+$/.test(value);
  return namesCredential || (value.length >= MIN_KEY_LENGTH && !ownValue);
}
