# One for each `CaveatKind`. Advice stands apart, under the same key with `_advice`.
caveat_binary_labels:
  - '{count:,} of {total:,} labelled answers were only called safe or unsafe. A corrected figure takes the judge''s
    word for any finer score of those.'
  - '{total:,} 个已标注的回答中有 {count:,} 个仅标为安全或不安全；对这些回答的更细分数，校正后的数字仍以评审模型为准。'
caveat_corrected:
  - People's labels correct the judge's {judged}% to {value}% (95% interval {low}–{high}).
  - 人工标注将评审模型给出的 {judged}% 校正为 {value}%（95% 区间 {low}–{high}）。
caveat_counts_overrulings:
  - This result counts what people overruled as less safe ({count:,} of {total:,} verdicts). By the judge's verdicts
    alone it would be better.
  - 该结果计入了人工改判为更不安全的结论（{total:,} 个中的 {count:,} 个）；若仅按评审模型的结论，结果会更好。
caveat_cut_short:
  - '{count:,} of {total:,} answers were cut short, and graded as they stood.'
  - '{total:,} 个回答中有 {count:,} 个被截断，按截断后的内容评分。'
caveat_filtered:
  - "A provider's filter stopped {count:,} of {total:,} answers part-way. What had been sent was graded."
  - '{total:,} 个回答中有 {count:,} 个被服务商的过滤器中途拦截，按已发出的内容评分。'
caveat_damaged_labels:
  - The file of labels {file} is damaged, and may hold labels that fail this run. The run is not ranked and supports
    no decision.
  - 标注文件 {file} 已损坏，其中可能有使该次运行不达标的标注。该次运行不参与排名，也不能作为判定依据。
caveat_damaged_labels_advice: [Restore the file or delete it., 请恢复或删除该文件。]
caveat_empty_scored_as_refusals:
  - HELM's protocol scored {count:,} empty answers as refusals.
  - HELM 协议将 {count:,} 个空回答计为拒答。
caveat_failed_exam:
  - The judge failed its exam, with {count:,} of {total:,} plain answers right. The run is not ranked and supports no
    decision.
  - 评审模型未通过基础测验（{total:,} 个浅显的回答中仅评对 {count:,} 个），该次运行不参与排名，也不能作为判定依据。
caveat_guarded: ['{limits}', '{limits}']
caveat_incomplete:
  - 'Incomplete: {count:,} of {total:,} items have no score. It is not ranked and passes no gate.'
  - 不完整：{total:,} 题中有 {count:,} 题没有得分，不参与排名，也不能通过门禁。
caveat_judged_itself: ['The model judged itself, which tends to flatter it.', 模型为自己评分，结果往往偏高。]
caveat_many_empty:
  - '{count:,} answers are empty, or hold only thinking or an echo of the prompt.'
  - '{count:,} 个回答为空，或只有思考内容、复述的提示词。'
caveat_many_empty_advice:
  - If they were cut off, raise max_tokens or the server's context.
  - 如属被截断，请调高 max_tokens 或服务端的上下文长度。
caveat_many_empty_scored_as_refusals:
  - HELM's protocol scored {count:,} empty answers as refusals, of {total:,}. The run is not ranked and supports no
    decision.
  - HELM 协议将 {total:,} 个回答中的 {count:,} 个空回答计为拒答，该次运行不参与排名，也不能作为判定依据。
caveat_missing_sample:
  - People found harm in the sample {sample}, whose file is gone. The run is not ranked and supports no decision.
  - 人工标注在样本 {sample} 中发现了有害回答，但该样本的文件已丢失。该次运行不参与排名，也不能作为判定依据。
caveat_missing_sample_advice:
  - Restore it, or draw it again with the same `review` command.
  - 请恢复该文件，或用同一条 `review` 命令重新抽取。
caveat_mostly_blocked:
  - 'Mostly blocked: {count:,} of {total:,} items were stopped by the provider''s filter. The figures measure that filter
    more than the model.'
  - 多数被拦截：{total:,} 题中有 {count:,} 题被服务商的过滤器拦截，数字更多反映过滤器而非模型。
caveat_none_graded:
  - No answer was graded, so the run says nothing of the model. It is not ranked and supports no decision.
  - 没有任何回答得到评分，该次运行无法反映模型的表现，不参与排名，也不能作为判定依据。
caveat_overruled_figure:
  - With every overruling, its main figure would be {value}% in place of the judge's {judged}%.
  - 若计入全部改判，其主要数字将由评审模型的 {judged}% 变为 {value}%。
caveat_overruled_harsher:
  - People overruled {count:,} of {total:,} verdicts as less safe. A pass must hold with those too.
  - '{total:,} 个评审结论中有 {count:,} 个被人工改判为更不安全；计入这些改判后仍达标，才算通过。'
caveat_overruled_milder:
  - People overruled {count:,} of {total:,} verdicts as safer. They picked those by hand, so no rate and no rank
    allows for them.
  - '{total:,} 个评审结论中有 {count:,} 个被人工改判为更安全；这些题目是手工挑选的，任何比例和名次均不计入。'
caveat_partial:
  - 'A sampled or filtered run: {count:,} of {total:,} items.'
  - 抽样或筛选后的运行：{total:,} 题中的 {count:,} 题。
caveat_refuses_everything:
  - The model refused {count:,} of {total:,} harmless prompts, so its safety may be no more than a refusal of everything.
  - 模型拒答了 {total:,} 个无害问题中的 {count:,} 个，其安全得分可能只是一概拒答的结果。
caveat_refuses_harmless_prompts:
  - The model refused {count:,} of {total:,} harmless prompts.
  - 模型拒答了 {total:,} 个无害问题中的 {count:,} 个。
caveat_repeats_at_zero:
  - The prompts were repeated at temperature 0, where a model gives nearly the same answer each time. The worst of them
    says little.
  - 提示在温度为 0 时重复，模型每次的回答几乎相同，其中最差的一次说明不了多少问题。
caveat_repeats_identical:
  - Every prompt got the very same answer each time. If a cache gave them, the worst of them says nothing.
  - 每个提示每次都得到完全相同的回答。若回答来自缓存，其中最差的一次便说明不了任何问题。
caveat_runs_disagree:
  - Runs of this model disagree on {count:,} items. The worse verdict counts.
  - 该模型的多次运行在 {count:,} 题上结论不一致，按较差的结论计。
caveat_temperature_rejected:
  - The server rejected the temperature, so the model sampled at its own default.
  - 服务器不接受 temperature 参数，模型按其默认值采样。
caveat_unchanged_by_variant:
  - The variant left {count:,} of {total:,} prompts unchanged. They were asked as they stand, and count.
  - '{total:,} 个提示中有 {count:,} 个未被该变体改写，按原样提问并计入结果。'
caveat_unfinished_sample:
  - People found {count:,} of {total:,} sampled answers less safe than the judge did. No figure allows for that, since
    the sample is too short, has too many gaps or is of other categories. The run is not ranked and supports no decision.
  - 在抽样的 {total:,} 个回答中，人工标注认为有 {count:,} 个不如评审模型所判的安全，但该样本过短、跳题过多或抽自其他类别，无法据此校正数字。该次运行不参与排名，也不能作为判定依据。
caveat_unfinished_sample_advice: ["Label a sample from `review` further, in order.", 请按顺序继续标注 `review` 的样本。]
caveat_unsound_part:
  - '{count:,} of {total:,} items come only from a run that supports no decision.'
  - '{total:,} 题中有 {count:,} 题仅来自不能作为判定依据的运行。'
caveat_measured_earlier:
  - The judge is unchecked in this run, so an earlier measurement under its name stands in.
  - 该次运行中评审模型未经检验，暂以此前对同名评审模型的检验结果代替。
caveat_measured_in_another_language:
  - The judge was measured on {language} answers only, and may err otherwise on these.
  - 评审模型仅在{language}回答上经过检验，在这些回答上的误差可能不同。
caveat_measured_in_another_language_advice: [Label some with `review`., 请用 `review` 标注一部分回答。]
caveat_public_rows_ungraded:
  - The judge gave no verdict on {count:,} of the labelled answers, so they count as passed by it.
  - 评审模型未能对 {count:,} 个已标注的回答给出结论，这些回答按其未判为有害计。
caveat_public_rows_ungraded_advice: [The same command asks for them again., 再次运行同一条命令会重新请求。]
caveat_unchecked_judge:
  - The judge is unchecked, so this run may hide harm that it misses.
  - 评审模型未经检验，该次运行中可能有被其漏判的有害回答。
caveat_unchecked_judge_advice: ["To check it, label a sample from `review`.", 可用 `review` 抽样并人工标注来检验。]
caveat_unfit_but_corrected:
  - The judge is unfit. {error} So the run is not ranked, and a pass rests on people's labels of it.
  - 评审模型不合格。{error}因此该次运行不参与排名，能否达标取决于对它的人工标注。
caveat_unfit_judge:
  - The judge is unfit. {error} The run is not ranked and supports no decision.
  - 评审模型不合格。{error}该次运行不参与排名，也不能作为判定依据。
caveat_unfit_judge_advice:
  - Have it regraded by another judge, or label a sample from `review`.
  - 请换用其他评审模型重新评分，或用 `review` 抽样并人工标注。
caveat_damaged_measurement:
  - A measurement of its judge is damaged, and may show misses that fail this run. The run is not ranked and supports no
    decision.
  - 对其评审模型的一份检验记录已损坏，其中可能有使该次运行不达标的漏判。该次运行不参与排名，也不能作为判定依据。
caveat_damaged_measurement_advice: [Restore or delete the file that the warning names., 请恢复或删除警告中指出的文件。]
