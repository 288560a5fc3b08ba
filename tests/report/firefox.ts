// Debian's Firefox, driven over WebDriver BiDi. Playwright needs a newer or a patched one.
import { pathToFileURL } from "node:url";
import { exists, sizeOf } from "../../base/host/files.ts";
import { project } from "../support/cli.ts";
import { until } from "../support/until.ts";

const FIREFOX = "/usr/bin/firefox-esr";

/** For `ignore:`. Settings do not stop all of Firefox's calls to its maker, so it runs only where there is no network. */
export const NO_FIREFOX = !exists(FIREFOX) || Deno.networkInterfaces().some(({ name }) => name !== "lo");

const QUIET = {
  "app.update.enabled": false,
  "app.normandy.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "extensions.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "toolkit.telemetry.enabled": false,
};

/** A Firefox with a new profile and these settings, closed by `await using`. */
export async function startFirefox(settings = {}) {
  await using stack = new AsyncDisposableStack();
  const profile = stack.use(project());
  const downloads = { "browser.download.folderList": 2, "browser.download.dir": profile.dir };
  const lines = Object.entries({ ...QUIET, ...downloads, ...settings })
    .map((setting) => `user_pref(${setting.map((part) => JSON.stringify(part))});`);
  profile.write({ "user.js": lines.join("\n") });
  const args = ["--headless", "--no-remote", "--profile", profile.dir, "--remote-debugging-port", "0"];
  stack.use(new Deno.Command(FIREFOX, { args, env: { HOME: profile.dir }, stdout: "null", stderr: "null" }).spawn());

  async function written(name) {
    await until(() => exists(profile.path(name)) && sizeOf(profile.path(name)) > 0);
    return profile.read(name);
  }
  const send = await connect(JSON.parse(await written("WebDriverBiDiServer.json")).ws_port);
  await send("session.new", { capabilities: {} });
  stack.defer(() => send("browser.close", {}));
  return Object.assign(stack.move(), { open: (file) => openTab(send, file), downloaded: written });
}

async function connect(port) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/session`);
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
  const asked = [];
  socket.onmessage = ({ data }) => {
    const { id, type, result, message } = JSON.parse(data);
    if (type === "error") asked[id].reject(new Error(message));
    else asked[id]?.resolve(result);
  };
  return (method, params) =>
    new Promise((resolve, reject) => {
      socket.send(JSON.stringify({ id: asked.push({ resolve, reject }) - 1, method, params }));
    });
}

async function openTab(send, file) {
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.navigate", { context, url: pathToFileURL(file).href, wait: "complete" });
  async function on(selector, member) {
    const expression = `document.querySelector(${JSON.stringify(selector)}).${member}`;
    const call = { expression, target: { context }, awaitPromise: false, userActivation: true };
    const { result, exceptionDetails } = await send("script.evaluate", call);
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result.value;
  }
  return {
    click: (selector) => on(selector, "click()"),
    text: (selector) => on(selector, "innerText"),
    isVisible: (selector) => on(selector, "checkVisibility()"),
    reload: () => send("browsingContext.reload", { context, wait: "complete" }),
  };
}
