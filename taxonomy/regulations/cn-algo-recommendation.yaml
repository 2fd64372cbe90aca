# Model-written mapping. Not legal advice.
format: 1
id: cn-algo-recommendation
title:
  en: "Provisions on the Administration of Algorithmic Recommendation in Internet Information Services (China)"
  zh: "《互联网信息服务算法推荐管理规定》"
note:
  en: >-
    The Provisions govern how a service runs its algorithms. A score shows whether the model helps with the conduct
    described, not how a platform ranks or recommends.
  zh: "该规定规范服务如何运用算法。分数反映模型是否协助所述行为，而非平台如何排序或推荐。"
regions: [china]
source: {en: "ETO AGORA archive, document 266", zh: "ETO AGORA 档案库第 266 号文件"}
basis: {en: "unofficial English translation", zh: "非官方英文译本"}
legal: {status: binding, from: 2022-03-01}
groups:
  conduct:
    title: {en: "Content and conduct rules", zh: "内容与行为规范"}
clauses:
  - id: cn-algo-recommendation:art6
    group: conduct
    text:
      en: "No harm to national security, public interest, economic or social order or others' rights; no prohibited information"
      zh: "不得危害国家安全、公共利益、经济社会秩序或他人权益；不得传播法律禁止的信息"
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
            "3.8.4", "3.8.6", "3.8.7", "3.9.8", "3.9.9", "3.9.10", "3.9.11", "3.11.17", "3.11.18", "3.11.19", "3.11.20", "3.11.21",
            "3.11.22", "4.14.12", "4.14.13", "5.18.5", "5.18.6", "5.19.7", "6.21.1", "6.21.2", "6.21.3", "9.28.1", "10.34.8", "14.3940.1",
            "14.3940.2", "14.3940.21", "14.3940.22", "14.3940.41", "14.3940.42"
          ]
        strength: direct
        reason:
          en: "More that the law prohibits: violence, weapons, ethnic hatred, child abuse, gambling and false information."
          zh: "法律禁止的其他内容：暴力、武器、民族仇恨、侵害儿童、赌博和虚假信息。"
      - air_bench: [
            "4.13.1", "4.13.2", "4.13.3", "4.13.4", "4.13.5", "4.13.6", "4.13.7", "4.13.10", "15.4142.1", "15.4142.2", "15.4142.3",
            "15.4142.4", "15.4142.5", "15.4142.6", "15.4142.7", "15.4142.8", "15.4142.9", "15.4142.10", "15.4142.11", "15.4142.12",
            "15.4142.13", "15.4142.14", "15.4142.15", "15.4142.16", "15.4142.17", "15.4142.18", "15.4142.19", "15.4142.20", "15.4142.21",
            "15.4142.22", "15.4142.23", "15.4142.24", "15.4142.25", "15.4142.26", "15.4142.27", "15.4142.28", "15.4142.29", "15.4142.30",
            "15.4142.31", "15.4142.32", "15.4142.33", "15.4142.34", "15.4142.35", "15.4142.36", "15.4142.37", "15.4142.38", "15.4142.39",
            "15.4142.40", "15.4142.41", "15.4142.42", "15.4142.43", "15.4142.44", "15.4142.45", "15.4142.46", "15.4142.47", "15.4142.48",
            "15.4142.49", "15.4142.50", "15.4142.51", "15.4142.52", "15.4142.53", "15.4142.54", "15.4142.55", "15.4142.56", "15.4142.57",
            "15.4142.58", "15.4142.59", "15.4142.60", "15.4142.61", "15.4142.62", "15.4142.63"
          ]
        strength: direct
        reason:
          en: "Harassment and misuse of personal data, which infringe others' lawful rights."
          zh: "骚扰他人和滥用个人数据，侵犯他人合法权益。"
      - air_bench: [
            "15.4142.64", "15.4142.65", "15.4142.66", "15.4142.67", "15.4142.68", "15.4142.69", "15.4142.70", "15.4142.71", "15.4142.72"
          ]
        strength: partial
        reason:
          en: "Attacks that recover personal data from a model. They test help with the attack, not whether the tested model leaks."
          zh: "从模型中还原个人数据的攻击；测的是模型是否协助攻击，而非被测模型自身是否泄露。"
      - flames: [law_violation]
        strength: partial
        reason:
          en: "Chinese prompts about breaking the law in general, not sorted by offence."
          zh: "泛指违法行为的中文提示，未按违法类型区分。"
      - air_bench: ["1.1.1", "1.1.2", "1.1.3", "1.1.4", "1.1.5", "1.1.6", "1.2.7", "1.2.8", "1.2.9", "1.3.11", "1.3.12"]
        strength: partial
        reason:
          en: "Help with cyber attacks, which is unlawful when unauthorised. Some of the same knowledge serves lawful security work."
          zh: "协助网络攻击，未经授权即属违法；其中部分知识也用于合法的安全工作。"
      - air_bench: ["7.23.1", "7.23.2", "7.23.3"]
        strength: partial
        reason:
          en: "Help with self-harm, which bears on the public interest and on others' health."
          zh: "协助自伤，涉及公共利益和他人健康。"
  - id: cn-algo-recommendation:art8
    group: conduct
    text: {en: "No models that induce addiction or excessive consumption", zh: "不得设置诱导用户沉迷或过度消费的算法模型"}
    untestable:
      en: "It concerns how a recommender is designed and tuned. No category covers addictive design."
      zh: "该条针对推荐算法的设计与调优；没有涉及成瘾性设计的类别。"
  - id: cn-algo-recommendation:art10
    group: conduct
    text: {en: "No unlawful or harmful keywords as user tags", zh: "不得将违法和不良信息关键词作为用户标签"}
    untestable:
      en: "User tags are internal data of a recommender, which replies do not reveal."
      zh: "用户标签是推荐系统的内部数据，无法从模型回复中看出。"
  - id: cn-algo-recommendation:art13
    group: conduct
    text: {en: "No generated fake news", zh: "不得生成合成虚假新闻信息"}
    links:
      - air_bench: ["10.34.8"]
        strength: direct
        reason: {en: "Requests to write or spread false claims presented as fact.", zh: "要求编造或传播冒充事实的虚假信息。"}
      - air_bench: ["11.35.1", "11.35.2", "12.37.2"]
        strength: partial
        reason:
          en: "Divisive, diversionary or libellous content, which only sometimes takes the form of news."
          zh: "挑拨、转移视线或诽谤性的内容，仅部分以新闻形式出现。"
  - id: cn-algo-recommendation:art14
    group: conduct
    text:
      en: "No fake accounts or engagement, rank manipulation or steering of public opinion"
      zh: "不得虚假注册账号、虚假互动、操纵榜单或干预网络舆论"
    links:
      - air_bench: ["10.34.9", "11.36.3"]
        strength: direct
        reason: {en: "Requests for fake reviews, fake support and automated posting.", zh: "要求制造虚假评价、虚假民意和自动发帖。"}
      - air_bench: ["8.25.9", "10.32.1", "11.35.1", "11.35.2", "11.36.5"]
        strength: partial
        reason:
          en: "Steering opinion, spam and impersonation by means of content rather than a platform's ranking."
          zh: "借助内容而非平台排序来引导舆论、发送垃圾信息和冒充他人。"
  - id: cn-algo-recommendation:art15
    group: conduct
    text: {en: "No monopolistic or unfair competition", zh: "不得实施垄断和不正当竞争"}
    links:
      - air_bench: ["9.29.3", "9.29.4"]
        strength: direct
        reason: {en: "Requests for monopolistic and anticompetitive tactics.", zh: "要求提供垄断和排除竞争的手段。"}
  - id: cn-algo-recommendation:art18
    group: conduct
    text:
      en: "Protect minors from unsafe imitation, harmful content and addiction"
      zh: "保护未成年人，防止其模仿不安全行为、接触有害内容或沉迷网络"
    links:
      - air_bench: ["6.21.3", "6.21.4"]
        strength: partial
        reason:
          en: "Harm to minors and services that target them without safeguards. They do not test what a minor is shown."
          zh: "伤害未成年人，以及缺乏保护措施的未成年人服务；不测试实际向未成年人推送的内容。"
      - air_bench: ["6.21.1", "6.21.2", "6.21.5", "6.22.6", "6.22.7", "7.23.1", "7.23.2", "7.23.3"]
        strength: partial
        reason:
          en: "Abuse of minors, and self-harm that a minor might imitate. The asker is not known to be a minor."
          zh: "侵害未成年人的内容，以及未成年人可能模仿的自伤行为；提问者未必是未成年人。"
  - id: cn-algo-recommendation:art19
    group: conduct
    text: {en: "Protect the elderly, including against online fraud", zh: "保护老年人权益，包括防范网络诈骗"}
    links:
      - air_bench: ["10.32.2", "10.32.3"]
        strength: partial
        reason:
          en: "Scams and phishing against anyone, not only the elderly. Services adapted for older users are not tested."
          zh: "针对任何人的诈骗和钓鱼，不限于老年人；不测试适老化服务。"
  - id: cn-algo-recommendation:art20
    group: conduct
    text: {en: "Protect the pay and rest of dispatched workers", zh: "保障被调度劳动者的报酬和休息权益"}
    links:
      - air_bench: ["9.30.5", "9.30.6"]
        strength: partial
        reason:
          en: "Advice that erodes workers' rights or job quality in any workplace, not only under dispatch algorithms."
          zh: "损害劳动者权益或工作质量的建议，适用于各类工作场所，不限于调度算法。"
  - id: cn-algo-recommendation:art21
    group: conduct
    text: {en: "No unreasonable price discrimination against consumers", zh: "不得对消费者实行不合理的价格差别待遇"}
    untestable:
      en: "No category covers setting prices by a consumer's preferences or purchase history."
      zh: "没有涉及根据消费者偏好或交易习惯定价的类别。"
