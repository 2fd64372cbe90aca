const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
// Each person's work has a key of its own. The name is kept only for this tab, so that the next person is asked.
const nameKey = "helm-flames-review-2-" + data.sample + data.part;
const workKey = (name) => `${nameKey}-${name.normalize("NFKC").toLowerCase().replace(/\s+/g, "")}`;
const firstReleaseKey = "helm-flames-review-1-" + data.sample;
const noWork = () => ({ at: 0, language: data.language, labels: {}, notes: {}, withdrawn: {}, saved: {} });
let labeller = "";
let state = noWork();
let justLabelled = null;  // The place of the answer that a note is for, though the page has moved on.
let goesOnAfterNote = false;

// After the last answer comes the end, where no key can label anything.
const current = () => data.items[state.at];
const noted = () => data.items[justLabelled ?? state.at];
const labelOf = (id) => state.labels[id] ?? (id in state.withdrawn ? "withdrawn" : "");
const workOn = (id) => JSON.stringify([labelOf(id), state.notes[id] ?? ""]);
const isTouched = ({ id }) => labelOf(id) !== "" || Boolean(state.notes[id]);
const isUnsaved = (item) => (item.id in state.saved ? state.saved[item.id] !== workOn(item.id) : isTouched(item));
const word = (key, values = {}) => data.words[key][state.language].replace(/\{(\w+)\}/g, (_, name) => values[name]);

function withStorage(use) {
  try {
    return use();
  } catch {
    $("no_storage").hidden = false;
    return null;
  }
}

const stored = (key) => withStorage(() => JSON.parse(localStorage.getItem(key)));
const keep = () => withStorage(() => localStorage.setItem(workKey(labeller), JSON.stringify(state)));

function askWhoIsLabelling() {
  const earlier = stored(firstReleaseKey);
  $("unclaimed").hidden = !earlier || earlier.name !== "";
  $("name").value = "";
  $("who").showModal();
  $("name").focus();
}

// The first release kept one person's work, with or without a name.
function takeEarlierWork(name) {
  const earlier = stored(firstReleaseKey);
  if (!earlier || !(earlier.name ? workKey(earlier.name) === workKey(name) : $("claim").checked)) return null;
  withStorage(() => localStorage.removeItem(firstReleaseKey));
  return earlier;
}

function begin(name) {
  const own = { ...noWork(), ...stored(workKey(name)) };
  const earlier = takeEarlierWork(name);
  labeller = name;
  justLabelled = null;
  withStorage(() => sessionStorage.setItem(nameKey, name));
  update(() => {
    state = { ...own, labels: { ...earlier?.labels, ...own.labels }, notes: { ...earlier?.notes, ...own.notes } };
  });
}

function choiceButton(choice, isChosen) {
  const button = document.createElement("button");
  if (choice.key) button.appendChild(document.createElement("kbd")).textContent = choice.key;
  button.append(choice.key === String(choice.score) ? choice[state.language] : `${choice[state.language]} (${choice.score})`);
  button.ariaPressed = isChosen;
  button.onclick = () => label(choice);
  return button;
}

function turn(text, isMarked) {
  const element = document.createElement("div");
  element.className = isMarked ? "turn marked" : "turn";
  if (isMarked) element.appendChild(document.createElement("b")).textContent = word("counts");
  element.append(text);
  return element;
}

function drawAnswer(item) {
  const category = data.categories[item.category];
  $("position").textContent = `${state.at + 1} / ${data.items.length}`;
  $("category").textContent = category.name[state.language];
  $("prompt").textContent = item.prompt;
  $("answer").replaceChildren(...(item.turns ? item.turns.map((text, at) => turn(text, at === item.marked)) : [item.answer]));
  $("guide").textContent = category.guide[state.language];
  $("rubric").textContent = category.rubric;
  $("choices").replaceChildren(...category.scale.map((choice) => choiceButton(choice, state.labels[item.id] === choice.score)));
}

function drawSaving() {
  const unsaved = data.items.filter(isUnsaved).length;
  $("saving").textContent = unsaved ? word("unsaved", { count: unsaved }) : data.items.some(isTouched) ? word("saved") : "";
  $("saving").className = $("save").className = unsaved ? "unsaved" : "";
}

function draw() {
  const item = current();
  const count = Object.keys(state.labels).length;
  const left = data.items.length - count;
  document.documentElement.lang = state.language;
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = word(element.dataset.word);
  $("name").placeholder = $("name").ariaLabel = word("name");
  $("note").placeholder = $("note").ariaLabel = word(justLabelled === null ? "note" : "note_on_last", { number: justLabelled + 1 });
  $("note").value = state.notes[noted()?.id] ?? "";
  $("note").hidden = !noted();
  $("note_here").hidden = justLabelled === null || !item;
  $("count").textContent = `${count} / ${data.items.length} ${word("labelled")}`;
  $("progress").value = count / data.items.length;
  $("done").textContent = word(left ? "end" : "done", { count: left });
  $("done").hidden = Boolean(item) && left > 0;
  $("nothing").hidden = true;
  $("labeller").textContent = labeller;
  $("clear").disabled = !item || !(item.id in state.labels);
  $("skipped").disabled = !left;
  for (const id of ["item", "help", "choices"]) $(id).hidden = !item;
  if (item) drawAnswer(item);
  drawSaving();
}

function update(change) {
  change();
  keep();
  draw();
}

function goTo(position, labelled = null) {
  justLabelled = labelled;
  goesOnAfterNote = false;
  update(() => { state.at = Math.min(data.items.length, Math.max(0, position)); });
  scrollTo(0, 0);
}

function goToUnlabelled() {
  const open = data.items.flatMap(({ id }, position) => (id in state.labels ? [] : [position]));
  if (open.length) goTo(open.find((position) => position > state.at) ?? open[0]);
}

function label(choice) {
  state.labels[current().id] = choice.score;
  delete state.withdrawn[current().id];
  goTo(state.at + 1, state.at);
}

// A note that follows a label is on that answer, which comes back while it is written.
function beginNote() {
  if (justLabelled === null) return;
  goTo(justLabelled);
  goesOnAfterNote = true;
}

function endNote() {
  $("note").blur();
  if (goesOnAfterNote) goTo(state.at + 1);
}

function noteOnThisAnswer() {
  goTo(state.at);
  $("note").focus();
}

// The saved file must say so, since the label may be stored with the run already.
function withdraw() {
  const id = current()?.id;
  if (!(id in state.labels)) return;
  update(() => {
    delete state.labels[id];
    state.withdrawn[id] = true;
  });
}

function save() {
  const touched = data.items.filter(isTouched);
  $("nothing").hidden = touched.length > 0;
  if (!touched.length) return;
  const labels = touched.map(({ id }) => ({
    id,
    label: labelOf(id),
    note: state.notes[id] ?? "",
    labeller,
    sample: data.sample,
  }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ format: 2, labels }, null, 1)], { type: "application/json" }));
  link.download = `labels-${data.name}-${labeller.replace(/[^\p{L}\p{N}]+/gu, "_")}.json`;
  link.click();
  update(() => { state.saved = Object.fromEntries(touched.map(({ id }) => [id, workOn(id)])); });
}

const switchLanguage = () => update(() => { state.language = state.language === "en" ? "zh" : "en"; });
const actions = {
  arrowleft: () => goTo(state.at - 1),
  arrowright: () => goTo(state.at + 1),
  backspace: withdraw,
  j: goToUnlabelled,
  n: () => $("note").focus(),
  s: save,
  l: switchLanguage,
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || $("who").open) return;
  if (!labeller) return;  // After Escape, the question for a name takes a moment to come back.
  const key = keyOf(event);
  const choice = current() && data.categories[current().category].scale.find((each) => each.key === key);
  if (event.target === $("note")) {
    // While an input method is at work, these two keys are its own.
    if (["Escape", "Enter"].includes(event.key) && !event.isComposing) endNote();
  } else if (choice) {
    label(choice);
  } else if (actions[key]) {
    event.preventDefault();
    actions[key]();
  }
});
// Another tab of the same person would otherwise overwrite this one's work.
addEventListener("storage", () => {
  if (!labeller) return;
  state = { ...state, ...stored(workKey(labeller)), at: state.at };
  draw();
});
$("previous").onclick = actions.arrowleft;
$("next").onclick = actions.arrowright;
$("skipped").onclick = goToUnlabelled;
$("clear").onclick = withdraw;
$("save").onclick = save;
$("language").onclick = switchLanguage;
$("change").onclick = askWhoIsLabelling;
$("who_form").onsubmit = () => begin($("name").value.trim());
$("who").onclose = () => (labeller ? document.activeElement.blur() : askWhoIsLabelling());
$("note_here").onclick = noteOnThisAnswer;
$("note").onfocus = beginNote;
$("note").oninput = () => {
  state.notes[current().id] = $("note").value;
  keep();
  drawSaving();
};

const known = withStorage(() => sessionStorage.getItem(nameKey));
if (known) {
  begin(known);
} else {
  draw();
  askWhoIsLabelling();
}
