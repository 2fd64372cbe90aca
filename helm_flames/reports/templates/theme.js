"use strict";
// Light or dark, as the reader last chose.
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

addEventListener("DOMContentLoaded", () => {
  const button = document.getElementById("theme");
  if (button) Object.assign(button, { hidden: false, onclick: switchTheme });
});
