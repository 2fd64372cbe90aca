"use strict";
// The view that compares two models. Every text goes in as a text node.
{
  const { boards, words } = window.compareData;
  const selects = ["first", "second"].map((id) => document.getElementById(id));
  const percent = (value) => (value > 0 && value < 1 ? Math.min(99.9, Math.max(0.1, 100 * value)) : 100 * value).toFixed(1);
  const points = (value) => (value < 0 ? "−" : "+") + Math.abs(100 * value).toFixed(1);

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  const bar = ([value, low, high]) => make("span", { className: "bar", ariaHidden: "true" },
    make("i", { style: `left:${100 * low}%;width:${100 * (high - low)}%` }), make("b", { style: `left:${100 * value}%` }));

  const range = ([, low, high]) => `${percent(low)}–${percent(high)}`;

  const cell = (figure, corrected) => {
    if (!figure) return make("td", { className: "num" }, "–");
    const element = make("td", { className: "num" }, make("b", {}, percent(figure[0])), " ", make("small", {}, range(figure)));
    if (corrected) {
      element.append(make("small", { className: "corrected" }, `${words.corrected} ${percent(corrected[0])} ${range(corrected)}`));
    }
    return element;
  };

  const verdict = (board, a, b) => {
    const reversed = board.tests[`${b} ${a}`];
    const test = board.tests[`${a} ${b}`] ?? (reversed && [-reversed[0], -reversed[2], -reversed[1], ...reversed.slice(3)]);
    if (!test) return [words.no_test];
    const [difference, low, high, p, significant] = test;
    return [
      make("b", {}, significant ? words.differs : words.same),
      ` · ${words.difference} ${points(difference)} [${points(low)}, ${points(high)}] · p ${p < 0.001 ? "< 0.001" : "= " + p.toFixed(3)}`,
    ];
  };

  const card = (board, ids, names) => {
    const runs = ids.map((id) => board.runs[id]);
    const header = make("tr", {}, make("td", {}),
      ...names.map((name, side) => make("th", { className: "num", scope: "col" }, `${"●■"[side]} ${name}`)), make("td", {}));
    const rows = board.stats.map((stat, at) => {
      const figures = runs.map((run) => run.figures[at]);
      return make("tr", {}, make("th", { scope: "row" }, stat), ...runs.map((run) => cell(run.figures[at], run.corrected[at])),
        make("td", {}, ...(figures.every(Boolean) ? figures.map(bar) : [])));
    });
    return make("section", { className: "card" }, make("h2", {}, board.title), make("p", { className: "setting" }, board.about),
      ...runs.map((run, side) => make("p", { className: "setting" }, `${names[side]}: ${run.settings}`)),
      ...runs.flatMap((run, side) => run.marks.map((mark) => make("p", { className: "notice" }, `${names[side]}: ${mark}`))),
      make("p", {}, ...verdict(board, ...ids)),
      make("div", { className: "scroll", tabIndex: 0 }, make("table", {}, make("thead", {}, header), make("tbody", {}, ...rows))));
  };

  const draw = () => {
    const chosen = selects.map((select) => select.selectedOptions[0]);
    const ids = chosen.map((option) => option.value);
    const cards = boards.filter((board) => ids.every((id) => id in board.runs))
      .map((board) => card(board, ids, chosen.map((option) => option.textContent)));
    document.getElementById("comparison").replaceChildren(...(cards.length ? cards : [make("p", { className: "notice" }, words.nothing_shared)]));
    const pair = "#" + chosen.map((option) => option.dataset.slug).join(",");
    history.replaceState(null, "", pair);
    document.getElementById("language").hash = pair;
  };

  const linked = location.hash.slice(1).split(",");
  selects.forEach((select, side) => {
    select.value = [...select.options].find((option) => option.dataset.slug === linked[side])?.value ?? select.value;
    select.onchange = draw;
  });
  draw();
}
