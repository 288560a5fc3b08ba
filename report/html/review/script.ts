const PAGE_SIZE = 50;
/** The pixels of the screen that the navigation bar and the start of a first difference need. */
const KEPT_IN_VIEW = 200;

/** Which rows of the list of cases are shown. A row is known by its number, and is HTML until it is first needed. */
const LIST = `
const sources = byId("case-list").textContent.split(/(?=<details class="case")/).filter(Boolean);
const ids = sources.map((html) => html.match(/id="([^"]*)"/)[1]);
const [elements, texts] = [[], []];
const keptBy = new Map(menus.flatMap(({ options }) => [...options].slice(1)).map(
  (option) => [option, JSON.parse("[" + option.dataset.rows + "]")],
));
let limit = ${PAGE_SIZE};

function rowAt(i) {
  return elements[i] ??= document.createRange().createContextualFragment(sources[i]).firstChild;
}

function textAt(i) {
  const characters = { lt: "<", gt: ">", quot: '"', amp: "&" };
  return texts[i] ??= sources[i].replace(/<[^>]*>|&(\\w+);/g, (_, name) => characters[name] ?? "").toLowerCase();
}

/** A query that is the name of a case or of a filter's choice finds just that. Any other is looked for in the text. */
function search(query) {
  const named = [...keptBy].flatMap(([option, kept]) => option.dataset.name.toLowerCase() === query ? kept : []);
  const id = String(new URLSearchParams({ case: query })).toLowerCase();
  ids.forEach((other, i) => other.toLowerCase() === id && named.push(i));
  if (named.length > 0) return { found: named, hint: ', by name. Put it in "quotes" to search the text' };
  const words = query.replace(/^"|"$/g, "");
  return { found: [...ids.keys()].filter((i) => textAt(i).includes(words)) };
}

/** Sets the controls from the address. Each choice counts the rows that the other filters leave it. */
function applyFilters() {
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
  return { matches: [...ids.keys()].filter((row) => isKept(row)), hint };
}

/** The case that the address names is shown whatever the filters say. */
function showList() {
  const { matches, hint } = applyFilters();
  const named = ids.indexOf(partsOf(["case"]));
  const rows = [...new Set([...matches.slice(0, limit), named])].filter((i) => i >= 0).sort((a, b) => a - b).map(rowAt);
  const list = byId("case-list");
  const isSame = rows.length === list.children.length && rows.every((row, i) => row === list.children[i]);
  if (!isSame) list.replaceChildren(...rows);
  const [shown, all] = [Math.min(limit, matches.length), matches.length].map((amount) => amount.toLocaleString("en"));
  byId("shown").textContent = named < 0 && address().get("case")
    ? "This page has no case " + address().get("case")
    : (matches.length > 0 ? "Showing " + shown + " of " + all : "No case matches") + hint;
  byId("more").hidden = matches.length <= limit;
  byId("clear").hidden = !partsOf(filterNames);
}
`;

/**
 * Keeps the list of cases in step with the address, which is the page's only state. Every link and control just goes to
 * another address, so reloading, copying the link and Back need no code of their own.
 */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const menus = [...document.querySelectorAll("#filters select")];
const filterNames = ["q", ...menus.map(({ name }) => name)];
let openRow;

const address = () => new URLSearchParams(location.hash.slice(1));
const joined = (...parts) => parts.filter(Boolean).join("&");
/** The parts of the address that have these names, in that order. */
const partsOf = (names, from = address()) =>
  String(new URLSearchParams(names.filter((name) => from.get(name)).map((name) => [name, from.get(name)])));
${LIST}
/** Shows what the address says, and gives the element that it points at. */
function show() {
  showList();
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
  const section = [...document.querySelectorAll("section")].find(({ id }) => address().has(id));
  return place ?? section ?? (location.hash.includes("=") ? byId("cases") : null);
}

function arriveAt(place) {
  if (!place) return;
  const focused = place.matches("details") ? place.firstChild : place;
  if (place.matches("section")) place.tabIndex = -1;
  focused.focus({ preventScroll: true });
  // What led up to the first difference can fill a small screen. The browser's own jump to an id heeds a margin too.
  const first = place.matches(".case") && place.querySelector(".candidate .first");
  const depth = first ? first.getBoundingClientRect().top - place.getBoundingClientRect().top : 0;
  place.style.scrollMarginTop = depth > innerHeight - ${KEPT_IN_VIEW} ? innerHeight - ${KEPT_IN_VIEW} - depth + "px" : "";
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
  byId("case-list").children[next].firstChild.focus();
};
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const row = event.target.closest(".case > summary")?.parentElement;
  if (!link && !row || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (row?.open) {
    row.open = false;
    go(partsOf(filterNames) || "cases");
    return row.firstChild.focus();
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
