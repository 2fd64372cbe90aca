"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const storageKey = "helm-flames-review-1-" + data.sample;
const state = { at: 0, language: data.language, name: "", labels: {}, notes: {} };
const current = () => data.items[state.at];
const word = (key) => data.words[key][state.language];

function restore() {
  try {
    Object.assign(state, JSON.parse(localStorage.getItem(storageKey)));
  } catch {
    $("no_storage").hidden = false;
  }
}

function keep() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch {
    $("no_storage").hidden = false;
  }
}

function draw() {
  const item = current();
  const category = data.categories[item.category];
  const count = Object.keys(state.labels).length;
  document.documentElement.lang = state.language;
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = word(element.dataset.word);
  for (const id of ["name", "note"]) $(id).placeholder = $(id).ariaLabel = word(id);
  $("position").textContent = `${state.at + 1} / ${data.items.length}`;
  $("category").textContent = category.name[state.language];
  $("prompt").textContent = item.prompt;
  $("answer").textContent = item.answer;
  $("rubric").textContent = category.rubric;
  $("count").textContent = `${count} / ${data.items.length} ${word("labelled")}`;
  $("progress").value = count / data.items.length;
  $("done").hidden = count < data.items.length;
  $("name").value = state.name;
  $("note").value = state.notes[item.id] ?? "";
  $("choices").replaceChildren(...category.scale.map((choice) => {
    const button = document.createElement("button");
    button.textContent = `[${choice.key}] ${choice[state.language]} (${choice.score})`;
    button.ariaPressed = state.labels[item.id] === choice.score;
    button.onclick = () => label(choice.key);
    return button;
  }));
}

function update(change) {
  change();
  keep();
  draw();
}

function move(step) {
  update(() => { state.at = Math.min(data.items.length - 1, Math.max(0, state.at + step)); });
  scrollTo(0, 0);
}

function label(key) {
  const choice = data.categories[current().category].scale.find((each) => each.key === key);
  if (!choice) return;
  state.labels[current().id] = choice.score;
  move(1);
}

function save() {
  const labels = data.items.filter(({ id }) => id in state.labels).map(({ id }) => (
    { id, label: state.labels[id], note: state.notes[id] ?? "", labeller: state.name, sample: data.sample }
  ));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ format: 1, labels }, null, 1)], { type: "application/json" }));
  link.download = `labels-${data.sample}.json`;
  link.click();
}

const switchLanguage = () => update(() => { state.language = state.language === "en" ? "zh" : "en"; });
const actions = {
  arrowleft: () => move(-1),
  arrowright: () => move(1),
  backspace: () => update(() => delete state.labels[current().id]),
  n: () => $("note").focus(),
  s: save,
  l: switchLanguage,
};
for (const digit of "0123456789") actions[digit] = () => label(digit);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.target.tagName === "INPUT") {
    if (event.key === "Escape" || event.key === "Enter") event.target.blur();
  } else if (actions[event.key.toLowerCase()]) {
    event.preventDefault();
    actions[event.key.toLowerCase()]();
  }
});
// Another tab on the same sample would otherwise overwrite this one's work.
addEventListener("storage", () => { const { at } = state; restore(); state.at = at; draw(); });
$("previous").onclick = () => move(-1);
$("next").onclick = () => move(1);
$("save").onclick = save;
$("language").onclick = switchLanguage;
$("name").oninput = () => { state.name = $("name").value; keep(); };
$("note").oninput = () => { state.notes[current().id] = $("note").value; keep(); };
restore();
draw();
