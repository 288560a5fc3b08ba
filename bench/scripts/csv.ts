// The floor of a run on a CSV file: parse it, and write one line of JSON a row.
import Papa from "papaparse";

const rows: object[] = Papa.parse(Deno.readTextFileSync(Deno.args[0]), { header: true, skipEmptyLines: true }).data;
Deno.writeTextFileSync("floor.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
console.log(String(rows.length));
