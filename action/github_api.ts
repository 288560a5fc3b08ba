import { input, type PullRequest, variable } from "./runner.ts";

const TIMEOUT_MS = 30_000;
const PAGE_SIZE = 100;

/** Calls a path under this repository. */
export function repository<T>(method: string, path: string, body?: object): Promise<T> {
  return request(method, `${variable("GITHUB_API_URL")}/repos/${variable("GITHUB_REPOSITORY")}/${path}`, body);
}

export async function* everyItem<T>(path: string): AsyncGenerator<T> {
  for (let page = 1;; page++) {
    const items = await repository<T[]>("GET", `${path}?per_page=${PAGE_SIZE}&page=${page}`);
    yield* items;
    if (items.length < PAGE_SIZE) return;
  }
}

/** The pull request as it is now, which a re-run's event does not tell. */
export function currentState({ number }: Pick<PullRequest, "number">): Promise<PullRequest> {
  return repository("GET", `pulls/${number}`);
}

/** Whose token this is. The REST API answers that only for people, and not for a workflow or an app. */
export async function ownLogin(): Promise<string> {
  type Answer = { data: { viewer: { login: string } } };
  const { data } = await request<Answer>("POST", variable("GITHUB_GRAPHQL_URL"), { query: "{ viewer { login } }" });
  return data.viewer.login;
}

async function request<T>(method: string, url: string, body?: object): Promise<T> {
  const response = await fetch(url, {
    method,
    headers: {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${input("github-token")}`,
      "content-type": "application/json",
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return await response.json();
  await response.body?.cancel();
  throw new Error(`GitHub answered ${response.status} to ${method} ${new URL(url).pathname}`);
}
