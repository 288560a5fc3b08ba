// The floor of a command that reads JSON: parse each line of the files, or of the files in the folders, and count them.
let parsed = 0;
for (const path of Deno.args) {
  const files = Deno.statSync(path).isFile
    ? [path]
    : Array.from(Deno.readDirSync(path), ({ name }) => `${path}/${name}`);
  for (const file of files) {
    for (const line of Deno.readTextFileSync(file).split("\n")) if (line && JSON.parse(line)) parsed++;
  }
}
console.log(String(parsed));
