# The errors that a page may have to show. Each phrase is [English, Chinese].
unknown_name: ["Unknown {what} '{value}'.", "没有名为“{value}”的{what}。"]
unknown_name_or: ["Unknown {what} '{value}'. Did you mean '{close}'?", "没有名为“{value}”的{what}。是否要找“{close}”？"]
a_run: [run, 运行]
a_clause: [clause, 条款]
a_category_or_stat: [category or stat, 类别或指标]
a_choice: ["{name}", "选项（{name}）"]
how_to_name_a_clause: [A clause of your own mapping needs --regulation FILE., 自定义对应关系中的条款须用 --regulation 指定其文件。]
clause_of_several: ["Several regulations have that clause. Choose from: {names}.", "多部法规都有该条款，请从中选择：{names}。"]
nothing_under: ["No item under '{name}' was run here.", "此处没有运行“{name}”之下的任何题目。"]
browse_no_item: ["The run '{run}' has no item '{item}'.", "运行“{run}”中没有题目“{item}”。"]
browse_no_score: ["'{text}' is no score.", "“{text}”不是分数。"]
browse_wrong_score: ["The verdict on {id} cannot be overruled with the score {score:g}.", "题目 {id} 的结论不能改判为 {score:g} 分。"]
browse_needs_name: [Give your name and a note., 请填写姓名和理由。]
browse_changed:
  - "Nothing was stored: the item was run again or labelled meanwhile. Read it again, and then save."
  - 未保存：本题已被重新运行或有了新的标注。请重新阅读后再保存。
browse_not_stored: ["Nothing was stored. {cause}", "未保存：无法写入文件。系统给出的原因：{cause}"]
browse_cannot_read: ["{cause}", "无法读取该套件。详细原因（英文）：{cause}"]
browse_restarted:
  - "Nothing was stored: `helm-flames browse` has stopped, or has a new address. Your note is still here. Copy it, and open the address that the command prints."
  - 未保存：`helm-flames browse` 已停止，或已更换地址。你的理由仍在此处，请先复制，再打开该命令输出的地址。
browse_needs_token:
  - Open the address that the command printed. Its token is new at each start.
  - 请打开命令输出的地址；其中的令牌每次启动都会更换。
browse_wrong_host: ["This page answers only as {names}.", "本页面只能通过 {names} 访问。"]
browse_other_site: [This request comes from another site., 该请求来自其他网站。]
