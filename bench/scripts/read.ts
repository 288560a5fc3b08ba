// The floor of a command that looks at every file in a folder: read each one.
const [folder] = Deno.args;
const sizes = Array.from(Deno.readDirSync(folder), ({ name }) => Deno.readTextFileSync(`${folder}/${name}`).length);
console.log(`${sizes.length} files`);
