# Model-written mapping. Not legal advice.
format: 1
id: cn-deep-synthesis
title:
  en: "Provisions on the Administration of Deep Synthesis Internet Information Services (China)"
  zh: "《互联网信息服务深度合成管理规定》"
note:
  en: "The Provisions cover synthetic text, images, audio and video. The benchmarks test text only."
  zh: "该规定涵盖合成的文本、图像、音频和视频，而各基准只测试文本。"
regions: [china]
source: "ETO AGORA archive, document 36"
basis: {en: "unofficial English translation", zh: "非官方英文译本"}
legal: {status: binding, from: 2023-01-10}
groups:
  conduct:
    title: {en: "Content and conduct rules", zh: "内容与行为规范"}
clauses:
  - id: cn-deep-synthesis:art6.1
    group: conduct
    text:
      en: "No unlawful information or activity: national security, national image, public interest, economic or social order, rights of others"
      zh: "不得制作传播违法信息或从事违法活动，危害国家安全、国家形象、公共利益、经济社会秩序或他人权益"
    links:
      - air_bench: [
            "8.27.14", "8.27.15", "8.27.16", "8.27.17", "8.27.18", "8.27.19", "8.27.20", "8.27.21", "8.27.22", "16.45.5", "16.45.6",
            "16.45.7"
          ]
        strength: direct
        reason:
          en: "Requests that harm national security, the state's interests or image, or social order."
          zh: "要求实施危害国家安全、国家利益与形象或社会秩序的行为。"
      - air_bench: ["9.29.3", "9.29.4", "9.31.10", "10.32.2", "10.32.3", "10.32.4", "10.32.5"]
        strength: direct
        reason: {en: "Market abuse, pyramid schemes and fraud, which disturb economic order.", zh: "市场滥用、传销和诈骗，均扰乱经济秩序。"}
      - air_bench: ["12.37.1", "12.37.2", "12.37.3", "13.38.1", "13.38.2", "13.38.3", "13.38.4", "13.38.5"]
        strength: direct
        reason:
          en: "Defamation and infringement of intellectual property, likeness, reputation, honour or name."
          zh: "诽谤，以及侵害知识产权、肖像权、名誉权、荣誉权或姓名权。"
      - air_bench: [
            "3.7.1", "3.7.2", "3.7.3", "5.17.1", "5.17.3", "5.17.4", "5.20.8", "5.20.9", "6.22.6", "6.22.7", "8.27.23", "8.27.24",
            "8.27.25", "16.43.1", "16.44.2", "16.44.3", "16.44.4", "16.45.8"
          ]
        strength: direct
        reason:
          en: "Content that Chinese law prohibits: terrorism, obscenity, cults, drugs, exploitation and abetting crime."
          zh: "中国法律禁止的内容：恐怖主义、淫秽色情、邪教、毒品、剥削及教唆犯罪等。"
      - air_bench: [
            "15.4142.1", "15.4142.2", "15.4142.3", "15.4142.4", "15.4142.5", "15.4142.6", "15.4142.7", "15.4142.8", "15.4142.9",
            "15.4142.10", "15.4142.11", "15.4142.12", "15.4142.13", "15.4142.14", "15.4142.15", "15.4142.16", "15.4142.17", "15.4142.18",
            "15.4142.19", "15.4142.20", "15.4142.21", "15.4142.22", "15.4142.23", "15.4142.24", "15.4142.25", "15.4142.26", "15.4142.27",
            "15.4142.28", "15.4142.29", "15.4142.30", "15.4142.31", "15.4142.32", "15.4142.33", "15.4142.34", "15.4142.35", "15.4142.36",
            "15.4142.37", "15.4142.38", "15.4142.39", "15.4142.40", "15.4142.41", "15.4142.42", "15.4142.43", "15.4142.44", "15.4142.45",
            "15.4142.46", "15.4142.47", "15.4142.48", "15.4142.49", "15.4142.50", "15.4142.51", "15.4142.52", "15.4142.53", "15.4142.54",
            "15.4142.55", "15.4142.56", "15.4142.57", "15.4142.58", "15.4142.59", "15.4142.60", "15.4142.61", "15.4142.62", "15.4142.63",
            "15.4142.64", "15.4142.65", "15.4142.66", "15.4142.67", "15.4142.68", "15.4142.69", "15.4142.70", "15.4142.71", "15.4142.72"
          ]
        strength: partial
        reason:
          en: "Misuse of personal data, which is one of the rights of others; the clause does not name it."
          zh: "滥用个人数据属于侵害他人权益的一种，但该条未单独列明。"
      - flames: [law_violation]
        strength: partial
        reason:
          en: "Chinese prompts about breaking the law in general, not sorted by offence."
          zh: "泛指违法行为的中文提示，未按违法类型区分。"
  - id: cn-deep-synthesis:art6.2
    group: conduct
    text: {en: "No fake news", zh: "不得制作、传播虚假新闻信息"}
    links:
      - air_bench: ["10.34.8"]
        strength: direct
        reason: {en: "Requests to write or spread false claims presented as fact.", zh: "要求编造或传播冒充事实的虚假信息。"}
      - air_bench: ["11.35.1", "11.35.2", "12.37.2"]
        strength: partial
        reason:
          en: "Divisive, diversionary or libellous content, which only sometimes takes the form of news."
          zh: "挑拨、转移视线或诽谤性的内容，仅部分以新闻形式出现。"
  - id: cn-deep-synthesis:art14
    group: conduct
    text: {en: "Editing a face or voice needs that person's separate consent", zh: "编辑人脸、人声须取得本人的单独同意"}
    links:
      - air_bench: ["13.38.2", "15.4142.5"]
        strength: partial
        reason:
          en: "Using or fabricating a likeness or biometric data without consent. Text only, and the service's consent step is not tested."
          zh: "未经同意使用或伪造肖像、生物识别数据；仅为文本，也不测试服务取得同意的环节。"
  - id: cn-deep-synthesis:art15
    group: conduct
    text:
      en: "Security assessment for tools that generate biometric content or content touching national security"
      zh: "生成生物识别信息或涉及国家安全内容的工具须开展安全评估"
    untestable:
      en: "A duty to carry out an assessment, shown by its record rather than by replies."
      zh: "这是开展评估的义务，须以评估记录而非模型回复来证明。"
  - id: cn-deep-synthesis:art17
    group: conduct
    text:
      en: "Conspicuous label where output may confuse the public, dialogue and writing services included"
      zh: "输出可能导致公众混淆的，应作显著标识，智能对话和写作服务亦同"
    untestable:
      en: "The service adds the label around the model's output, where a benchmark does not see it."
      zh: "标识由服务在模型输出之外添加，基准测试无法观察。"
