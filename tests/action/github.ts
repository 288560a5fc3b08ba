// GitHub on loopback: the few API calls that the action makes, and a private repository to fetch from.
import { exec } from "../support/cli.ts";

export const TOKEN = "test-token-for-loopback";
export const BOT = "github-actions[bot]";
const PERMISSIONS = { maintainer: "write", author: "write", triager: "read" };

/** Serves pull request 7 of acme/shop, whose files are the repository at `dir`. Tests change the fields. */
export function fakeGitHub(dir) {
  const github = {
    pull: { number: 7, user: { login: "author" }, head: {}, base: {}, labels: [] },
    comments: [],
    events: [],
    private: true,
    readOnly: false,
    down: false,
    addComment: (login, body) => github.comments.push({ id: github.comments.length + 1, user: { login }, body }),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
  const status = (status) => new Response("{}", { status });

  async function api(request, { pathname, searchParams }) {
    if (github.down) return status(503);
    if (request.headers.get("authorization") !== `Bearer ${TOKEN}`) return status(401);
    const call = `${request.method} ${pathname.replace("/repos/acme/shop", "")}`;
    if (call === "POST /graphql") return Response.json({ data: { viewer: { login: BOT } } });
    if (call === "GET /pulls/7") return Response.json(github.pull);
    if (call === "GET /issues/7/events") return Response.json(github.events);
    const [, login] = call.match(/^GET \/collaborators\/(\w+)\/permission$/) ?? [];
    if (login) return Response.json({ permission: PERMISSIONS[login] });
    if (call === "GET /issues/7/comments") {
      const [size, page] = [Math.min(searchParams.get("per_page") ?? 30, 100), searchParams.get("page") ?? 1];
      return Response.json(github.comments.slice(size * (page - 1), size * page));
    }
    if (github.readOnly) return status(403);
    const { body } = await request.json();
    if (body.length > 65_536) return status(422);
    if (call === "POST /issues/7/comments") github.addComment(BOT, body);
    else github.comments[call.match(/^PATCH \/issues\/comments\/(\d+)$/)[1] - 1].body = body;
    return status(200);
  }

  async function git(request, { pathname }) {
    if (request.headers.get("authorization") !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`) return status(401);
    const advertise = pathname.endsWith("/info/refs") ? ["--advertise-refs"] : [];
    const child = new Deno.Command("git", {
      args: ["upload-pack", "--stateless-rpc", ...advertise, dir],
      env: { GIT_PROTOCOL: "version=2" },
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    await (request.body?.pipeTo(child.stdin) ?? child.stdin.close());
    const type = `application/x-git-upload-pack-${advertise.length ? "advertisement" : "result"}`;
    return new Response((await child.output()).stdout, { headers: { "content-type": type } });
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const url = new URL(request.url);
    return (url.pathname.startsWith("/acme/shop.git") ? git : api)(request, url);
  });
  github.url = `http://127.0.0.1:${server.addr.port}`;

  /** Does what actions/checkout does: one commit of `ref`, with no credentials left behind. */
  github.checkOut = (cwd, ref) =>
    exec([
      "sh",
      "-ec",
      `git init -q; git fetch -q --depth=1 "file://${dir}" ${ref}; git checkout -q FETCH_HEAD
      git remote add origin ${github.url}/acme/shop.git`,
    ], { cwd });
  return github;
}
