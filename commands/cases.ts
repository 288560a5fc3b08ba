import type { Menu } from "../base/cli/command.ts";

export const menu: Menu = {
  add: { summary: "Add a case that a bad trace or sample fails", load: () => import("./cases/add.ts") },
};
