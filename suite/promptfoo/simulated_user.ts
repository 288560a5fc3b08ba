import * as v from "valibot";
import { wholeNumber } from "../../base/lang/value_shapes.ts";
import type { Conversation } from "../../base/model/conversation.ts";
import { messageOf } from "../../base/model/errors.ts";
import { isObject, type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import type { Message, Provider } from "../../base/model/provider.ts";
import { DEFAULT_MAX_TURNS, MAX_TURNS } from "../conversation_shape.ts";
import type { Assertions } from "./assertions.ts";
import type { ConfigNode } from "./config_node.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { type Column, readGrader } from "./targets.ts";

const ID = "promptfoo:simulated-user";
const SETTINGS = ["instructions", "maxTurns", "initialMessages", "stateful"];
const MESSAGES = v.array(v.object({ role: v.picklist(["user", "assistant", "system"]), content: v.string() }));

/** Whether a test's `provider` plays the user. The config's own providers then still answer. */
export function isSimulatedUser({ value }: ConfigNode): boolean {
  return (isObject(value) ? value.id : value) === ID;
}

/** Makes conversations of the tests whose provider is a simulated user. */
export class SimulatedUsers {
  #simulator?: Provider;

  /** promptfoo's own service plays the user. Here the first of `named` that is given does, or else a tested model. */
  constructor(readonly named: ConfigNode[], readonly columns: Column[], readonly assertions: Assertions) {}

  async conversationOf(provider: ConfigNode, variables: JsonObject): Promise<Conversation | undefined> {
    if (!isSimulatedUser(provider)) return undefined;
    const config = provider.get("config").orFile().only(SETTINGS, "the config of a simulated user");
    if (config.get("stateful").value) {
      config.get("stateful").unsupported('"stateful"', "remove it: the target is then sent the whole conversation");
    }
    const render = (text: string): Promise<string> =>
      this.assertions.render(text, variables).catch((error) =>
        provider.fail(`the simulated user cannot be set up: ${messageOf(error)}`)
      );
    const persona = await render(config.get("instructions").text() || "{{instructions}}");
    if (!persona.trim()) provider.fail("the simulated user has no instructions", 'give the variable "instructions"');

    const history: Message[] = [];
    for (const { role, content } of initialMessages(config.get("initialMessages"), variables, provider)) {
      history.push({ role, content: await render(content) });
    }
    // An opening that ends with the user's words is answered first, on top of `maxTurns`.
    const turns = history.at(-1)?.role === "user" ? [{ input: history.pop()!.content }] : [];
    const simulated = config.get("maxTurns").as(wholeNumber(1, MAX_TURNS - turns.length)) ?? DEFAULT_MAX_TURNS;
    this.#simulator ??= this.#chooseSimulator(provider, this.assertions.environment);
    return {
      turns,
      ...history.length > 0 && { history },
      user: { persona, max_turns: turns.length + simulated, simulator: this.#simulator },
      as_transcript: true,
    };
  }

  #chooseSimulator(user: ConfigNode, environment: ConfigEnvironment): Provider {
    const named = this.named.values().map((node) => readGrader(node, "text", environment)).find(Boolean);
    const help = 'name one at the top of the config, like "simulator: openai:gpt-6-luna"';
    if (named?.type === "custom") return user.fail("a model has to play this user, and a script or URL cannot", help);
    if (named) return named;
    const tested = this.columns.flatMap(({ target }) => target.kind === "prompt" ? target.provider : [])
      .find(({ type }) => type !== "mock");
    if (!tested) return user.fail("a model has to play this user, and the config names none", help);
    const message = `The simulated user is played by "${tested.model}", which is also under test`;
    environment.warnings.push({ ...user.locate(), message, help });
    // Its tools and response format are for the part of the assistant.
    const { response_format: _, extra_body: _withTools, ...provider } = tested;
    return provider;
  }
}

/** A test's variable wins over the provider's setting. A variable's file has been read, and is JSON by now. */
function initialMessages(
  setting: ConfigNode,
  variables: JsonObject,
  place: ConfigNode,
): v.InferOutput<typeof MESSAGES> {
  const given: Json = variables.initialMessages || setting.orFile().deep() || [];
  const parsed = v.safeParse(MESSAGES, typeof given === "string" ? tryJson(given) : given);
  if (parsed.success) return parsed.output;
  return place.fail('"initialMessages" is not a list of messages', 'write it like "[{ role: user, content: Hi }]"');
}
