"use strict";
// Light or dark, as the reader last chose.
const root = document.documentElement;

function setTheme(theme) {
  root.dataset.theme = theme;
  try {
    localStorage.setItem("helm-flames-theme", theme);
  } catch { /* It then lasts for this page only. */ }
}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(dark ? "light" : "dark");
}

try {
  root.dataset.theme = localStorage.getItem("helm-flames-theme") ?? "";
} catch { /* Without storage, the theme follows the system. */ }

// Firefox gives each file a storage of its own, so a link from one file to the next hands the theme on.
if (location.protocol === "file:") {
  const handedOn = new URLSearchParams(location.search).get("theme");
  if (handedOn) {
    setTheme(handedOn);
    history.replaceState(history.state, "", location.pathname + location.hash);
  }
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download])");
    const address = link && new URL(link.getAttribute("href"), location.href);
    if (address && root.dataset.theme && address.pathname !== location.pathname) {
      address.search = `theme=${root.dataset.theme}`;
      link.setAttribute("href", address);
    }
  });
}

addEventListener("DOMContentLoaded", () => {
  const button = document.getElementById("theme");
  if (button) Object.assign(button, { hidden: false, onclick: switchTheme });
});
