// The keyboard. Every page works without this file. An element's data-key lists the keys that reach it.
const isTyping = (element) => element.matches("textarea, select, input:not([type=radio])");

function moveInList(step) {
  const rows = [...document.querySelectorAll("#answers a")];
  const at = rows.indexOf(document.activeElement);
  rows[at < 0 ? 0 : at + step]?.focus();
}

function reach(element) {
  const folded = element.closest("details");
  if (folded) folded.open = true;
  if (element.matches("a")) element.click();
  else element.focus();
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey) return;  // The keys of a Chinese input method are its own.
  const form = event.target.closest("form");
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") form?.requestSubmit();
    return;
  }
  if (form && event.key === "Escape") {
    event.preventDefault();  // Or a search box would be emptied.
    event.target.blur();
    return;
  }
  if (isTyping(event.target)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.split(" ").includes(key));
  if (target) reach(target);
  else if (key === "j" || key === "k") moveInList(key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
});

// A note that was begun is not lost to a stray key or click.
addEventListener("beforeunload", (event) => {
  const form = document.querySelector("#overruling form");
  if (form?.note.value.trim() && !form.dataset.sent) event.preventDefault();
});
addEventListener("submit", (event) => { event.target.dataset.sent = "yes"; });

addEventListener("DOMContentLoaded", () => {
  const tree = document.getElementById("tree");
  if (matchMedia("(max-width: 56rem)").matches) tree.open = false;
  else tree.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  // A choice with the mouse applies at once. With the keyboard, each arrow would otherwise load a page.
  for (const select of document.querySelectorAll("#filters select")) {
    select.onkeydown = (event) => {
      select.dataset.byKey = "yes";
      if (event.key === "Enter") select.form.requestSubmit();
    };
    select.onpointerdown = () => { delete select.dataset.byKey; };
    select.onchange = () => select.dataset.byKey || select.form.requestSubmit();
  }
  // Back returns to the row that was opened.
  document.getElementById("answers")?.addEventListener("click", (event) => {
    history.replaceState({ row: event.target.closest("a")?.id }, "");
  });
  document.getElementById(history.state?.row ?? "")?.focus();
});
