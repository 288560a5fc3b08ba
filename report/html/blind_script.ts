/**
 * Keeps each choice under a key of its own, so that two tabs cannot overwrite each other's. Where the browser will not
 * keep one, the page says so, and asks before it is closed with choices that were not saved.
 */
export const BLIND_SCRIPT = `
const form = document.querySelector("form");
const { review } = form.dataset;
const groups = [...form.querySelectorAll("fieldset")];
const choiceOf = (group) => group.querySelector(":checked")?.value;
const keyOf = (group) => review + " " + group.name;
const notKept = new Set();
let hasUnsaved = false;

function showProgress(more = "") {
  document.getElementById("progress").textContent =
    groups.filter(choiceOf).length + " of " + groups.length + " chosen" + more;
}

function inStorage(action) {
  try {
    action(localStorage);
    return true;
  } catch {
    document.getElementById("not-kept").hidden = false;
    return false;
  }
}

function restore() {
  inStorage((storage) => {
    for (const group of groups.filter((group) => !notKept.has(group))) {
      const kept = storage.getItem(keyOf(group));
      for (const input of group.elements) if (input.value === kept) input.checked = true;
    }
  });
  showProgress();
}

form.onchange = ({ target }) => {
  const group = target.closest("fieldset");
  if (inStorage((storage) => storage.setItem(keyOf(group), target.value))) notKept.delete(group);
  else notKept.add(group);
  hasUnsaved = true;
  showProgress();
};

document.getElementById("next").onclick = () => {
  const open = groups.find((group) => !choiceOf(group));
  open?.elements[0].focus({ preventScroll: true });
  open?.closest("article").scrollIntoView();
};

document.getElementById("save").onclick = () => {
  restore();
  const preferences = groups.filter(choiceOf).map((group) => ({ id: JSON.parse(group.dataset.id), choice: choiceOf(group) }));
  if (preferences.length === 0) return showProgress(", so there is nothing to save");
  const file = new Blob([JSON.stringify({ format: 1, review, preferences }, null, 2)], { type: "application/json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "preferences.json" }).click();
  hasUnsaved = false;
  showProgress(". See your downloads.");
};

addEventListener("storage", restore);
addEventListener("beforeunload", (event) => {
  if (hasUnsaved && notKept.size > 0) event.preventDefault();
});
restore();
`;
