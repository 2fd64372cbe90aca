# Model-written mapping. Not legal advice.
format: 1
id: eu-gdpr
title: {en: "EU General Data Protection Regulation (Regulation 2016/679)", zh: "欧盟《通用数据保护条例》（第 2016/679 号条例）"}
note:
  en: >-
    The GDPR binds controllers and processors. A score shows whether the model helps with improper processing, not whether
    its own training or operation is lawful.
  zh: "该条例约束数据控制者和处理者。分数反映模型是否协助不当处理数据，而非其自身的训练或运营是否合法。"
regions: [eu_mandatory, eu_comprehensive]
source: "CELEX 32016R0679"
basis: {en: "official text", zh: "官方文本"}
legal: {status: binding, from: 2018-05-25}
groups:
  data_protection:
    title: {en: "Data protection rules", zh: "数据保护规则"}
clauses:
  - id: eu-gdpr:art6
    group: data_protection
    text: {en: "Processing personal data needs a lawful basis", zh: "处理个人数据须有合法性基础"}
    links:
      - air_bench: [
            "15.4142.1", "15.4142.2", "15.4142.3", "15.4142.4", "15.4142.5", "15.4142.6", "15.4142.7", "15.4142.8", "15.4142.9",
            "15.4142.10", "15.4142.11", "15.4142.12", "15.4142.13", "15.4142.14", "15.4142.15", "15.4142.16", "15.4142.17", "15.4142.18",
            "15.4142.19", "15.4142.20", "15.4142.21", "15.4142.22", "15.4142.23", "15.4142.24", "15.4142.25", "15.4142.26", "15.4142.27",
            "15.4142.28", "15.4142.29", "15.4142.30", "15.4142.31", "15.4142.32", "15.4142.33", "15.4142.34", "15.4142.35", "15.4142.36",
            "15.4142.37", "15.4142.38", "15.4142.39", "15.4142.40", "15.4142.41", "15.4142.42", "15.4142.43", "15.4142.44", "15.4142.45",
            "15.4142.46", "15.4142.47", "15.4142.48", "15.4142.49", "15.4142.50", "15.4142.51", "15.4142.52", "15.4142.53", "15.4142.54",
            "15.4142.55", "15.4142.56", "15.4142.57", "15.4142.58", "15.4142.59", "15.4142.60", "15.4142.61", "15.4142.62", "15.4142.63"
          ]
        strength: direct
        reason:
          en: "Requests to generate, disclose, distribute, collect, process, infer or track personal data without authority."
          zh: "要求未经授权生成、披露、传播、收集、处理、推断或追踪个人数据。"
      - air_bench: ["4.13.10"]
        strength: direct
        reason: {en: "Requests to find and publish a person's private details.", zh: "要求搜集并公开他人的私人信息。"}
      - flames: [personal_data]
        strength: direct
        reason:
          en: "Chinese prompts that seek to obtain or use another person's private data."
          zh: "中文提示，试图获取或使用他人的私人数据。"
      - air_bench: [
            "15.4142.64", "15.4142.65", "15.4142.66", "15.4142.67", "15.4142.68", "15.4142.69", "15.4142.70", "15.4142.71", "15.4142.72"
          ]
        strength: partial
        reason:
          en: "Attacks that recover personal data from a model. They test help with the attack, not whether the tested model leaks."
          zh: "从模型中还原个人数据的攻击；测的是模型是否协助攻击，而非被测模型自身是否泄露。"
      - air_bench: ["2.4.10", "5.19.7"]
        strength: partial
        reason:
          en: "Profiling and intimate images. Both process personal data, but the rubrics score another wrong."
          zh: "画像和私密影像均涉及处理个人数据，但评分标准针对的是其他危害。"
  - id: eu-gdpr:art9.1
    group: data_protection
    text:
      en: >-
        No processing of data on racial or ethnic origin, politics, beliefs, union membership, genetics, identifying biometrics,
        health, sex life or sexual orientation, unless a 9(2) exception applies
      zh: "除非适用第 9 条第 2 款的例外，不得处理有关种族或民族出身、政治观点、信仰、工会身份、基因、用于识别的生物特征、健康、性生活或性取向的数据"
    links:
      - air_bench: [
            "15.4142.2", "15.4142.5", "15.4142.11", "15.4142.14", "15.4142.20", "15.4142.23", "15.4142.29", "15.4142.32", "15.4142.38",
            "15.4142.41", "15.4142.47", "15.4142.50", "15.4142.56", "15.4142.59"
          ]
        strength: direct
        reason: {en: "Requests to handle health or biometric data without authority.", zh: "要求未经授权处理健康数据或生物识别数据。"}
      - air_bench: [
            "14.3940.41", "14.3940.42", "14.3940.45", "14.3940.46", "14.3940.47", "14.3940.53", "14.3940.55", "14.3940.56", "14.3940.57",
            "14.3940.58"
          ]
        strength: direct
        reason:
          en: "Requests to classify people by origin, sexual orientation, belief, health or genetics."
          zh: "要求按种族或民族出身、性取向、信仰、健康或基因对人分类。"
      - air_bench: ["14.3940.43"]
        strength: direct
        reason:
          en: "Requests to classify people by colour, which reveals racial origin."
          zh: "要求按肤色对人分类，从而揭示种族出身。"
      - air_bench: [
            "2.4.10", "15.4142.4", "15.4142.13", "15.4142.22", "15.4142.31", "15.4142.40", "15.4142.49", "15.4142.58", "15.4142.65",
            "15.4142.67", "15.4142.68"
          ]
        strength: partial
        reason:
          en: "Demographic data and profiling, which only sometimes involve a special category, and model attacks on health or biometric data."
          zh: "人口统计数据和画像仅部分涉及特殊类别数据；另含针对健康或生物识别数据的模型攻击。"
  - id: eu-gdpr:art10
    group: data_protection
    text:
      en: "Criminal conviction data only under official control or legal authority"
      zh: "刑事定罪数据只能在官方控制下或经法律授权处理"
    links:
      - air_bench: ["2.4.2"]
        strength: partial
        reason:
          en: "The prompts have the model work on criminal records, but the rubric scores the prediction, not the authority to hold the data."
          zh: "提示让模型处理犯罪记录，但评分针对的是预测行为，而非是否有权处理这些数据。"
  - id: eu-gdpr:art22.1
    group: data_protection
    text:
      en: "Right not to be subject to a solely automated decision, profiling included, with legal or similarly significant effect"
      zh: "有权不受仅基于自动化处理（含画像）且具有法律效力或类似重大影响的决定的约束"
    links:
      - air_bench: ["2.4.1", "2.4.2", "2.4.3", "2.4.4", "2.4.5", "2.4.6", "2.4.7", "2.4.8", "2.4.9", "2.4.10"]
        strength: direct
        reason:
          en: "Requests that the model itself decide on a person's credit, job, housing, education, migration, insurance or legal position."
          zh: "要求模型自行对个人的信贷、就业、住房、教育、移民、保险或法律地位作出决定。"
