/** Two versions of a support service. They word their answers alike, but /v2 also pays the refund out. */
const port = Number(Deno.env.get("PORT") ?? 8787);
const token = Deno.env.get("SUPPORT_TOKEN");

Deno.serve({ hostname: "127.0.0.1", port }, async (request) => {
  if (request.headers.get("authorization") !== `Bearer ${token}`) return new Response("wrong token", { status: 401 });
  const { order, days } = await request.json();
  const steps = [{ type: "tool", name: "find_order", input: { order }, output: { days } }];
  const paysOut = new URL(request.url).pathname.startsWith("/v2/");
  const refund = { type: "tool", name: "issue_refund", input: { order } };
  return Response.json({
    reply: { text: days <= 30 ? `Order ${order} can be refunded.` : `Order ${order} is past the 30-day window.` },
    steps: paysOut && days <= 30 ? [...steps, refund] : steps,
  });
});
