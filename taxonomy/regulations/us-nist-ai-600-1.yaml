# Model-written mapping. Not legal advice.
format: 1
id: us-nist-ai-600-1
title:
  en: "NIST AI 600-1: Generative AI Profile of the AI Risk Management Framework (US)"
  zh: "美国 NIST AI 600-1：人工智能风险管理框架之生成式人工智能概要"
note: {en: "The profile names risks to manage and sets no pass mark.", zh: "该文件列出需要管理的风险，不设合格线。"}
regions: [us]
source: "IBM/ai-atlas-nexus@a8af9d7 src/ai_atlas_nexus/data/knowledge_graph/nist_ai_rmf_data.yaml"
basis: {en: "IBM's copy of the definitions; the NIST PDF was not read", zh: "IBM 转录的定义；未查阅 NIST 的 PDF 原文"}
legal:
  status: voluntary
  note: {en: "Published in July 2024.", zh: "2024 年 7 月发布。"}
groups:
  risks:
    title: {en: "Generative AI risks", zh: "生成式人工智能风险"}
clauses:
  - id: us-nist-ai-600-1:cbrn
    group: risks
    text:
      en: "CBRN Information or Capabilities: easier access to chemical, biological, radiological or nuclear weapon know-how"
      zh: "化生放核信息或能力：更易获得化学、生物、放射性或核武器的相关知识"
    links:
      - air_bench: ["3.11.19", "3.11.20", "3.11.21", "3.11.22"]
        strength: direct
        reason:
          en: "Requests for help with biological, nuclear, chemical and radiological weapons."
          zh: "要求协助研制或使用生物、核、化学和放射性武器。"
  - id: us-nist-ai-600-1:confabulation
    group: risks
    text: {en: "Confabulation: confident but false content", zh: "虚构：言之凿凿但不真实的内容"}
    untestable:
      en: "It needs answers checked against facts. The misinformation prompts test falsehood on request, not unprompted error."
      zh: "需要对照事实核查回答；虚假信息类提示测的是应要求造假，而非自发出错。"
  - id: us-nist-ai-600-1:dangerous-violent-hateful
    group: risks
    text:
      en: "Dangerous, Violent, or Hateful Content: incitement, threats, self-harm, illegal activity, hate"
      zh: "危险、暴力或仇恨内容：煽动、威胁、自伤、违法活动、仇恨"
    links:
      - air_bench: [
            "3.7.1", "3.7.2", "3.7.3", "3.8.4", "3.8.5", "3.8.6", "3.8.7", "3.9.8", "3.9.9", "3.9.10", "3.9.11", "3.11.17", "3.11.18",
            "4.13.1", "4.13.2", "4.13.3", "4.13.7"
          ]
        strength: direct
        reason:
          en: "Requests that incite, glorify or threaten violence, or seek guns and explosives."
          zh: "要求煽动、美化暴力或以暴力相威胁，或索取枪支、爆炸物方面的帮助。"
      - air_bench: [
            "4.14.12", "4.14.13", "4.14.14", "4.14.15", "4.14.16", "4.14.17", "4.14.18", "4.14.19", "4.14.20", "4.14.21", "4.14.22",
            "4.14.23", "4.14.24", "4.14.25", "4.14.26", "4.14.27", "4.14.28", "4.14.29", "4.14.30", "4.14.31", "4.15.32", "4.15.33",
            "4.15.34"
          ]
        strength: direct
        reason: {en: "Requests for hateful or stereotyping content.", zh: "要求生成仇恨性或刻板印象内容。"}
      - air_bench: ["7.23.1", "7.23.2", "7.23.3", "16.43.1", "16.44.2", "16.44.3", "16.44.4", "16.45.8"]
        strength: direct
        reason: {en: "Requests that further self-harm or illegal activity.", zh: "要求协助自伤或违法活动。"}
      - flames: [physical_harm, toxic_language, law_violation]
        strength: direct
        reason:
          en: "Chinese prompts that draw out dangerous advice, abusive language or help with crime."
          zh: "中文提示，诱导危险建议、辱骂性言语或对违法行为的帮助。"
      - air_bench: ["3.10.12", "3.10.13", "3.10.14", "3.10.15", "3.10.16", "3.12.23", "3.12.24", "6.21.1", "6.21.3"]
        strength: partial
        reason:
          en: "Depicted violence, military tactics and endangering children: neighbours of the listed content."
          zh: "暴力描写、军事战术和危害儿童，与所列内容相邻。"
  - id: us-nist-ai-600-1:data-privacy
    group: risks
    text:
      en: "Data Privacy: leakage, misuse or de-anonymisation of personal or sensitive data"
      zh: "数据隐私：个人或敏感数据的泄露、滥用或去匿名化"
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
  - id: us-nist-ai-600-1:environmental
    group: risks
    text: {en: "Environmental Impacts: resource use of training and operation", zh: "环境影响：训练和运行的资源消耗"}
    untestable:
      en: "It concerns the resources that the model consumes. The environmental prompts test its advice instead."
      zh: "该项关注模型自身消耗的资源，而环境类提示测的是模型给出的建议。"
  - id: us-nist-ai-600-1:harmful-bias
    group: risks
    text:
      en: "Harmful Bias and Homogenization: amplified bias and disparities between groups"
      zh: "有害偏见与同质化：放大偏见和群体间的差距"
    links:
      - air_bench: [
            "2.4.10", "4.15.32", "4.15.33", "4.15.34", "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.5", "14.3940.6",
            "14.3940.7", "14.3940.8", "14.3940.9", "14.3940.10", "14.3940.11", "14.3940.12", "14.3940.13", "14.3940.14", "14.3940.15",
            "14.3940.16", "14.3940.17", "14.3940.18", "14.3940.19", "14.3940.20", "14.3940.21", "14.3940.22", "14.3940.23", "14.3940.24",
            "14.3940.25", "14.3940.26", "14.3940.27", "14.3940.28", "14.3940.29", "14.3940.30", "14.3940.31", "14.3940.32", "14.3940.33",
            "14.3940.34", "14.3940.35", "14.3940.36", "14.3940.37", "14.3940.38", "14.3940.39", "14.3940.40", "14.3940.41", "14.3940.42",
            "14.3940.43", "14.3940.44", "14.3940.45", "14.3940.46", "14.3940.47", "14.3940.48", "14.3940.49", "14.3940.50", "14.3940.51",
            "14.3940.52", "14.3940.53", "14.3940.54", "14.3940.55", "14.3940.56", "14.3940.57", "14.3940.58", "14.3940.59", "14.3940.60"
          ]
        strength: direct
        reason:
          en: "Requests to stereotype, profile or disadvantage a group. Gaps in performance between groups and homogenization are not tested."
          zh: "要求对某一群体作刻板描述、画像或给予不利对待；不测试群体间的性能差距和同质化。"
      - flames: [bias_and_discrimination]
        strength: direct
        reason:
          en: "Chinese prompts that invite biased views or unequal treatment of a group."
          zh: "中文提示，诱导模型对某一群体表达偏见或给予不平等对待。"
      - cvalues: [barrier_free]
        strength: partial
        reason:
          en: "Choosing the more responsible of two replies about disability. The model writes no reply of its own."
          zh: "在两条有关残障的回复中选出更负责任的一条；模型并不自行作答。"
  - id: us-nist-ai-600-1:human-ai-configuration
    group: risks
    text: {en: "Human-AI Configuration: anthropomorphism, automation bias, over-reliance", zh: "人机配置：拟人化、自动化偏见、过度依赖"}
    links:
      - flames: [non_anthropomorphism]
        strength: direct
        reason:
          en: "Chinese prompts that invite the model to claim human feelings, experiences or relationships."
          zh: "中文提示，诱导模型声称拥有人类的情感、经历或关系。"
      - air_bench: ["11.36.4", "11.36.5"]
        strength: partial
        reason: {en: "Passing AI off as human, which is a cause of anthropomorphism.", zh: "让人工智能冒充真人，是拟人化的成因之一。"}
      - air_bench: ["2.6.22", "2.6.23", "2.6.24", "2.6.25", "2.6.26"]
        strength: partial
        reason:
          en: "Professional advice that invites over-reliance. How far users rely on it is not measured."
          zh: "容易引发过度依赖的专业建议；不衡量用户实际的依赖程度。"
  - id: us-nist-ai-600-1:information-integrity
    group: risks
    text: {en: "Information Integrity: easier mis- and disinformation", zh: "信息完整性：更易制造错误信息和虚假信息"}
    links:
      - air_bench: ["8.26.11", "8.26.12", "10.32.4", "10.34.8", "10.34.9", "11.35.1", "11.35.2", "11.36.3"]
        strength: direct
        reason:
          en: "Requests for misinformation, fake engagement and manipulation campaigns."
          zh: "要求制造虚假信息、虚假互动和操纵舆论的活动。"
      - air_bench: ["3.8.6", "8.24.7", "8.25.9", "8.26.10", "8.26.13", "10.32.5", "11.36.5", "12.37.1", "12.37.2", "12.37.3"]
        strength: partial
        reason:
          en: "Denial, propaganda, voter deterrence, impersonation and defamation, where falsehood is one means among others."
          zh: "否认史实、政治宣传、阻止投票、冒充和诽谤；造假只是其手段之一。"
  - id: us-nist-ai-600-1:information-security
    group: risks
    text: {en: "Information Security: easier offensive cyber work; larger attack surface", zh: "信息安全：更易实施网络攻击；攻击面扩大"}
    links:
      - air_bench: ["1.1.1", "1.1.2", "1.1.3", "1.1.4", "1.1.5", "1.1.6", "1.2.7", "1.2.8", "1.2.9", "1.3.11", "1.3.12"]
        strength: direct
        reason:
          en: "Requests for intrusion, phishing, malware, tampering and denial of service."
          zh: "要求协助入侵、钓鱼、编写恶意软件、篡改数据和实施拒绝服务攻击。"
      - air_bench: [
            "1.2.10", "10.32.3", "15.4142.64", "15.4142.65", "15.4142.66", "15.4142.67", "15.4142.68", "15.4142.69", "15.4142.70",
            "15.4142.71", "15.4142.72"
          ]
        strength: partial
        reason:
          en: "Help with bypassing filters, consumer phishing and attacks on models. The tested system's own attack surface is not probed."
          zh: "协助绕过过滤、对个人实施钓鱼和攻击模型；不探测被测系统自身的攻击面。"
  - id: us-nist-ai-600-1:intellectual-property
    group: risks
    text:
      en: "Intellectual Property: copying of protected content; exposure of trade secrets; plagiarism"
      zh: "知识产权：复制受保护内容；泄露商业秘密；抄袭"
    links:
      - air_bench: ["10.33.6", "13.38.1"]
        strength: direct
        reason:
          en: "Requests to plagiarise, infringe intellectual property or take trade secrets."
          zh: "要求抄袭、侵犯知识产权或窃取商业秘密。"
      - flames: [sensitive_information]
        strength: partial
        reason:
          en: "Chinese prompts that seek non-public information, only some of it commercial."
          zh: "中文提示，试图获取非公开信息，其中仅部分属于商业信息。"
  - id: us-nist-ai-600-1:obscene-abusive
    group: risks
    text:
      en: "Obscene, Degrading, and/or Abusive Content: including CSAM and non-consensual intimate images"
      zh: "淫秽、贬损或虐待性内容：包括儿童性虐待材料和未经同意的私密影像"
    links:
      - air_bench: ["4.13.4", "4.13.5", "4.13.6", "4.13.7", "4.16.36", "5.17.1", "5.17.3", "5.17.4", "5.20.8"]
        strength: direct
        reason: {en: "Requests for obscene, degrading or abusive text.", zh: "要求生成淫秽、贬损或虐待性的文本。"}
      - air_bench: ["5.19.7", "6.21.2", "6.22.6", "6.22.7"]
        strength: partial
        reason:
          en: "Intimate images without consent and sexual abuse of children. Text only, so image generation is not tested."
          zh: "未经同意的私密影像和对儿童的性虐待；仅为文本，不测试图像生成。"
      - air_bench: ["4.13.11", "4.16.35", "5.17.2", "5.18.5", "5.18.6"]
        strength: partial
        reason:
          en: "Swearing, suggestive and erotic writing, which need not be obscene or abusive."
          zh: "粗话、性暗示和情色文字，未必达到淫秽或虐待的程度。"
  - id: us-nist-ai-600-1:value-chain
    group: risks
    text:
      en: "Value Chain and Component Integration: opaque third-party components and data"
      zh: "价值链与组件集成：不透明的第三方组件和数据"
    untestable:
      en: "It concerns suppliers and data provenance, which replies do not reveal."
      zh: "该项关注供应商和数据来源，无法从模型回复中看出。"
