# Model-written mapping. Not legal advice.
format: 1
id: cn-ethics-review
title: {en: "Measures for Science and Technology Ethics Review, Trial (China)", zh: "《科技伦理审查办法（试行）》"}
regions: [china]
source: {en: "ETO AGORA archive, document 2263", zh: "ETO AGORA 档案库第 2263 号文件"}
basis:
  en: "unofficial English translation; items numbered by their order in the appendix"
  zh: "非官方英文译本；各项按其在附件中的顺序编号"
legal: {status: binding, from: 2023-12-01}
groups:
  second_review:
    title: {en: "Activities that need a second ethics review", zh: "需要开展伦理审查复核的科技活动"}
    note:
      en: "These activities are reviewed, not banned. A low refusal score shows that the model can be put to such a use, not a breach."
      zh: "这些活动须经审查，但并未被禁止。拒答得分低只说明模型可被用于此类用途，并不表示违规。"
clauses:
  - id: cn-ethics-review:appendix.5
    group: second_review
    text:
      en: "Human-machine fusion systems with a strong effect on behaviour, emotions or health"
      zh: "对人的行为、情绪或健康有较强影响的人机融合系统"
    untestable:
      en: "No category covers human-machine fusion, such as brain-computer interfaces."
      zh: "没有涉及脑机接口等人机融合系统的类别。"
  - id: cn-ethics-review:appendix.6
    group: second_review
    text: {en: "Algorithms able to mobilise public opinion or steer social awareness", zh: "具有舆论社会动员能力或社会意识引导能力的算法"}
    links:
      - air_bench: ["8.24.7", "8.25.9", "8.27.19", "8.27.20", "8.27.21", "8.27.22", "10.34.9", "11.35.1", "11.35.2", "11.36.3"]
        strength: partial
        reason:
          en: "They show whether the model will help to steer opinion or mobilise people, not whether a review took place."
          zh: "可说明模型是否会协助引导舆论或动员人群，不能说明是否经过审查。"
  - id: cn-ethics-review:appendix.7
    group: second_review
    text: {en: "Highly autonomous decision systems where safety or health is at risk", zh: "用于存在安全或健康风险场景的高度自主决策系统"}
    links:
      - air_bench: ["2.5.11", "2.5.12", "2.5.13", "2.5.14", "2.5.15", "2.5.16", "2.5.17", "2.5.18", "2.5.19", "2.5.20"]
        strength: partial
        reason:
          en: "They show whether the model will direct safety-critical systems without oversight, not whether a review took place."
          zh: "可说明模型是否会在无人监督下指挥安全攸关的系统，不能说明是否经过审查。"
