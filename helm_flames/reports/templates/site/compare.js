"use strict";
// The view that compares two models. It only lays out what `publish` decided. Every text goes in as a text node.
{
  const { language, boards, runs, words } = window.compareData;
  const selects = ["first", "second"].map((id) => document.getElementById(id));
  const output = document.getElementById("comparison");

  const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const withMinus = (number) => number.replace("-", "−");
  const chosenPair = () => selects.map((select) => select.value).join(",");

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.filter(Boolean));
    return element;
  };
  const notice = (text) => make("p", { className: "notice" }, text);

  const statOf = (board, [name, change, a, b, difference, low, high, p, q, n]) =>
    ({ name, change, a, b, difference, low, high, p, q, n, ...board.stats[name] });

  // The difference with its interval, on an axis from -reach to +reach.
  const bar = (stat, reach) => {
    const at = (value) => 50 + (50 * value) / reach;
    return make("span", { className: `bar ${stat.change}`, ariaHidden: "true" },
      make("i", { style: `left:${at(stat.low)}%;width:${at(stat.high) - at(stat.low)}%` }),
      make("u", { style: "left:50%" }), make("b", { style: `left:${at(stat.difference)}%` }));
  };

  const row = (stat, reach) => {
    const element = make("tr", { className: stat.change },
      make("th", { scope: "row" }, stat.address ? make("a", { href: stat.address }, stat.label) : stat.label,
        stat.lowerIsBetter && make("small", {}, ` ${words.lower_is_better}`)),
      make("td", { className: "change" }, ["worse", "better", "changed"].includes(stat.change) && words[`compare_${stat.change}`]),
      make("td", { className: "num sides" }, `${stat.a} → ${stat.b}`),
      make("td", { className: "num difference" }, make("b", {}, withMinus(stat.difference)), " ",
        make("small", {}, `[${withMinus(stat.low)}, ${withMinus(stat.high)}]`)),
      make("td", { className: "plot" }, bar(stat, reach)),
      make("td", { className: "num test" }, make("small", {}, `p ${stat.p} · q ${stat.q} · n = ${stat.n}`)));
    element.dataset.stat = stat.name;
    return element;
  };

  const table = (stats) => {
    const reach = Math.max(1, ...stats.flatMap((stat) => [Math.abs(stat.low), Math.abs(stat.high)]));
    const headers = ["", "", words.compare_sides, words.compare_difference, "", words.compare_test];
    return make("table", { className: "differences" },
      make("thead", {}, make("tr", {}, ...headers.map((text) => make(text ? "th" : "td", { className: "num" }, text)))),
      make("tbody", {}, ...stats.map((stat) => row(stat, reach))));
  };

  const verdict = (comparison, stats, [a, b]) => {
    if (!comparison.hasVerdict) return words.compare_no_verdict;
    const main = stats.find((stat) => stat.name === comparison.main);
    const count = (change) => stats.filter((stat) => stat.change === change).length;
    const [worse, better] = [count("worse"), count("better")];
    const sentences = [];
    if (main?.change === "worse") sentences.push(say("compare_is_worse", { a, b }));
    else if (comparison.regressed) sentences.push(say("compare_is_worse_in_part", { a, b }));
    if (main?.change === "better") sentences.push(say("compare_is_better", { a, b }));
    else if (better && !sentences.length) sentences.push(say("compare_is_better_in_part", { a, b }));
    if (!sentences.length) sentences.push(say("compare_no_difference", { a, b }));
    if (worse || better) sentences.push(say("compare_counts", { worse, better, total: stats.length }));
    return sentences.join(" ");
  };

  const card = (comparison, names) => {
    const sides = comparison.runs.map((key) => runs[key]);
    const board = boards[sides[1].board];
    const stats = comparison.rows.map((each) => statOf(board, each));
    const worse = stats.filter((stat) => stat.change === "worse");
    const others = stats.filter((stat) => stat.change !== "worse");
    const order = Object.keys(board.stats);
    const overall = others.filter((stat) => stat.isOverall).sort((x, y) => order.indexOf(x.name) - order.indexOf(y.name));
    const better = others.filter((stat) => !stat.isOverall && stat.change === "better").reverse();
    const rest = others.filter((stat) => !stat.isOverall && stat.change !== "better");
    const part = (key, own) => (own.length ? [make("h3", {}, words[key]), table(own)] : []);
    const folded = (key, own) => own.length && make("details", {}, make("summary", {}, say(key, { count: own.length })), table(own));
    const distinctions = [...new Set(sides.map((run) => run.distinction).filter(Boolean))];
    const [first, second] = comparison.settings[language];
    return make("section", { className: comparison.regressed ? "card regressed" : "card" },
      make("h2", {}, board.title, distinctions.length && make("small", {}, ` · ${distinctions.join(" → ")}`)),
      make("p", { className: "verdict" }, verdict(comparison, stats, names)),
      ...comparison.critical.map(([id, before, after, items]) =>
        notice(say("critical_rise", { name: board.critical[id] ?? id, before, after, items }))),
      ...sides.flatMap((run, side) => run.warnings.map((warning) => notice(names[side] + words.colon + warning))),
      first && notice(say("compare_settings_differ", { first, second })),
      ...part("compare_regressions", worse), ...part("compare_overall", overall),
      folded("compare_improvements", better), folded(comparison.hasVerdict ? "compare_rest" : "compare_other_figures", rest),
      ...sides.map((run, side) => make("p", { className: "setting" }, names[side] + words.colon + run.about)),
      board.judge && make("p", { className: "setting" }, words.judge + words.colon + board.judge));
  };

  const notCompared = (key, name) => {
    const run = runs[key], board = boards[run.board];
    const about = [run.about, board.judge].filter(Boolean).join(" · ");
    return notice(say("compare_unpaired", { title: board.title, name, about }));
  };

  // Each pair's file calls this. One that arrives after the reader has moved on is dropped.
  window.showComparison = ({ pair, comparisons, unpaired }) => {
    if (pair !== chosenPair()) return;
    const names = selects.map((select) => select.selectedOptions[0].textContent);
    const cards = comparisons.sort((x, y) => y.regressed - x.regressed).map((comparison) => card(comparison, names));
    output.replaceChildren(
      ...(cards.length ? [] : [notice(words.compare_nothing_shared)]),
      ...unpaired.flatMap((keys, side) => keys.map((key) => notCompared(key, names[side]))), ...cards);
    output.dataset.pair = pair;
  };

  const showAddress = () => {
    if (location.hash === "#content") history.replaceState(null, "", `#${output.dataset.pair ?? output.dataset.usual}`);
    if (!location.hash) history.replaceState(null, "", `#${output.dataset.usual}`);
    const keys = location.hash.slice(1).split(/,|%2C/i);
    selects.forEach((select, side) => { select.value = keys[side]; });  // An unknown key leaves it blank.
    document.getElementById("language").hash = location.hash;
    delete output.dataset.pair;
    const [a, b] = selects.map((select) => select.value);
    if (!a || !b) return output.replaceChildren(notice(words.compare_gone));
    if (a === b) return output.replaceChildren(notice(words.compare_same_model));
    output.replaceChildren();
    const script = make("script", { src: `${output.dataset.root}compare/${a}-${b}.js` });
    script.onerror = () => `${a},${b}` === chosenPair() && output.replaceChildren(notice(words.compare_not_loaded));
    script.onload = () => script.remove();
    document.head.append(script);
  };

  for (const select of selects) select.onchange = () => { location.hash = chosenPair(); };
  document.getElementById("swap").onclick = () => { location.hash = chosenPair().split(",").reverse().join(","); };
  addEventListener("hashchange", showAddress);
  showAddress();
}
