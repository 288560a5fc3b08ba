import { command } from "../base/cli/command.ts";
import { schemaOf } from "../workflow/schema_of.ts";

export default command({
  args: ["suite|policy|change"],
  details: 'For completion in an editor, save it and start the file with "# yaml-language-server: $schema=FILE".',
  flags: {},
  async run({ args: [kind] }) {
    const schema = await schemaOf(kind);
    return { json: schema, text: () => JSON.stringify(schema, null, 2) };
  },
});
