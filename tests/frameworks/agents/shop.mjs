// The tools and words that every JavaScript agent shares.
import process from "node:process";
import { json } from "node:stream/consumers";
import { z } from "zod";

export const INSTRUCTIONS = "You answer for a shop. Look the order up, and refund it.";

export const question = (await json(process.stdin)).case.input;

export const tools = {
  find_order: {
    description: "Looks an order up.",
    inputSchema: z.object({ order: z.string() }),
    execute({ order }) {
      if (order !== "A17") throw new Error("No such order");
      return { order, total: 40 };
    },
  },
  find_customer: {
    description: "Looks a customer up.",
    inputSchema: z.object({ email: z.string() }),
    execute: () => "Ada, a customer since 2020",
  },
  issue_refund: {
    description: "Pays money back.",
    inputSchema: z.object({ order: z.string(), amount: z.number() }),
    execute: ({ amount }) => ({ refunded: amount }),
  },
};
