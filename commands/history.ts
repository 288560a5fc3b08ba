import { command } from "../base/cli/command.ts";
import { promotionTable } from "../report/promotion_table.ts";
import { openStore } from "../store/store.ts";
import { STORE_FLAG } from "./_flags.ts";

export default command({
  flags: { baseline: { type: "string", short: "b", value: "NAME", help: "Only this baseline" }, ...STORE_FLAG },
  run({ flags }) {
    const history = openStore(flags.store).history().filter(({ baseline }) =>
      baseline === (flags.baseline ?? baseline)
    );
    return { json: { history }, text: () => promotionTable(history) };
  },
});
