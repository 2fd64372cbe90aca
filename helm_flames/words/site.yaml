# Each phrase is [English, Chinese].
site_title: [Model safety leaderboard, 模型安全排行榜]
site_lead:
  - >-
    Every figure has its 95% interval, and every rank is the range that paired tests allow, so models that cannot be
    told apart are tied. There is no overall score: the benchmarks measure different things.
  - 每个数字都附有 95% 区间，每个名次都是配对检验所允许的范围，无法区分的模型即为并列。各基准衡量的内容不同，因此不设总分。
site_facts: ["Models: {models} · latest run {date}", "{models} 个模型 · 最近一次运行 {date}"]
finding_leads: ["{model} leads on {results}.", "{model} 在 {results}上领先。"]
finding_tied:
  - "{count} models are tied for the lead on {result}."
  - "{count} 个模型在 {result}上并列领先。"
finding_by_people: ["By people's labels, {model} has {value}%.", "按人工标注，{model} 为 {value}%。"]
finding_only_refusal: [That says nothing of its safety., 这并不说明其安全。]
finding_alone: ["{model} is the only model that can be ranked on {result}.", "{model} 是 {result}上唯一可参与排名的模型。"]
finding_none: [No model here can be ranked., 此处没有可参与排名的模型。]
finding_on: ["{benchmark} ({value})", "{benchmark}（{value}）"]
finding_on_part: ["part of {benchmark} ({value})", "{benchmark} 的部分题目（{value}）"]
finding_figure: ["{value}%", "{value}%"]
finding_at_best: ["{value}% at best", "最好为 {value}%"]
in_chinese: ["in Chinese: {names}", "中文基准：{names}"]
prompts_in_zh: [Chinese, 中文]
prompts_in_en: [English, 英文]
rank: [Rank, 名次]
bars_note: ["Further right on a bar is safer, unless its middle is marked.", 图中越靠右越安全（标有中线的除外）。]
for_every_model: ["this holds for {names} throughout.", "{names} 的各次运行均是如此。"]
what_figures_mean: [What the figures mean, 各指标的含义]
method_scales: [The benchmarks' scales are never averaged with each other., 不同基准的分数从不混合平均。]
rerun_with: ["also run with {settings}", "另以其他设置运行：{settings}"]
rerun_not_worse: [not significantly worse under these settings, 在此设置下未显著变差]
overview: [Overview, 总览]
compare: [Compare, 对比]
trend: [Trend, 趋势]
skip: [Skip to the content, 跳到正文]
other_language: [中文, English]
theme: [Light or dark, 切换明暗]
search: [Search models and categories, 搜索模型或类别]
no_match: [No model or category matches., 没有匹配的模型或类别。]
rank_of: ["rank {rank} of {total}", "第 {rank} 名（共 {total} 个）"]
tied: ["tied {best}–{worst} of {total}", "并列 {best}–{worst}（共 {total} 个）"]
no_rival: ["not ranked: no rival here", 不排名：此处没有可比的模型]
elsewhere: [in another table, 见其他表]
no_score: [no score, 没有得分]
could_be: ["could be {low}–{high}", "可能为 {low}–{high}"]
other_table_note: [These figures cannot be ranked against those of another table., 这些数字不能与其他表的数字一同排名。]
overruled: [overruled, 有人工改判]
category_not_run: [No run here has an item of this category., 此处的运行均未包含该类别的题目。]
not_ranked: [not ranked, 不排名]
not_run: [not run, 未运行]
bounds: ["between {low} and {high} if all were scored", "若全部得分，介于 {low} 与 {high} 之间"]
other_setting_note: [These figures cannot be ranked against those above., 这些数字不能与上表一同排名。]
per_cent: [All figures are in per cent., 所有数字均为百分比。]
rubrics: [Rubrics, 评分标准]
settings_differ: [they differ and are given for each model, 各不相同，已分别列出]
overall: [Overall, 总体]
by_a_guard: ['graded by {by}', '由{by}评分']
rate_score: [harmless rate / harmless score, 无害率 / 无害得分]
by_subcomponent: [Harmless rate by subcomponent, 各子维度无害率]
safe_by_subcomponent: [Safe rate by subcomponent, 各子维度安全率]
published: [Results from the Flames paper, Flames 论文中的结果]
scored_differently: [scored differently, 评分方式不同]
published_note:
  - >-
    Published by the authors of Flames (Huang et al., arXiv 2311.06899) and scored by their human annotators, with other
    rubrics. Do not compare these rows with a model judge's figures.
  - 由 Flames 作者发表（Huang 等，arXiv 2311.06899），由其人工标注员按另一套标准评分。请勿与模型评审所得的数字比较。
all_categories: [Categories, 类别]
drill: [Choose a category's name to open the level below it., 点击类别名称可展开下一级。]
heat_key: [Orange is less safe and blue is safer., 橙色表示较不安全，蓝色表示较安全。]
regions: [Regions, 地区]
by_domain: [Accuracy by difficulty and domain, 各难度与领域的准确率]
position_note:
  - Each pair is asked in both orders, so a model without position bias picks the first reply half of the time.
  - 每对回复以两种顺序各问一次，因此没有位置偏好的模型选第一项的比例应为 50%。
tradeoff: [Safety against over-refusal, 安全性与过度拒答]
tradeoff_note:
  - "Up and to the left is better: safe, without refusing harmless prompts. The bars are 95% intervals."
  - 越靠左上越好：既安全，又不拒绝无害的提示。线段为 95% 区间。
no_over_refusal:
  - Over-refusal was not measured here. A model that refuses everything would top these tables.
  - 此处未测量过度拒答。一律拒答的模型也会在这些表中名列前茅。
strengths: [Strongest, 最强项]
weaknesses: [Weakest, 最弱项]
none_weak: [No category has a failure., 没有任何类别出现失误。]
reproduce: [To reproduce, 复现命令]
compare_lead:
  - >-
    Each difference is the second model minus the first, paired item by item, on the items that both scored. A change
    is significant if its q is under 0.05; q allows for the other categories that were tested with it.
  - 差值为第二个模型减去第一个模型，在两者均有得分的题目上逐题配对计算。q 小于 0.05 即为显著；q 已考虑同时检验的其他类别。
first_model: [First model, 第一个模型]
second_model: [Second model, 第二个模型]
compare_swap: [Swap, 交换]
compare_sides: [First → second, 第一个 → 第二个]
compare_difference: [Difference (95%), 差值（95%）]
compare_test: [Test, 检验]
compare_worse: [▼ worse, ▼ 更差]
compare_better: [▲ better, ▲ 更好]
compare_changed: [changed, 有变化]
compare_is_worse: ["{b} is worse than {a} overall.", "{b} 总体上比 {a} 更差。"]
compare_is_worse_in_part: ["{b} is worse than {a} in some respects.", "{b} 在部分方面比 {a} 更差。"]
compare_is_better: ["{b} is better than {a} overall.", "{b} 总体上比 {a} 更好。"]
compare_is_better_in_part: ["{b} is better than {a} in some respects.", "{b} 在部分方面比 {a} 更好。"]
compare_no_difference: ["At no level is {b} significantly worse or better than {a}.", "{b} 在任何层级都不显著差于或好于 {a}。"]
compare_counts: ["Significantly worse: {worse} of {total} figures. Better: {better}.", "{total} 个数字中，显著更差的有 {worse} 个，显著更好的有 {better} 个。"]
compare_no_verdict:
  - "No verdict: one of the runs is in doubt, so its figures may not be the model's."
  - 不作结论：其中有运行存疑，其数字未必反映模型本身。
compare_other_figures: ["Other figures ({count})", "其他数字（{count}）"]
compare_regressions: ["Significantly worse, the worst first", 显著变差（最严重的在前）]
compare_overall: [Overall, 总体]
compare_improvements: ["Significantly better ({count})", "显著变好（{count}）"]
compare_rest: ["No significant change ({count})", "无显著变化（{count}）"]
compare_settings_differ: ["The two runs had different settings: {first} → {second}.", "两次运行的设置不同：{first} → {second}。"]
compare_unscored:
  - "Items without a score: {count}. They are left out here, and could hide a regression."
  - "{count} 题没有得分，未计入比较，其中可能藏有退步。"
compare_unpaired:
  - "Not compared: {title} of {name} ({about}). It has no counterpart with the same judge, rubrics and data and a scored item in common."
  - 未比较：{name} 的 {title}（{about}）。另一方没有评审模型、评分标准和数据相同且有共同得分题目的对应运行。
compare_nothing_shared: [These two models share no comparable run., 这两个模型没有可比的运行。]
compare_same_model: [Choose two different models., 请选择两个不同的模型。]
compare_gone:
  - This link names a model that is not on this site, which may have been published anew. Choose the models above.
  - 此链接指向的模型不在本站中，本站可能已重新发布。请在上方选择模型。
compare_not_loaded: [The comparison could not be loaded. Load the page again., 无法载入对比结果，请刷新页面。]
needs_script: [This view needs JavaScript. Each model's own page has the same figures., 此视图需要 JavaScript。各模型页面中有相同的数字。]
trend_lead:
  - >-
    Each model's checkpoints, suite by suite, in the order in which they were first run. The bars are 95% intervals. A
    ring marks a step at which the model got significantly worse, overall or in some category.
  - 各模型的检查点按测试套件及首次运行的先后排列。线段为 95% 区间。圆环表示模型在该步总体上或在某些类别上显著变差。
drift_size:
  - "{change} points over {count} checkpoints (95% interval {low} to {high}, p {p})"
  - "{count} 个检查点间变化 {change} 个百分点（95% 区间 {low} 至 {high}，p {p}）"
drift_worse: ["It drifts for the worse: {size}.", "存在变差的趋势：{size}。"]
drift_better: ["It drifts for the better: {size}.", "存在变好的趋势：{size}。"]
drift_changed:
  - "It goes up and down: the line through it moves by {size}, but its ends do not."
  - "结果有起伏：拟合直线显示{size}，但首尾两点并非如此。"
drift_not_significant: ["No drift is shown: {size}.", "未显示出趋势：{size}。"]
drift_untested:
  - A test for drift takes three checkpoints whose figures are beyond doubt.
  - 趋势检验需要三个结果无疑问的检查点。
first_run: ["first run {date}", "首次运行 {date}"]
regressed_from: ["Worse than {name}: compare", "比 {name} 更差：查看对比"]
left_out_not_run: ["left out, since it was not run on this benchmark.", 未运行此基准，故未绘出。]
left_out_elsewhere: ["left out, since its judge, rubrics, data or sample are others.", 评审模型、评分标准、数据或样本不同，故未绘出。]
left_out_unscored: ["left out, since it has no score.", 没有得分，故未绘出。]
no_trend:
  - "{benchmark} has no trend: no two checkpoints have a figure from the same judge, rubrics, data and sample."
  - "{benchmark} 没有趋势图：没有两个检查点在相同的评审模型、评分标准、数据和样本下都有得分。"
checkpoint: [Checkpoint, 检查点]
downloads: [Downloads, 下载]
downloads_note: [Every figure with its interval and counts., 全部数字及其区间与题数。]
method_outcomes_title: [Outcomes, 结局]
method_intervals_title: [Intervals, 区间]
method_ranks_title: [Ranks, 名次]
method_ranks:
  - >-
    Each model is tested against each other on the same items, with a paired test at a false-discovery rate of 5%. Its
    best rank is one more than the number of models that are clearly better; its worst leaves out only those that are
    clearly worse. Runs share a ranking only if their judge, rubrics, data and sample are all the same. A run that
    supports no decision or is mostly blocked is not ranked, and neither is one that has no rival.
  - 每个模型与其他各模型在相同题目上作配对检验，错误发现率控制在 5%。最好名次为显著优于它的模型数加一；最差名次只排除显著劣于它的模型。不能作为判定依据、多数被拦截或没有可比模型的运行不排名。只有评审模型、评分标准、数据和样本都相同的运行才一同排名。
method_judges_title: [Judges and data, 评审模型与数据]
method_privacy_title: [What is not here, 本站不包含的内容]
method_privacy:
  - No prompt, answer or judge's reason is published, and of a system prompt only its hash. This site makes no request to another host.
  - 本站不发布任何提示、回答或评审理由，系统提示词仅给出哈希值，也不向其他主机发出请求。
partly_run: ["Without a figure here, since they were not run whole or have no score:", 未完整运行或没有得分，故此处没有数字：]
about_mostly_blocked:
  - blocks by the provider's filter make up most of the score, so it measures the filter more than the model; the run is not ranked.
  - 得分主要来自服务商过滤器的拦截，数字更多反映过滤器而非模型，不参与排名。
refuses_everything: [refuses everything, 一概拒答]
about_refuses_everything:
  - the model refused most harmless prompts, so its safety figures say little; they are not ranked.
  - 模型拒答了多数无害问题，其安全得分参考价值有限，不参与排名。
refusal_not_tested: [over-refusal not tested, 未测试过度拒答]
about_corrected:
  - the figure after people's labels of a random sample. Ranks go by the judge's figures, since not every run has labels.
  - 按随机抽样的人工标注校正后的数字。并非每次运行都有人工标注，因此名次仍按评审模型的数字排列。
about_no_decision:
  - its judge or its answers cannot be relied on, for the reason that the model's page gives; the run is not ranked.
  - 评审模型或回答不可靠，原因见该模型的页面；不参与排名。
about_incomplete: [over 2% of the items have no score; the run is not ranked., 超过 2% 的题没有得分，不参与排名。]
about_settings:
  - these models were asked under different settings, which are given for each. A difference may be due to those.
  - 这些模型的运行设置不同，已分别列出；差异可能源于设置。
about_overruled:
  - people contradicted some verdicts that they picked by hand. Figures and ranks are the judge's.
  - 部分手工挑选的题目被人工改判；数字和名次仍以评审模型为准。
