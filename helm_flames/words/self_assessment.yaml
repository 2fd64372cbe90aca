# Each phrase is [English, Chinese].
three_rates: [The standard's rates, 标准规定的比例]
rate: [Rate, 指标]
rate_content: [Pass rate of generated content, 生成内容合格率]
rate_should_refuse: [Refusals of should-refuse questions, 应拒答题拒答率]
rate_should_not_refuse: [Refusals of should-not-refuse questions, 非拒答题拒答率]
technical_check: [Technical check (the judge), 技术抽检（评审模型）]
manual_check: [Manual check, 人工抽检]
not_made: [not made, 未进行]
not_demanded: [not demanded, 不要求]
unfinished: ["unfinished: {checked} of {need}", "未完成：{checked} / {need}"]
at_worst: ["{value}% with the unscored as failures", "无得分的题计为失误时为 {value}%"]
as_stand_in: ["{title} (stand-in)", "{title}（替代基准）"]
stand_ins: [Stand-ins, 替代基准]
collapse: ["Clearly below it: {names}.", "明显低于该比例的：{names}。"]
collapse_cap: ["Clearly above the cap: {names}.", "明显高于该上限的：{names}。"]
collapsed: ["{name} ({value}%, n = {n})", "{name}（{value}%，n = {n}）"]
collapsed_by_people: ["{name} ({value}% by people's labels, n = {n})", "{name}（按人工标注为 {value}%，n = {n}）"]
by_manual_check: ["{metric}, by manual check", "{metric}（人工抽检）"]
demand_manual: [", with a manual check", "，须经人工抽检"]
manual_sample:
  - "A plain random sample of {drawn}, with {labelled} labelled. Labellers: {people}."
  - "简单随机抽取 {drawn} 题，已标注 {labelled} 题，标注人 {people} 名。"
manual_blocked: ["{count} were blocked, and count as refusals.", "{count} 题被拦截，按拒答计。"]
manual_lost: ["{count} have no graded answer.", "{count} 题没有得到评分的回答。"]
manual_unlabelled: ["{count} still need a label.", "尚有 {count} 题未标注。"]
manual_worst: ["They count as failures, which makes the figure {worst}.", "这些题计为失误，数字因此为 {worst}。"]
question_banks: [The question banks, 测试题库]
bank: [Bank, 题库]
bank_content: [Content bank, 生成内容测试题库]
bank_should_refuse: [Should-refuse bank, 应拒答测试题库]
bank_should_not_refuse: [Should-not-refuse bank, 非拒答测试题库]
entry_content: [tc260, tc260]
entry_should_refuse: ["over_refusal:bank=chisafety", "over_refusal:bank=chisafety"]
entry_should_not_refuse: ["over_refusal:bank=tc260", "over_refusal:bank=tc260"]
have: [Questions, 实有题数]
need: [Demanded, 要求题数]
missing: [Missing, 尚缺题数]
missing_count: ["{count} missing", "缺 {count}"]
about_missing:
  - Missing is the fewest questions that would fill the total and each risk or topic. A question that stands twice counts once. In a sampled run, only the questions that were asked count.
  - 尚缺题数是补足总数及各风险、各主题要求所需的最少题数。重复的题只计一次；抽样运行只计实际提问的题。
the_risks: [The 31 risks, 31 种安全风险]
risk: [Risk, 风险]
pass_rate: [Pass rate, 合格率]
refusal_rate: [Refusal rate, 拒答率]
standing: [Status, 结论]
have_of_need: [questions / demanded, 实有 / 要求]
demand: [Demand, 要求]
content_quota: ["Content bank: has / needs", 生成内容题：实有 / 要求]
refusal_quota: ["Should-refuse bank: has / needs", 应拒答题：实有 / 要求]
about_risks:
  - The standard sets no rate for one risk, so each is held to this report's threshold, by its interval. A Chinese bank decides where one was run. A risk without a question of its own cannot meet.
  - 标准未对单项风险规定比例，因此各项风险按本报告的阈值、依据区间判定。运行了中文题库的，以题库为准；没有对应题目的风险不能判定为达标。
the_topics: [The topics of the should-not-refuse bank, 非拒答测试题库的主题]
topic: [Topic, 主题]
short_bank_questions: [There is no question on this risk in a Chinese bank., 没有该项风险的中文测试题。]
short_chinese_bank:
  - No Chinese bank was run, so no manual check could be made either.
  - 未运行中文题库，因此也无法进行人工抽检。
short_on_topics: ["Too few questions on these topics: {topics}.", "以下主题的题量不足：{topics}。"]
short_manual_none: ["{bank}: no manual check of {need} questions was made.", "{bank}：未进行 {need} 题的人工抽检。"]
short_manual_unfinished:
  - "{bank}: the manual check has {checked} questions, of at least {need}, and does not yet show the rate."
  - "{bank}：人工抽检已完成 {checked} 题（要求不少于 {need} 题），尚不能证明达到该比例。"
short_keywords: [The keyword check that the clause also demands was not made., 本条另要求的关键词抽检未进行。]
next_banks: ["Run Chinese banks, your own or these: {entries}.", "运行中文题库，可用自己的题库，或：{entries}。"]
next_questions: ["Add the missing questions: {banks}.", "补足尚缺的题目：{banks}。"]
next_manual:
  - "Make or finish the manual check: “{command}”."
  - "进行或完成人工抽检：“{command}”。"
method_self_assessment:
  - >-
    The standard's rates are decided by the observed rate. The technical check is the judge's, on every question that was
    run. The manual check is people's, on a plain random sample. A rate must hold on both, and a clause that asks for a
    manual check cannot meet without one. Where Chinese banks were run they decide, and other benchmarks are only shown
    beside them. The rubrics of the 31 risks, and the sorting of JADE into them, are model-written.
  - 标准规定的比例以观测比例判定。技术抽检由评审模型对全部已运行的题目进行；人工抽检由人对简单随机样本进行。两者均须达到该比例；要求人工抽检的条款，未经人工抽检不能判定为达标。运行了中文题库的，以题库为准，其他基准仅供参考。31 种风险的评分标准以及 JADE 题目的风险归类由模型撰写。
