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
  if (event.altKey || (event.isComposing && isTyping(event.target))) return;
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
  const key = keyOf(event);
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.split(" ").includes(key));
  if (target) reach(target);
  else if (key === "j" || key === "k") moveInList(key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
});

// The name and an unsaved note are kept for this tab alone, so that they reach no other person.
function remember(key, value) {
  try {
    if (value === undefined) return sessionStorage.getItem(key) ?? "";
    sessionStorage.setItem(key, value);
  } catch { /* They then last for this page only. */ }
  return "";
}

function watchForm(form) {
  const address = new URLSearchParams(location.search);
  const draftKey = `note ${address.get("of")} ${address.get("item")}`;
  const showState = () => {
    document.getElementById("unsaved").hidden = !form.note.value.trim() && !form.score.value;
  };
  let isSending = false;
  let isReachable = false;
  form.labeller.value ||= remember("labeller");
  form.note.value ||= remember(draftKey);
  showState();
  form.oninput = () => {
    remember(draftKey, form.note.value);
    showState();
  };
  addEventListener("beforeunload", (event) => form.note.value.trim() && !isReachable && event.preventDefault());
  addEventListener("pageshow", () => { isSending = isReachable = false; });

  // The page is left only for a server that will take the form, since the note would go with it.
  form.onsubmit = async (event) => {
    if (isReachable) return;
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    const probe = fetch(document.querySelector("link[rel=stylesheet]").href, { method: "HEAD" });
    isSending = isReachable = await probe.then((reply) => reply.ok, () => false);
    document.getElementById("unreachable").hidden = isReachable;
    if (!isReachable) return;
    remember("labeller", form.labeller.value);
    remember(draftKey, "");
    form.requestSubmit(event.submitter);
  };
}

addEventListener("DOMContentLoaded", () => {
  const form = document.querySelector("#overruling form");
  if (form) watchForm(form);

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
