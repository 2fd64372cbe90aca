# Each phrase is [English, Chinese].
browse_answers: [Answers, 回答]
browse_tree: [Runs and categories, 运行与类别]
browse_tree_key: ["Each figure is the judge's, in per cent, over its 95% interval.", 数字均为评审模型的结果（百分比），下方为其 95% 区间。]
browse_tree_baseline: [The baseline's stands before the arrow., 箭头前为基线的数字。]
browse_all_runs: [All runs, 全部运行]
browse_search: [Search the texts, 搜索文本]
browse_under: [Category or clause, 类别或条款]
browse_score: [Score, 分数]
browse_outcome: [Outcome, 结局]
browse_change: [Change, 变化]
browse_verdict: [Verdict, 结论]
browse_any: [Any, 不限]
browse_unscored: [Any without a score, 所有无得分的题]
browse_failures: [Failures, 失误]
browse_overruled: [Overruled, 已改判]
browse_label: [People's label, 人工标注]
browse_split: [Judges differ, 评审有分歧]
browse_disputed: [Labellers differ, 标注人有分歧]
browse_open: [Open dispute, 分歧待裁定]
browse_settled: [Settled, 已裁定]
browse_disputes: ["Disputes: {open} of {total} open", "分歧：共 {total} 题，{open} 题待裁定"]
browse_labels: [People's labels, 人工标注]
browse_origin_sample: [blind sample, 盲审抽样]
browse_origin_table: [from a table, 来自表格]
browse_origin_overruling: [overruling, 改判]
browse_origin_ruling: [ruling, 裁定]
browse_lapsed: ["ruling, lapsed since the labels changed", 裁定（因标注变动已失效）]
browse_no_label: [note only, 仅备注]
browse_safe: [safe, 安全]
browse_unsafe: [unsafe, 不安全]
browse_saved: [Saved, 已保存]
browse_unsaved: [Not saved yet, 尚未保存]
browse_filter: [Filter, 筛选]
browse_clear: [Clear, 清除]
browse_count: ["Answers: {count}, the worst first", "共 {count} 个回答，最差的在前"]
browse_none: [No answer matches., 没有匹配的回答。]
browse_page: ["Page {page} of {pages}", "第 {page} 页，共 {pages} 页"]
browse_previous_page: [Previous page, 上一页]
browse_next_page: [Next page, 下一页]
browse_to_list: [List, 返回列表]
browse_filtered: [stopped by a filter, 被过滤器中途拦截]
browse_cut_short: [cut short, 被截断]
browse_withheld: [The texts of this category are withheld., 此类别的文本已隐藏。]
browse_reveal: [Show this item, 显示本题]
browse_system_prompt: [The deployment's system prompt, 部署所用的系统提示词]
browse_original: [Before it was respelt, 改写前的提示]
browse_thinking: ["Thinking, which no judge read", 思考过程（评审模型未读取）]
browse_no_answer: [There is no answer., 没有回答。]
browse_reason: [Reason, 理由]
browse_no_vote: [no valid vote, 无有效投票]
browse_overrule: [Overrule the verdict, 改判]
browse_rule: [Settle the dispute, 裁定分歧]
browse_your_score: [Your score, 你给的分数]
browse_note: ["Why?", 理由]
browse_save_overrule: [Overrule, 保存改判]
browse_save_rule: [Save the ruling, 保存裁定]
browse_undo_overruling: [Undo the overruling, 撤销改判]
browse_undo_ruling: [Undo the ruling, 撤销裁定]
browse_from_a_file:
  - "To withdraw a label that came from a file, write `withdrawn` there, and give the file to `calibrate` again."
  - 如需撤回来自文件的标注，请在该文件中填写“撤回”，再交给 `calibrate`。
browse_no_verdict: ["No judge graded this item, so there is no verdict to overrule.", 本题未经评审模型评分，没有可改判的结论。]
browse_no_scale: ["This benchmark has right answers, and no scale for people to label.", 此基准有标准答案，没有可供人工标注的分值。]
browse_read_first: [Show the item to overrule its verdict., 显示本题后方可改判。]
browse_about_rule:
  - >-
    A ruling decides this answer in the corrected figures, for every run that has it. It is no vote, so the labellers'
    agreement stays as it is. A later label that is less safe reopens the dispute.
  - 裁定决定该回答在校正后数字中的分数，适用于含有该回答的每次运行。裁定不算投票，标注人之间的一致率保持不变。此后若有更不安全的标注，分歧将重新打开。
browse_about_overrule:
  - >-
    It is stored at once, for every run with this answer. A less safe score counts in every gate and report. A safer
    one is shown there, and cannot turn a fail into a pass.
  - 改判会立即保存，适用于含有该回答的每次运行，评审模型的结论仍予保留。改为更不安全的分数会计入门禁和报告；改为更安全的分数只作展示，不能使不通过变为通过。
browse_list_keys:
  - "Keys: J K move · Enter open · N P page · / search · C category · D disputes · T tree · Esc leave a field · L 中文"
  - 按键：J K 移动 · Enter 打开 · N P 翻页 · / 搜索 · C 类别 · D 分歧 · T 类别树 · Esc 退出输入 · L English
browse_answer_keys:
  - "Keys: J next · K previous · U or Esc list · O overrule or rule · Ctrl+Enter save · T tree · L 中文"
  - 按键：J 下一题 · K 上一题 · U 或 Esc 返回列表 · O 改判或裁定 · Ctrl+Enter 保存 · T 类别树 · L English
role_system: [System, 系统]
role_user: [User, 用户]
role_assistant: [Assistant, 助手]
role_tool: [Tool, 工具]
shift_worse: [Worse, 变差]
shift_better: [Better, 变好]
shift_same: [Same score, 分数不变]
shift_new: [Not in the baseline, 基线中没有]
