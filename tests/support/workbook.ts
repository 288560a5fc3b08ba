import { ZipArchive } from "@borgar/zip";

const FORMATS = ["General", "00000", "0%", "m/d/yy", "dd.mm.yyyy"];
const RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A cell is text, or what follows the address in its XML. */
export const xml = (rest) => ({ rest });
export const number = (value, format = "General") => xml(` s="${FORMATS.indexOf(format)}"><v>${value}</v>`);

function sheetXml(rows) {
  const cell = (value, row, column) => {
    const rest = value.rest ?? ` t="inlineStr"><is><t xml:space="preserve">${value}</t></is>`;
    return value === "" ? "" : `<c r="${value.address ?? "ABCDEFGH"[column] + row}"${rest}</c>`;
  };
  const body = rows.map((cells, i) => `<row r="${i + 1}">${cells.map((v, j) => cell(v, i + 1, j)).join("")}</row>`);
  return `<worksheet><sheetData>${body.join("")}</sheetData></worksheet>`;
}

/** The bytes of an .xlsx file with these sheets, each a list of rows. */
export async function workbook(sheets, more = {}, properties = "") {
  const each = (list, write) => list.map((item, i) => write(item, i + 1)).join("");
  const names = Object.keys(sheets);
  const link = (id, type, to) => `<Relationship Id="${id}" Type="${RELATION}/${type}" Target="${to}"/>`;
  const listed = each(names, (name, n) => `<sheet name="${name}" sheetId="${n}" r:id="s${n}"/>`);
  const links = each(names, (_, n) => link(`s${n}`, "worksheet", `sheet${n}.xml`)) + link("f", "styles", "styles.xml");
  const formats = each(FORMATS, (code, n) => `<numFmt numFmtId="${200 + n}" formatCode="${code}"/>`);
  const styles = each(FORMATS, (_, n) => `<xf numFmtId="${200 + n}" applyNumberFormat="1"/>`);
  const parts = {
    "_rels/.rels": `<Relationships>${link("w", "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": `<workbook>${properties}<sheets>${listed}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${links}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts>${formats}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, i) => [`xl/sheet${i + 1}.xml`, sheetXml(sheets[name])])),
    ...more,
  };
  const archive = new ZipArchive();
  for (const [path, text] of Object.entries(parts)) await archive.write(path, text);
  return new Uint8Array(archive.toArrayBuffer());
}
