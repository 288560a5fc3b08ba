export const PAGE_SIZE = 50;

/**
 * Keeps the list of cases in step with the address, which is the page's only state. Every link and control just goes to
 * another address, so reloading, copying the link and Back need no code of their own.
 */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const rows = [...byId("case-list").children];
const menus = [...document.querySelectorAll("#filters select")];
const filterNames = ["q", ...menus.map(({ name }) => name)];
const keptBy = new Map(menus.flatMap(({ options }) => [...options].slice(1)).map(
  (option) => [option, JSON.parse("[" + option.dataset.rows + "]")],
));
const texts = [];
let limit = ${PAGE_SIZE};
let openRow;

const address = () => new URLSearchParams(location.hash.slice(1));
const joined = (...parts) => parts.filter(Boolean).join("&");
/** The parts of the address that have these names, in that order. */
const partsOf = (names, from = address()) =>
  String(new URLSearchParams(names.filter((name) => from.get(name)).map((name) => [name, from.get(name)])));

/** A query that is the name of a case or of a filter's choice finds just that. Any other is looked for in the text. */
function search(query) {
  const isNamed = (name) => name.toLowerCase() === query;
  const named = [...keptBy].flatMap(([option, kept]) => isNamed(option.dataset.name) ? kept : []);
  rows.forEach((row, i) => isNamed(row.firstChild.children[1].textContent) && named.push(i));
  if (named.length > 0) return { found: named, hint: ', by name. Put it in "quotes" to search the text' };
  const words = query.replace(/^"|"$/g, "");
  return { found: rows.flatMap((row, i) => (texts[i] ??= row.textContent.toLowerCase()).includes(words) ? i : []) };
}

function showList() {
  const query = address().get("q") ?? "";
  if (byId("search").value !== query) byId("search").value = query;
  const { found, hint = "" } = query.trim() ? search(query.trim().toLowerCase()) : {};
  for (const menu of menus) {
    menu.value = partsOf([menu.name]);
    menu.selectedIndex = Math.max(0, menu.selectedIndex);
  }
  const chosen = [...menus.map((menu) => keptBy.get(menu.selectedOptions[0])), found].map((kept) => kept && new Set(kept));
  const isKept = (row, unlessBy) => chosen.every((kept, i) => !kept || i === unlessBy || kept.has(row));
  menus.forEach(({ options }, i) => [...options].slice(1).forEach((option) => {
    option.text = option.dataset.name + " (" + keptBy.get(option).filter((row) => isKept(row, i)).length + ")";
  }));
  let matches = 0;
  rows.forEach((row, i) => row.toggleAttribute("hidden", (!isKept(i) || ++matches > limit) && row !== openRow));
  const [shown, all] = [Math.min(limit, matches), matches].map((amount) => amount.toLocaleString("en"));
  byId("shown").textContent = address().get("case") && !openRow
    ? "This page has no case " + address().get("case")
    : (matches ? "Showing " + shown + " of " + all : "No case matches") + hint;
  byId("more").hidden = matches <= limit;
  byId("clear").hidden = !partsOf(filterNames);
}

/** Shows what the address says, and gives the element that it points at. */
function show() {
  const row = byId(partsOf(["case"]));
  if (openRow && openRow !== row) openRow.open = false;
  openRow = row;
  if (row && !row.children[1]) {
    row.append(byId("no-evidence").content.cloneNode(true));
    row.querySelector("var").replaceWith(row.dataset.word ?? address().get("case"));
  }
  const place = row && (byId(partsOf(["case", "form", "side", "sample", "step"])) ?? row);
  for (let fold = place?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  document.querySelector(".here")?.classList.remove("here");
  if (place !== row) place.classList.add("here");
  showList();
  const section = [...document.querySelectorAll("section")].find(({ id }) => address().has(id));
  return place ?? section ?? (location.hash.includes("=") ? byId("cases") : null);
}

function arriveAt(place) {
  if (!place) return;
  const focused = place.matches("details") ? place.firstChild : place;
  if (place.matches("section")) place.tabIndex = -1;
  focused.focus({ preventScroll: true });
  place.scrollIntoView();
}

function go(hash, replaces = location.hash === "#" + hash) {
  const before = partsOf(filterNames);
  history[replaces ? "replaceState" : "pushState"]("visited", "", "#" + hash);
  if (partsOf(filterNames) !== before) limit = ${PAGE_SIZE};
  return show();
}

byId("filters").oninput = ({ target }) => {
  const query = new URLSearchParams({ q: byId("search").value });
  // The letters of one query are one step back.
  const isTyping = target.id === "search" && address().has("q") && !openRow;
  go(joined(...menus.map(({ value }) => value), partsOf(["q"], query)) || "cases", isTyping);
};
byId("more").onclick = () => {
  const next = limit;
  limit += 4 * ${PAGE_SIZE};
  showList();
  rows.filter((row) => !row.hidden)[next].firstChild.focus();
};
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const row = event.target.closest(".case > summary")?.parentElement;
  if (!link && !row || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (row?.open) {
    row.open = false;
    go(partsOf(filterNames) || "cases");
    return row.scrollIntoView({ block: "nearest" });
  }
  const keepsFilters = row || link.closest("nav, .case");
  arriveAt(go(joined(row?.id ?? link.hash.slice(1), keepsFilters && partsOf(filterNames))));
});
addEventListener("popstate", ({ state }) => {
  const place = show();
  // The browser scrolls back to where a visited address was left.
  if (!state) arriveAt(place);
  history.replaceState("visited", "");
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("search").focus();
});
history.replaceState("visited", "");
arriveAt(show());
`;
