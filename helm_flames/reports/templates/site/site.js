// Sorting and searching. Every table reads without this file.
const modelIn = (row) => row.querySelector("th");
const remember = (more) => history.replaceState({ ...history.state, ...more }, "");

function sortBy(header, order) {
  const table = header.closest("table");
  const sign = order === "ascending" ? 1 : -1;
  for (const other of table.querySelectorAll("th[data-sort]")) {
    other.removeAttribute("aria-sort");
    other.querySelector("button").textContent = "↕";
  }
  header.setAttribute("aria-sort", order);
  header.querySelector("button").textContent = sign > 0 ? "↑" : "↓";
  const rows = [...table.tBodies[0].rows].sort((...pair) => {
    const [a, b] = pair.map((row) => row.cells[header.cellIndex]);
    if (a === modelIn(pair[0])) return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    // Doubtful figures have no value, and stay last in either direction.
    if (!a.dataset.value || !b.dataset.value) return !a.dataset.value - !b.dataset.value;
    return sign * (a.dataset.value - b.dataset.value);
  });
  table.tBodies[0].append(...rows);
}

const MOST_HITS = 40;
const folded = (text) => text.normalize("NFKC").toLowerCase();

function categoriesMatching(words) {
  const query = words.join(" ");
  const closeness = ({ names }) => Math.max(...names.map(folded).map((name) => (name === query) + name.startsWith(query)));
  const found = (window.categories ?? []).filter((each) => words.every((word) => folded(each.names.join(" ")).includes(word)));
  return found.sort((a, b) => closeness(b) - closeness(a)).slice(0, MOST_HITS);
}

function hitFor(category, home) {
  const [item, link, within] = ["li", "a", "small"].map((tag) => document.createElement(tag));
  Object.assign(link, { href: home + category.address, textContent: category.name });
  within.textContent = category.within;
  item.append(link, " ", within);
  return item;
}

// Words that name only categories leave the tables whole.
function search(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const rows = [...document.querySelectorAll(".board tbody tr")];
  const models = rows.filter((row) => words.every((word) => folded(modelIn(row).firstChild.textContent).includes(word)));
  const categories = words.length ? categoriesMatching(words) : [];
  for (const row of rows) row.hidden = !models.includes(row) && (models.length > 0 || !categories.length);
  const hits = document.getElementById("hits");
  hits.replaceChildren(...categories.map((category) => hitFor(category, hits.dataset.home)));
  document.getElementById("no-match").hidden = !words.length || models.length + categories.length > 0;
}

// A browser takes whatever is under the sticky first column to be in view.
function uncover(element) {
  const cell = element.closest(".board th, .board td");
  const sticky = cell && [...cell.parentElement.cells].find((each) => getComputedStyle(each).position === "sticky");
  if (!sticky || cell.cellIndex <= sticky.cellIndex) return;
  const covered = sticky.getBoundingClientRect().right - cell.getBoundingClientRect().left;
  if (covered > 0) cell.closest(".scroll").scrollLeft -= covered;
}

addEventListener("focusin", (event) => requestAnimationFrame(() => uncover(event.target)));

// After Back, each table is sorted as it was left.
function makeSortable(table, number) {
  const headers = [...table.querySelectorAll("th[data-sort]")];
  for (const [column, header] of headers.entries()) {
    const [title, button] = [header.querySelector("span"), document.createElement("button")];
    button.ariaLabel = (root.lang === "en" ? "Sort by " : "排序：") + title.textContent.trim();
    button.textContent = "↕";
    title.after(button);
    header.onclick = (event) => {
      if (event.target.closest("a")) return;
      const order = { ascending: "descending", descending: "ascending" }[header.ariaSort] ?? header.dataset.sort;
      sortBy(header, order);
      remember({ [`sorting${number}`]: [column, order] });
    };
  }
  const [column, order] = history.state?.[`sorting${number}`] ?? [];
  if (headers[column]) sortBy(headers[column], order);
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("table").forEach(makeSortable);
  const box = document.getElementById("search");
  if (box) {
    box.parentElement.hidden = false;
    box.value = history.state?.query ?? "";  // After Back, the text and its filter return together.
    box.oninput = () => {
      search(box.value);
      remember({ query: box.value });
    };
    box.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing) document.querySelector("#hits a")?.click();
    };
    search(box.value);
  }
});
