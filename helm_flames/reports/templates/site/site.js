"use strict";
// Sorting, searching and the theme. Every table reads without this file.
const root = document.documentElement;
try {
  root.dataset.theme = localStorage.getItem("helm-flames-theme") ?? "";
} catch { /* Without storage, the theme follows the system. */ }

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  try {
    localStorage.setItem("helm-flames-theme", root.dataset.theme);
  } catch { /* It then lasts for this page only. */ }
}

function sortBy(header) {
  const table = header.closest("table");
  const opposite = { ascending: "descending", descending: "ascending" };
  const order = opposite[header.getAttribute("aria-sort")] ?? header.dataset.sort;
  const sign = order === "ascending" ? 1 : -1;
  for (const other of table.querySelectorAll("th[data-sort]")) {
    other.removeAttribute("aria-sort");
    other.querySelector("button").textContent = "↕";
  }
  header.setAttribute("aria-sort", order);
  header.querySelector("button").textContent = sign > 0 ? "↑" : "↓";
  const rows = [...table.tBodies[0].rows].sort((...pair) => {
    const [a, b] = pair.map((row) => row.cells[header.cellIndex]);
    if (header.cellIndex === 0) return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    // Incomplete runs have no value, and stay last in either direction.
    if (!a.dataset.value || !b.dataset.value) return !a.dataset.value - !b.dataset.value;
    return sign * (a.dataset.value - b.dataset.value);
  });
  table.tBodies[0].append(...rows);
}

function filterRows(query) {
  const words = query.toLowerCase().split(/\s+/);
  const rows = [...document.querySelectorAll(".board tbody tr")];
  for (const row of rows) row.hidden = !words.every((word) => row.cells[0].textContent.toLowerCase().includes(word));
  document.getElementById("no-match").hidden = rows.some((row) => !row.hidden);
}

addEventListener("DOMContentLoaded", () => {
  Object.assign(document.getElementById("theme"), { hidden: false, onclick: switchTheme });
  for (const header of document.querySelectorAll("th[data-sort]")) {
    const button = document.createElement("button");
    button.ariaLabel = (root.lang === "en" ? "Sort by " : "排序：") + header.textContent.trim();
    button.textContent = "↕";
    header.insertBefore(button, header.querySelector("small"));
    header.onclick = (event) => event.target.closest("a") || sortBy(header);
  }
  const search = document.getElementById("search");
  if (search) {
    search.parentElement.hidden = false;
    search.oninput = () => filterRows(search.value);
  }
});
