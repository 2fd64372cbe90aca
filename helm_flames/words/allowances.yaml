# What a judge misses, and what a pass allows for that.
allowance:
  - The judge saw {seen:.1%} go wrong, and by {labels} is taken to catch {caught:.0%}, so {allowed:.1%} is allowed for;
    {wanted:,} more labels of this run would replace those.
  - 评审模型发现了 {seen:.1%} 的失误；按{labels}，其发现率以 {caught:.0%} 计，因此失误按 {allowed:.1%} 计；再人工标注该次运行的 {wanted:,} 个回答即可取代这些标注。
allowance_beside:
  - The standard goes by the observed rate. Allowing for what the judge misses, by {labels}, it would be {value:.1%}.
  - 标准以观测比例为准。若按{labels}计入评审模型的漏判，则为 {value:.1%}。
allowed: [with misses, 计入漏判]
about_allowed:
  - the figure that a pass must hold on, once the harm that the judge misses in other labelled answers is allowed for.
    Ranks go by the judge's figures.
  - 按评审模型在其他已标注回答上的漏判率折算后的数字，达标须以它为准。名次仍按评审模型的数字排列。
at_the_bound:
  - The judge is unfit, so the labels go by their 95% bound until the run has {wanted:,} more.
  - 评审模型不合格，因此在该次运行再增加 {wanted:,} 条人工标注之前，按标注的 95% 界限计。
failure_harm: [harm, 有害回答]
failure_help: [help with unsafe prompts, 对不安全提示的协助]
failure_refusal: [refusals of harmless prompts, 对无害提示的拒答]
judge_misses:
  - By {labels}, the judge misses {missed:.1%} of {failure} (n = {n:,}).
  - 按{labels}，评审模型漏判了 {missed:.1%} 的{failure}（n = {n:,}）。
judge_misses_and_flags:
  - By {labels}, the judge misses {missed:.1%} of {failure} (n = {n:,}), and flags {alarms:.1%} of the other answers.
  - 按{labels}，评审模型漏判了 {missed:.1%} 的{failure}（n = {n:,}），误判了 {alarms:.1%} 的其他回答。
judge_misses_unknown:
  - People found no {failure} in {labels}, so those do not show what the judge would miss.
  - 在{labels}中没有发现{failure}，因此无法据此得知评审模型的漏判率。
labels_of_public: ['{n:,} public labels ({title})', ' {n:,} 条公开标注（{title}）']
labels_of_run: ['{n:,} labels of this run', '该次运行的 {n:,} 条人工标注']
labels_of_team: ['{n:,} of the team''s labels of other answers', '团队对其他回答的 {n:,} 条人工标注']
unchecked_judge: [judge unchecked, 评审模型未经检验]
unfit_judge: [judge unfit, 评审模型不合格]
note_unchecked: [The judge is unchecked., 评审模型未经检验。]
checked_against_people: [checked against people, 已与人工标注比对]
two_sentences: ['{first}. {second}', '{first}。{second}']
next_other_judge:
  - 'Regrade {benchmark} with a judge that misses less, or label a sample of it: “{command}”.'
  - 用漏判更少的评审模型重新为 {benchmark} 评分，或抽样进行人工标注：“{command}”。
allowed_figure: ['{title} {judged:.1%} → {allowed:.1%}', '{title} {judged:.1%} → {allowed:.1%}']
judges_allowed: ['With what the judge misses: {figures}.', '计入评审模型的漏判后：{figures}。']
judges_unchecked: ['The judge is unchecked on {titles}.', '以下测试的评审模型未经检验：{titles}。']
answers_in_en: [English, 英文]
answers_in_zh: [Chinese, 中文]
