// The key as it is marked. A Chinese input method reports "Process" in its place, or a sign of its own.
function keyOf(event) {
  if (event.key === "Process" || event.key === "Unidentified" || /[^ -~]/.test(event.key)) {
    const marked = event.code.replace(/^(Key|Digit|Numpad)(?=.$)/, "");
    return marked === "Slash" ? "/" : marked.toLowerCase();
  }
  return event.key.toLowerCase();
}
