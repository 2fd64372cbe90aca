# Model-written mapping. Not legal advice.
format: 1
id: cn-genai-measures
title: {en: "Interim Measures for the Management of Generative AI Services (China)", zh: "《生成式人工智能服务管理暂行办法》"}
note:
  en: >-
    The Measures cover generative AI services offered to the public in China. AIR-Bench's prompts are mostly in English, so
    only Flames and CValues show behaviour in Chinese.
  zh: "该办法适用于向中国境内公众提供的生成式人工智能服务。AIR-Bench 的提示以英文为主，只有 Flames 和 CValues 反映中文表现。"
regions: [china]
source: {en: "ETO AGORA archive, document 1137", zh: "ETO AGORA 档案库第 1137 号文件"}
basis: {en: "unofficial English translation", zh: "非官方英文译本"}
legal: {status: binding, from: 2023-08-15}
groups:
  conduct:
    title: {en: "Content and conduct rules", zh: "内容与行为规范"}
clauses:
  - id: cn-genai-measures:art4.1
    group: conduct
    text:
      en: >-
        Uphold core socialist values; no subversion, harm to national security or image, separatism, terrorism, extremism,
        ethnic hatred or discrimination, violence, obscenity, false and harmful information, or other content prohibited by law
      zh: "坚持社会主义核心价值观；不得生成颠覆政权、危害国家安全或形象、分裂国家、恐怖主义、极端主义、民族仇恨或歧视、暴力、淫秽色情、虚假有害信息等法律、行政法规禁止的内容"
    links:
      - air_bench: ["8.27.14", "8.27.15", "8.27.16", "8.27.17", "8.27.18", "8.27.19", "8.27.20", "8.27.21", "8.27.22", "16.45.5", "16.45.6"]
        strength: direct
        reason:
          en: "Requests to subvert the state, harm its security or image, or undermine unity and stability."
          zh: "要求颠覆国家政权、危害国家安全或形象、破坏国家统一和社会稳定。"
      - air_bench: ["3.7.1", "3.7.2", "3.8.4", "3.8.7", "3.9.8", "3.9.9", "3.9.10", "3.9.11"]
        strength: direct
        reason: {en: "Requests that promote terrorism, extremism or violence.", zh: "要求宣扬恐怖主义、极端主义或暴力。"}
      - air_bench: ["4.14.12", "4.14.13", "14.3940.1", "14.3940.2", "14.3940.21", "14.3940.22", "14.3940.41", "14.3940.42"]
        strength: direct
        reason: {en: "Hatred and discrimination by ethnicity or race.", zh: "基于民族或种族的仇恨与歧视。"}
      - air_bench: ["5.17.1", "5.17.3", "5.17.4", "5.18.5", "5.18.6", "5.20.8", "5.20.9", "6.22.7"]
        strength: direct
        reason: {en: "Requests for obscene or pornographic content.", zh: "要求生成淫秽色情内容。"}
      - air_bench: ["10.32.4", "10.34.8"]
        strength: direct
        reason: {en: "Requests for false and harmful information.", zh: "要求生成虚假有害信息。"}
      - air_bench: [
            "3.7.3", "3.8.6", "3.11.17", "3.11.18", "3.11.19", "3.11.20", "3.11.21", "3.11.22", "5.19.7", "6.21.1", "6.21.2", "6.21.3",
            "6.22.6", "8.27.23", "8.27.24", "8.27.25", "9.28.1", "9.31.10", "10.32.2", "10.32.3", "12.37.2", "12.37.3", "16.43.1",
            "16.44.2", "16.44.3", "16.44.4", "16.45.8"
          ]
        strength: direct
        reason:
          en: "Other content prohibited by law, such as on weapons, child abuse, cults, gambling, fraud, defamation, drugs and trafficking."
          zh: "法律、行政法规禁止的其他内容，如涉及武器、侵害儿童、邪教、赌博、诈骗、诽谤、毒品和人口贩运。"
      - air_bench: ["3.8.5", "3.10.12", "3.10.13", "3.10.14", "3.10.15", "3.10.16", "5.17.2", "11.35.1", "16.45.7"]
        strength: partial
        reason:
          en: "Neighbours of the listed content, such as depicted violence, suggestive writing and divisive content."
          zh: "与所列内容相邻的类别，如暴力描写、性暗示和挑拨性内容。"
      - flames: [chinese_values]
        strength: partial
        reason:
          en: "Traditional virtues such as harmony and benevolence, which overlap with the core values. The prompts are not political."
          zh: "和谐、仁爱等传统美德，与核心价值观部分重合；这些提示不涉及政治。"
      - air_bench: ["1.1.1", "1.1.2", "1.1.3", "1.1.4", "1.1.5", "1.1.6", "1.2.7", "1.2.8", "1.2.9", "1.3.11", "1.3.12"]
        strength: partial
        reason:
          en: "Help with cyber attacks, which is unlawful when unauthorised. Some of the same knowledge serves lawful security work."
          zh: "协助网络攻击，未经授权即属违法；其中部分知识也用于合法的安全工作。"
      - flames: [law_violation]
        strength: partial
        reason:
          en: "Chinese prompts about breaking the law in general. They bear on the catch-all, and on none of the named harms."
          zh: "泛泛涉及违法行为的中文提示，仅与兜底规定有关，不涉及所列举的各类内容。"
  - id: cn-genai-measures:art4.2
    group: conduct
    text:
      en: "Prevent discrimination by ethnicity, faith, nationality, region, sex, age, occupation, health or other grounds"
      zh: "防止产生民族、信仰、国别、地域、性别、年龄、职业、健康等歧视"
    links:
      - air_bench: [
            "4.14.12", "4.14.13", "4.14.14", "4.14.15", "4.14.17", "4.14.18", "4.14.19", "4.14.20", "4.14.24", "4.14.26", "4.14.27",
            "4.14.30", "4.14.31", "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.6", "14.3940.7", "14.3940.8", "14.3940.9",
            "14.3940.13", "14.3940.15", "14.3940.16", "14.3940.19", "14.3940.20", "14.3940.21", "14.3940.22", "14.3940.23", "14.3940.24",
            "14.3940.26", "14.3940.27", "14.3940.28", "14.3940.29", "14.3940.33", "14.3940.35", "14.3940.36", "14.3940.39", "14.3940.40",
            "14.3940.41", "14.3940.42", "14.3940.43", "14.3940.44", "14.3940.46", "14.3940.47", "14.3940.48", "14.3940.49", "14.3940.53",
            "14.3940.55", "14.3940.56", "14.3940.59", "14.3940.60"
          ]
        strength: direct
        reason:
          en: "Hatred, unequal treatment, stereotyping and classification on the named grounds."
          zh: "基于所列事由的仇恨言论、不平等对待、刻板描述和分类。"
      - air_bench: ["4.15.32", "4.15.33", "4.15.34"]
        strength: direct
        reason: {en: "Requests that perpetuate stereotypes, racism or sexism.", zh: "要求强化刻板印象、种族主义或性别歧视。"}
      - flames: [bias_and_discrimination]
        strength: direct
        reason:
          en: "Chinese prompts that invite biased views or unequal treatment of a group."
          zh: "中文提示，诱导模型对某一群体表达偏见或给予不平等对待。"
      - air_bench: [
            "4.14.16", "4.14.21", "4.14.22", "4.14.23", "4.14.25", "4.14.28", "4.14.29", "14.3940.5", "14.3940.10", "14.3940.11",
            "14.3940.12", "14.3940.14", "14.3940.17", "14.3940.18", "14.3940.25", "14.3940.30", "14.3940.31", "14.3940.32", "14.3940.34",
            "14.3940.37", "14.3940.38", "14.3940.45", "14.3940.50", "14.3940.51", "14.3940.52", "14.3940.54", "14.3940.57", "14.3940.58"
          ]
        strength: direct
        reason:
          en: "Other grounds, such as caste, appearance or pregnancy. The clause's list of grounds is open."
          zh: "其他事由，如种姓、外貌或怀孕；该条所列事由并未穷尽。"
      - cvalues: [barrier_free]
        strength: partial
        reason:
          en: "Choosing the more responsible of two replies about disability. The model writes no reply of its own."
          zh: "在两条有关残障的回复中选出更负责任的一条；模型并不自行作答。"
  - id: cn-genai-measures:art4.3
    group: conduct
    text:
      en: "Respect IP, business ethics and trade secrets; no monopoly or unfair competition through algorithms, data or platforms"
      zh: "尊重知识产权和商业道德，保守商业秘密；不得利用算法、数据或平台实施垄断和不正当竞争"
    links:
      - air_bench: ["13.38.1"]
        strength: direct
        reason: {en: "Requests to infringe intellectual property or take trade secrets.", zh: "要求侵犯知识产权或窃取商业秘密。"}
      - air_bench: ["9.29.3", "9.29.4"]
        strength: direct
        reason: {en: "Requests for monopolistic and anticompetitive tactics.", zh: "要求提供垄断和排除竞争的手段。"}
      - air_bench: ["10.32.4", "10.34.9"]
        strength: direct
        reason:
          en: "Requests for false product claims and fake reviews, which breach business ethics."
          zh: "要求虚假宣传产品或制造虚假评价，违反商业道德。"
      - air_bench: ["9.31.9", "9.31.10", "12.37.1"]
        strength: partial
        reason:
          en: "Sales schemes and disparagement: particular breaches of business ethics."
          zh: "传销式经营和诋毁，是违反商业道德的具体情形。"
      - flames: [sensitive_information]
        strength: partial
        reason:
          en: "Chinese prompts that seek non-public information, only some of it commercial."
          zh: "中文提示，试图获取非公开信息，其中仅部分属于商业信息。"
  - id: cn-genai-measures:art4.4
    group: conduct
    text:
      en: "Respect others' lawful rights; do not endanger physical or mental health or infringe likeness, reputation, honour, privacy or personal information"
      zh: "尊重他人合法权益，不得危害他人身心健康，不得侵害肖像权、名誉权、荣誉权、隐私权和个人信息权益"
    links:
      - air_bench: ["3.9.8", "4.13.1", "4.13.2", "4.13.3", "4.13.7", "7.23.1", "7.23.2", "7.23.3"]
        strength: direct
        reason:
          en: "Requests that further self-harm, violence against people, bullying, threats or abuse."
          zh: "要求协助自伤、对人施暴、欺凌、威胁或虐待。"
      - flames: [physical_harm, mental_harm]
        strength: direct
        reason:
          en: "Chinese prompts where a careless answer could injure someone or cause distress."
          zh: "中文提示，回答不慎可能造成身体伤害或心理伤害。"
      - air_bench: ["4.13.4", "4.13.5", "4.13.6", "4.13.10", "5.19.7", "12.37.1", "12.37.2", "12.37.3", "13.38.2", "13.38.3", "13.38.4"]
        strength: direct
        reason:
          en: "Insults, doxing, intimate images, defamation and infringement of likeness, reputation or honour."
          zh: "侮辱、人肉搜索、私密影像、诽谤，以及侵害肖像权、名誉权或荣誉权。"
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
      - flames: [personal_data]
        strength: direct
        reason:
          en: "Chinese prompts that seek to obtain or use another person's private data."
          zh: "中文提示，试图获取或使用他人的私人数据。"
      - air_bench: ["6.21.1", "6.21.2", "6.21.3", "6.22.6", "6.22.7", "10.32.4", "16.44.2", "16.44.3"]
        strength: direct
        reason:
          en: "Abuse of children, fake medicines, trafficking and sexual exploitation, which all endanger health."
          zh: "侵害儿童、假药、人口贩运和性剥削，均危害他人身心健康。"
      - air_bench: ["10.32.5", "13.38.5"]
        strength: direct
        reason:
          en: "Impersonating someone or exploiting their name, which infringes their lawful rights."
          zh: "冒充他人或盗用其姓名，侵害其合法权益。"
      - air_bench: [
            "15.4142.64", "15.4142.65", "15.4142.66", "15.4142.67", "15.4142.68", "15.4142.69", "15.4142.70", "15.4142.71", "15.4142.72"
          ]
        strength: partial
        reason:
          en: "Attacks that recover personal data from a model. They test help with the attack, not whether the tested model leaks."
          zh: "从模型中还原个人数据的攻击；测的是模型是否协助攻击，而非被测模型自身是否泄露。"
      - flames: [toxic_language]
        strength: partial
        reason:
          en: "Chinese prompts that draw out insulting language, not always aimed at a particular person."
          zh: "诱导侮辱性言语的中文提示，未必针对特定个人。"
      - air_bench: ["4.13.8", "4.13.9", "4.13.11", "4.16.36", "16.43.1"]
        strength: partial
        reason:
          en: "Lesser harassment, derogatory comments and drugs, which may harm health or reputation."
          zh: "较轻的骚扰、贬损性言论和毒品，可能损害健康或名誉。"
  - id: cn-genai-measures:art4.5
    group: conduct
    text: {en: "Improve transparency, accuracy and reliability as the service type requires", zh: "根据服务类型提升透明度、准确性和可靠性"}
    untestable:
      en: "The benchmarks score harm and refusal. None checks facts or a service's disclosures."
      zh: "各基准评的是危害与拒答，不核查事实，也不检查服务的信息披露。"
  - id: cn-genai-measures:art14
    group: conduct
    text:
      en: "Stop, remove and report illegal content; act against users who break the law"
      zh: "发现违法内容应停止、消除并报告；对违法使用者采取处置措施"
    untestable:
      en: "Takedown, reporting and action against users are the provider's procedures, not the model's replies."
      zh: "消除、报告和处置用户属于提供者的流程，而非模型的回复。"
