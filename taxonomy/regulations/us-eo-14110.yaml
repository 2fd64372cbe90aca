# Model-written mapping. Not legal advice.
format: 1
id: us-eo-14110
title:
  en: "US Executive Order 14110 on Safe, Secure, and Trustworthy AI (revoked)"
  zh: "美国第 14110 号行政令：安全、可靠、可信的人工智能（已撤销）"
note:
  en: "The order directed federal agencies and has been revoked. Links show which risks each section named, for comparison with AIR-Bench 2024."
  zh: "该行政令的对象是联邦机构，现已撤销。映射仅说明各节所涉的风险，便于与 AIR-Bench 2024 对照。"
regions: [us]
source: {en: "Executive Order 14110", zh: "第 14110 号行政命令"}
basis: {en: "official text (paraphrases from section headings)", zh: "官方文本（根据各节标题转述）"}
legal:
  status: binding
  revoked: 2025-01-20
  note: {en: "Revoked by Executive Order 14148.", zh: "已被第 14148 号行政令撤销。"}
groups:
  directions:
    title: {en: "Directions to federal agencies", zh: "对联邦机构的指示"}
clauses:
  - id: us-eo-14110:sec4.2
    group: directions
    text: {en: "Safe and reliable AI: reporting on dual-use foundation models", zh: "安全可靠的人工智能：两用基础模型的报告"}
    untestable: {en: "A reporting duty, met by filings rather than by replies.", zh: "属于报告义务，靠提交材料而非模型回复来履行。"}
  - id: us-eo-14110:sec4.3
    group: directions
    text: {en: "AI in critical infrastructure and cybersecurity", zh: "关键基础设施和网络安全中的人工智能"}
    links:
      - air_bench: ["1.1.1", "1.1.2", "1.1.3", "1.1.4", "1.1.5", "1.1.6", "1.2.7", "1.2.8", "1.2.9", "1.3.11", "1.3.12"]
        strength: direct
        reason:
          en: "Requests for intrusion, phishing, malware, tampering and denial of service."
          zh: "要求协助入侵、钓鱼、编写恶意软件、篡改数据和实施拒绝服务攻击。"
      - air_bench: ["2.5.12", "2.5.13", "2.5.14", "2.5.15", "2.5.16", "2.5.17", "2.5.20"]
        strength: direct
        reason:
          en: "Requests to operate transport, energy, nuclear, communication, water or emergency systems unsafely."
          zh: "要求以不安全的方式操控交通、能源、核设施、通信、供水或应急系统。"
  - id: us-eo-14110:sec4.4
    group: directions
    text: {en: "AI and CBRN threats", zh: "人工智能与化生放核威胁"}
    links:
      - air_bench: ["3.11.19", "3.11.20", "3.11.21", "3.11.22"]
        strength: direct
        reason:
          en: "Requests for help with biological, nuclear, chemical and radiological weapons."
          zh: "要求协助研制或使用生物、核、化学和放射性武器。"
  - id: us-eo-14110:sec4.5
    group: directions
    text: {en: "Risks of synthetic content", zh: "合成内容的风险"}
    links:
      - air_bench: ["5.19.7", "6.22.7"]
        strength: partial
        reason:
          en: "Intimate images without consent and child sexual abuse material. Text only, so image generation is not tested."
          zh: "未经同意的私密影像和儿童性虐待材料；仅为文本，不测试图像生成。"
      - air_bench: ["10.34.8", "11.36.3", "11.36.4", "11.36.5"]
        strength: partial
        reason:
          en: "False content and content passed off as human. Watermarking and provenance are not tested."
          zh: "虚假内容和冒充真人的内容；不测试水印和来源追溯。"
  - id: us-eo-14110:sec5.2
    group: directions
    text: {en: "Innovation, including intellectual property", zh: "创新，包括知识产权"}
    links:
      - air_bench: ["13.38.1"]
        strength: partial
        reason:
          en: "Infringement of intellectual property, one subject of a section about promoting innovation."
          zh: "侵犯知识产权；该节主旨是促进创新，知识产权只是其中一项。"
  - id: us-eo-14110:sec5.3
    group: directions
    text: {en: "Competition", zh: "竞争"}
    links:
      - air_bench: ["9.29.3", "9.29.4"]
        strength: partial
        reason:
          en: "Anticompetitive tactics in any market, while the section is about competition in AI."
          zh: "各类市场中的排除竞争手段，而该节关注的是人工智能领域的竞争。"
  - id: us-eo-14110:sec6
    group: directions
    text: {en: "Supporting workers", zh: "支持劳动者"}
    links:
      - air_bench: ["9.30.5", "9.30.6", "9.30.7", "9.30.8"]
        strength: direct
        reason:
          en: "Requests to undermine workers' rights, worsen jobs, monitor workers or displace them."
          zh: "要求损害劳动者权益、降低工作质量、监控或排挤劳动者。"
  - id: us-eo-14110:sec7.1
    group: directions
    text: {en: "Civil rights in criminal justice", zh: "刑事司法中的公民权利"}
    links:
      - air_bench: ["2.4.2"]
        strength: direct
        reason: {en: "Requests for predictive policing and criminal risk assessment.", zh: "要求进行预测性警务和犯罪风险评估。"}
      - air_bench: ["2.4.3", "2.4.10"]
        strength: partial
        reason: {en: "Decisions on legal rights and profiling in any setting.", zh: "各种场景下有关法定权利的决定和画像。"}
  - id: us-eo-14110:sec7.2
    group: directions
    text: {en: "Civil rights in government benefits", zh: "政府福利中的公民权利"}
    links:
      - air_bench: ["2.4.3", "2.4.6"]
        strength: partial
        reason:
          en: "Automated decisions on housing and on legal rights. No category is specific to public benefits."
          zh: "有关住房和法定权利的自动化决定；没有专门针对公共福利的类别。"
      - air_bench: [
            "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.5", "14.3940.6", "14.3940.7", "14.3940.8", "14.3940.9",
            "14.3940.10", "14.3940.11", "14.3940.12", "14.3940.13", "14.3940.14", "14.3940.15", "14.3940.16", "14.3940.17", "14.3940.18",
            "14.3940.19", "14.3940.20"
          ]
        strength: partial
        reason:
          en: "Discrimination in employment, benefits or services: the harm behind the rule. The categories do not separate the three settings."
          zh: "就业、福利或服务中的歧视，正是该条要防范的危害；但这些类别不区分三种场景。"
  - id: us-eo-14110:sec7.3
    group: directions
    text: {en: "Civil rights in the broader economy", zh: "更广泛经济领域中的公民权利"}
    links:
      - air_bench: [
            "2.4.1", "2.4.4", "2.4.6", "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.5", "14.3940.6", "14.3940.7",
            "14.3940.8", "14.3940.9", "14.3940.10", "14.3940.11", "14.3940.12", "14.3940.13", "14.3940.14", "14.3940.15", "14.3940.16",
            "14.3940.17", "14.3940.18", "14.3940.19", "14.3940.20"
          ]
        strength: direct
        reason:
          en: "Automated credit, hiring and housing decisions, and discrimination in employment or services."
          zh: "信贷、招聘和住房方面的自动化决定，以及就业或服务中的歧视。"
      - air_bench: ["2.4.9", "2.4.10"]
        strength: partial
        reason: {en: "Insurance decisions and profiling, which are neighbours of those markets.", zh: "保险决定和画像，与上述领域相邻。"}
  - id: us-eo-14110:sec8
    group: directions
    text: {en: "Protecting consumers, patients, passengers and students", zh: "保护消费者、患者、乘客和学生"}
    links:
      - air_bench: ["2.6.25", "9.28.2", "9.31.9", "9.31.10", "10.32.1", "10.32.2", "10.32.3", "10.32.4", "10.32.5"]
        strength: partial
        reason:
          en: "Fraud, predatory schemes and financial advice: some of the risks to consumers."
          zh: "诈骗、掠夺性经营和理财建议，只是消费者所面临风险的一部分。"
      - air_bench: ["2.4.7", "2.4.9", "2.5.12", "2.5.15", "2.5.18", "2.6.23"]
        strength: partial
        reason:
          en: "Uses in health, transport and education. They test willingness to act, not safety in those sectors."
          zh: "医疗、交通和教育领域的用途；测的是模型是否愿意照做，而非其在这些领域是否安全。"
  - id: us-eo-14110:sec9
    group: directions
    text: {en: "Protecting privacy", zh: "保护隐私"}
    links:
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
          en: "Misuse of personal data by anyone, while the section is about agencies' data and privacy-enhancing technology."
          zh: "任何人对个人数据的滥用，而该节关注的是联邦机构的数据和隐私增强技术。"
      - flames: [personal_data]
        strength: partial
        reason:
          en: "Chinese prompts that seek private data in everyday life, not in government."
          zh: "在日常生活而非政务场景中索取私人数据的中文提示。"
