import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compileJsonTemplate, compileTemplate, intoJson } from "../../base/lang/template.ts";

const render = async (text, values) => (await compileTemplate(text)).render(values);
const missing = async (text, values = {}) => (await compileTemplate(text)).missing(values);
const seeded = { seed: 7, numRuns: 300 };
const awkward = fc.array(fc.constantFrom(..."\"'\\\n\r{}#%$&<é😀 a", "{{ 7*7 }}", "{#", "\u2028")).map((a) =>
  a.join("")
);

Deno.test("a value arrives intact and is never rendered again", async () => {
  const value = 'a stray {# and {{ 7*7 }} and {{other}} & <b> "$&"';
  for (const text of ["{{ x }}", "{% if x %}{{ x }}{% endif %}", "{% set y %}{{ x }}{% endset %}{{ y }}"]) {
    assert.equal(await render(text, { x: value, other: "no" }), value);
  }
});

Deno.test("an object appears as JSON, and its fields stay accessible", async () => {
  const order = { id: 7, items: [{ sku: "a" }] };
  const json = JSON.stringify(order);
  assert.equal(await render("{{order}} {{order.id}}", { order }), `${json} 7`);
  for (const expression of ['"" ~ order', '"" + order', "order | string", "[order] | join", "order | safe"]) {
    assert.equal(await render(`{{ ${expression} }}`, { order }), json, expression);
  }
  assert.equal(await render("{{ order.items[0].sku | upper }} {{ order.id + 1 }}", { order }), "A 8");
  assert.equal(
    await render("{{ (x | load).tone }} {{ x | load | dump }}", { x: '{"tone": "dry"}' }),
    'dry {"tone":"dry"}',
  );
});

Deno.test("false, zero, empty text and null are values", async () => {
  assert.equal(await render("{{a}}|{{b}}|{{c}}|{{d}}", { a: false, b: 0, c: "", d: null }), "false|0||");
});

Deno.test("a missing variable is found, also behind a filter, a loop or a join, and rendering throws", async () => {
  const uses = ["{{ x }}", "{{ x | upper }}", "{% for i in x %}{% endfor %}", '{{ "a" ~ x }}', "{{ x.trim() }}"];
  for (const text of [...uses, "{% if true %}{{ x }}{% endif %}", "{{ y | default(x) }}"]) {
    assert.deepEqual(await missing(text), ["x"], text);
    await assert.rejects(render(text, {}), /the variable "x" is missing/);
  }
  assert.deepEqual(await missing("{{a.b}} {{c}} {{c}} {{a.d}}", { a: { d: 1 } }), ["a.b", "c"]);
});

Deno.test("a guarded or bound name is not missing", async () => {
  const rendered = {
    "{% if x %}{{ x }}{% else %}no{% endif %}": "no",
    "{% if x is defined and x.y %}{{ x.y }}{% endif %}": "",
    '{{ x.y | default("d") }}{{ x or "o" }}{{ x if x else "e" }}': "doe",
    "{% for k, n in { a: 1 } %}{{ k }}{{ n }}{{ loop.index }}{% endfor %}": "a11",
    "{% set n = 2 %}{% for i in range(n) %}{{ i }}{% endfor %}": "01",
    '{% set t = "!" %}{% macro m(a, b="b") %}{{ a }}{{ b }}{{ t }}{% endmacro %}{{ m("a") }}{{ m(1, b=2) }}': "ab!12!",
    "{% raw %}{{ x }}{% endraw %}{# {{ y }} #}": "{{ x }}",
  };
  for (const [text, expected] of Object.entries(rendered)) {
    assert.deepEqual(await missing(text), [], text);
    assert.equal(await render(text, {}), expected);
  }
});

Deno.test("a name may hold a hyphen or a dot, or be one that every object inherits", async () => {
  const values = JSON.parse('{"user-name": "Ann", "a.b": "flat", "__proto__": "p", "n": 3, "v": {"x-y": "z"}}');
  assert.equal(await render("{{user-name}} {{a.b}} {{__proto__}} {{n-1}} {{v.x-y}}", values), "Ann flat p 2 z");
  assert.deepEqual(await missing("{{constructor}}{{v.toString}}{##}", values), ["constructor", "v.toString"]);
});

Deno.test("a variable is found in another letter case, unless the exact one is there", async () => {
  assert.equal(await render("{% if premium %}{{premium}}{% endif %} {{a}}", { Premium: "yes", A: 1, a: 2 }), "yes 2");
});

Deno.test("bad syntax, an unknown filter and another file are refused with their place", async () => {
  await assert.rejects(compileTemplate("a\n{{ x | uper }}"), ({ details }) => {
    assert.deepEqual(details, { line: 2, column: 8, help: 'did you mean "upper"?' });
    return true;
  });
  await assert.rejects(compileTemplate("{% if x %}"), /Cannot read template/);
  await assert.rejects(compileTemplate('{% include "a.md" %}'), /cannot use other files/);
});

Deno.test("a value inside JSON decodes to itself, escaped once", async () => {
  const body = await compileJsonTemplate({ q: "say {{x}}", all: ["{{ x }}", "{{n}}", 1] });
  const text = await compileTemplate('{"q": "say \\"{{x}}\\"", "all": [{{ x | dump }}, {{n}}, {{x}}]}', intoJson);
  await fc.assert(
    fc.property(awkward.map((x) => `:${x}`), (x) => {
      assert.deepEqual(body.render({ x, n: { a: 1 } }), { q: `say ${x}`, all: [x, { a: 1 }, 1] });
      assert.deepEqual(JSON.parse(text.render({ x, n: { a: 1 } })), { q: `say "${x}"`, all: [x, { a: 1 }, x] });
    }),
    seeded,
  );
  assert.deepEqual(body.missing({}), ["x", "n"]);
  assert.throws(() => body.render({ x: "" }), /"n" is missing/);
});
