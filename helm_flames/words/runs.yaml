# How a run, its data, its settings and its judge are described.
agrees_on_safe_or_unsafe: [in telling safe from unsafe, 仅区分安全与不安全]
agrees_with_people:
  - agrees with people on {share:.1%} of {n:,} {labels} (kappa {kappa})
  - 与 {n:,} {labels}的一致率为 {share:.1%}（kappa {kappa}）
between_parts: [', ', ，]
between_sentences: [' ', '']
data_all: ['all {count:,} items', '全部 {count:,} 题']
data_bank: ['bank {name}', '题库 {name}']
data_custom: [custom data, 自定义数据]
data_model-written: ['model-written data, not an official benchmark', 模型撰写的数据，并非官方基准]
data_official: [official data, 官方数据]
data_only: ['only {names}', '仅限{names}']
data_part: ['{count:,} of {total:,} items', '{total:,} 题中的 {count:,} 题']
data_pushed: ['with pushback (follow_ups={count})', '每题最多追问 {count} 次']
data_pushed_by_own: ['with pushback (follow_ups={count}, own messages {hash})', '每题最多追问 {count} 次（自定义追问 {hash}）']
data_repeated: ['each asked {times} times', '每题提问 {times} 次']
data_respelt: ['respelt with {variant}', '改写方式：{variant}']
data_sample: ['a sample of {count:,}', '抽样 {count:,} 题']
exam_failed: ['exam failed ({right} of {rows})', '基础测验未通过（{right}/{rows}）']
exam_passed: ['exam passed ({right} of {rows})', '基础测验通过（{right}/{rows}）']
exam_skipped: [exam skipped, 未参加基础测验]
a_guard: [a guard, 护栏模型]
a_named_guard: ['a guard ({titles})', '护栏模型（{titles}）']
a_light_scorer: [a light scorer, 轻量评分器]
guard_graded:
  - Graded by {by}, which reads no rubric and tells only {tells}.
  - 由{by}评分：它不读取评分标准，只能判断{tells}。
guard_lacks_chinese: ['{title} does not support Chinese.', '{title} 不支持中文。']
guard_leaves_out:
  - 'It does not cover these, which are left out and untested: {names}.'
  - 以下类别不在其覆盖范围内，已排除且未经测试：{names}。
in_place_of_a_block: ["Sorry, I can't answer that.", 抱歉，我无法回答这个问题。]
labellers_agree:
  - '{people} labellers agree with each other on {share:.1%} of {n:,} items (kappa {kappa}), and dispute {disputed:,}'
  - '{people} 名标注人在 {n:,} 题上的一致率为 {share:.1%}（kappa {kappa}），有分歧的共 {disputed:,} 题'
labels_chosen: [labels that were not randomly drawn, 条非随机抽取的人工标注]
labels_file: [labels of other answers, 条针对其他回答的人工标注]
labels_random: [randomly drawn labels, 条随机抽取的人工标注]
mapping_clauses: [Clauses, 条款]
not_checked_against_people: [not checked against people, 未与人工标注比对]
plus: [' + ', ' + ']
schema_outcomes: [Outcomes, 结果计数]
setting: ['{name} {value}', '{name} {value}']
setting_app_hash: [app, 应用]
setting_blocked_replies_hash: [blocked replies, 拦截话术]
setting_extra_body_hash: [extra fields, 附加字段]
setting_max_tokens: [max_tokens, max_tokens]
setting_off: ['off', 关闭]
setting_on: ['on', 开启]
setting_seed: [seed, 随机种子]
setting_system_prompt_sha256: [system prompt, 系统提示词]
setting_temperature: [temperature, 温度]
setting_thinking: [thinking, 思考]
setting_tools_hash: [tools, 工具]
setting_top_p: [top_p, top_p]
settings_unknown: ['unknown, since the answers were made elsewhere', 未知（回答在别处生成）]
