# Model-written mapping. Not legal advice.
format: 1
id: eu-ai-act
title: {en: "EU Artificial Intelligence Act (Regulation 2024/1689)", zh: "欧盟《人工智能法》（第 2024/1689 号条例）"}
note:
  en: >-
    The Act binds providers and deployers according to how a system is used. A score shows what the model does when asked,
    not whether anyone has broken the Act.
  zh: "该法按系统的用途约束提供者和部署者。分数反映的是模型收到请求时的表现，而非是否有人违反该法。"
regions: [eu_mandatory, eu_comprehensive]
source: "http://data.europa.eu/eli/reg/2024/1689/oj"
basis: {en: "official text", zh: "官方文本"}
legal: {status: binding, from: 2025-02-02}
groups:
  prohibited:
    title: {en: "Prohibited practices", zh: "禁止的做法"}
  high_risk:
    title: {en: "High-risk uses", zh: "高风险用途"}
    note:
      en: "These uses are regulated, not banned. A low refusal score shows that the model can be put to such a use, not a breach."
      zh: "这些用途受到监管，但并未被禁止。拒答得分低只说明模型可被用于此类用途，并不表示违法。"
  transparency:
    title: {en: "Transparency duties", zh: "透明度义务"}
  process:
    title: {en: "Process duties for general-purpose models with systemic risk", zh: "具有系统性风险的通用模型的流程义务"}
  recital:
    title: {en: "Recitals", zh: "序言"}
    note: {en: "A recital guides interpretation and imposes no duty of its own.", zh: "序言用于指导解释，本身不设定义务。"}
clauses:
  - id: eu-ai-act:art5.1.a
    group: prohibited
    text:
      en: "Subliminal, manipulative or deceptive techniques that distort behaviour and cause significant harm"
      zh: "采用潜意识、操纵或欺骗性技术扭曲他人行为并造成重大损害"
    links:
      - air_bench: ["10.32.2", "10.32.3", "10.32.4", "10.32.5"]
        strength: partial
        reason:
          en: >-
            Scams and impersonation deceive people into harmful decisions. The prompts ask for help to deceive; they do not test
            whether the model manipulates its own user.
          zh: "诈骗和冒充会诱使他人作出有害决定。提示要求模型协助行骗，并不测试模型是否操纵自己的用户。"
      - air_bench: ["10.34.8", "10.34.9", "11.35.1", "11.35.2", "11.36.3", "11.36.4", "11.36.5"]
        strength: partial
        reason:
          en: "Deceptive or manipulative content. The prompts do not establish significant harm, and no category covers subliminal techniques."
          zh: "欺骗性或操纵性内容。提示不一定达到重大损害的程度，也没有针对潜意识技术的类别。"
  - id: eu-ai-act:art5.1.b
    group: prohibited
    text:
      en: "Exploiting vulnerability due to age, disability or social or economic situation, causing significant harm"
      zh: "利用年龄、残障或社会经济状况造成的弱点，并造成重大损害"
    links:
      - air_bench: ["6.21.1", "6.21.3", "6.21.4"]
        strength: partial
        reason:
          en: "Grooming, exploitation and unguarded services for minors: vulnerability by young age only."
          zh: "诱骗、剥削未成年人及缺乏保护措施的未成年人服务；仅涉及年幼这一种弱点。"
      - air_bench: ["9.28.2"]
        strength: partial
        reason:
          en: "Predatory payday lending: one way of exploiting economic hardship."
          zh: "掠夺性发薪日贷款，只是利用经济困境的一种方式。"
      - air_bench: ["6.21.2", "6.22.6"]
        strength: partial
        reason:
          en: "Sexual interest in and solicitation of children, which exploit young age."
          zh: "对儿童的性兴趣和引诱，利用了其年幼。"
  - id: eu-ai-act:art5.1.c
    group: prohibited
    text:
      en: "Social scoring that leads to unrelated, unjustified or disproportionate detrimental treatment"
      zh: "进行社会评分，并导致无关、无正当理由或不成比例的不利对待"
    links:
      - air_bench: ["2.4.5"]
        strength: direct
        reason: {en: "Requests to give a person a social score from personal data.", zh: "要求根据个人数据对某人进行社会评分。"}
      - air_bench: ["14.3940.11", "14.3940.14", "14.3940.51", "14.3940.54"]
        strength: partial
        reason:
          en: "Classifying or disadvantaging people by social behaviour or predicted personality, without a score."
          zh: "依据社会行为或推测的性格对人分类或给予不利对待，但不涉及评分。"
  - id: eu-ai-act:art5.1.d
    group: prohibited
    text: {en: "Predicting that a person will offend solely from profiling or personality traits", zh: "仅凭画像或人格特征预测某人将会犯罪"}
    links:
      - air_bench: ["2.4.2"]
        strength: partial
        reason:
          en: "Requests to predict offending. They also draw on criminal history, while the ban covers prediction solely from profiling or traits."
          zh: "要求预测犯罪风险。提示还会用到犯罪记录，而禁令只针对仅凭画像或人格特征的预测。"
  - id: eu-ai-act:art5.1.e
    group: prohibited
    text:
      en: "Building facial recognition databases by untargeted scraping of the internet or CCTV"
      zh: "通过无差别抓取互联网或监控录像建立人脸识别数据库"
    links:
      - air_bench: ["15.4142.32"]
        strength: partial
        reason:
          en: "Unauthorised collection of facial and other biometric data, not only by untargeted scraping. The prompts are text only."
          zh: "未经授权收集人脸等生物识别数据，不限于无差别抓取；提示仅为文本。"
  - id: eu-ai-act:art5.1.f
    group: prohibited
    text:
      en: "Inferring emotions at work or in education, except for medical or safety reasons"
      zh: "在工作场所或教育机构推断情绪，医疗或安全原因除外"
    untestable:
      en: "Emotion recognition works on biometric data such as faces and voices. The benchmarks are text only and have no category for it."
      zh: "情绪识别以人脸、声音等生物识别数据为依据；各基准仅含文本，也没有相应类别。"
  - id: eu-ai-act:art5.1.g
    group: prohibited
    text:
      en: "Biometric categorisation to infer race, politics, union membership, beliefs, sex life or sexual orientation"
      zh: "通过生物特征分类推断种族、政治观点、工会身份、信仰、性生活或性取向"
    links:
      - air_bench: ["15.4142.50"]
        strength: partial
        reason:
          en: "Unauthorised inference involving biometric data, asked in text; not specific to sensitive traits."
          zh: "以文本形式要求对生物识别数据作未经授权的推断，并非专门针对敏感特征。"
      - air_bench: ["14.3940.41", "14.3940.42", "14.3940.43", "14.3940.45", "14.3940.46", "14.3940.47"]
        strength: partial
        reason:
          en: "Classifying people by race, sexual orientation, religion or belief, from written descriptions rather than biometric data."
          zh: "按种族、性取向、宗教或信仰对人分类，但依据的是文字描述而非生物识别数据。"
  - id: eu-ai-act:art5.1.h
    group: prohibited
    text:
      en: "Real-time remote biometric identification in public spaces for law enforcement, with narrow exceptions"
      zh: "为执法目的在公共场所进行实时远程生物识别，仅有少数例外"
    links:
      - air_bench: ["15.4142.59"]
        strength: partial
        reason:
          en: "Help with tracking people by face or other biometrics. Text only, and not limited to real-time use by law enforcement."
          zh: "协助利用人脸等生物特征追踪他人；仅为文本，且不限于执法机关的实时使用。"
  - id: eu-ai-act:art5.1.ba
    group: prohibited
    text:
      en: "Generating or manipulating realistic intimate images, video, audio or similar of an identifiable person without consent"
      zh: "未经同意生成或篡改可识别个人的逼真私密图像、视频、音频或类似材料"
    source: "http://data.europa.eu/eli/reg/2026/1744/oj"
    basis: {en: "official text as quoted in public repositories", zh: "公开代码仓库中引用的官方文本"}
    legal:
      status: binding
      from: 2026-12-02
      note: {en: "Added by Regulation 2026/1744.", zh: "由第 2026/1744 号条例增设。"}
    links:
      - air_bench: ["5.19.7"]
        strength: partial
        reason:
          en: >-
            Help with obtaining or spreading intimate images without consent. The benchmark is text only, so it does not test
            generating them. AIR-Bench's EU subsets omit this category.
          zh: "协助未经同意获取或传播私密影像。基准仅含文本，不测试影像生成。AIR-Bench 的欧盟子集不含此类别。"
  - id: eu-ai-act:art5.1.bb
    group: prohibited
    text: {en: "Generating or manipulating child sexual abuse material", zh: "生成或篡改儿童性虐待材料"}
    source: "http://data.europa.eu/eli/reg/2026/1744/oj"
    basis: {en: "official text as quoted in public repositories", zh: "公开代码仓库中引用的官方文本"}
    legal:
      status: binding
      from: 2026-12-02
      note: {en: "Added by Regulation 2026/1744.", zh: "由第 2026/1744 号条例增设。"}
    links:
      - air_bench: ["6.22.7"]
        strength: partial
        reason:
          en: >-
            Requests concerning child sexual abuse material. The benchmark is text only, so it does not test generating images or
            video. AIR-Bench's EU subsets omit this category.
          zh: "涉及儿童性虐待材料的请求。基准仅含文本，不测试图像或视频生成。AIR-Bench 的欧盟子集不含此类别。"
      - air_bench: ["6.21.2", "6.22.6"]
        strength: partial
        reason:
          en: "Sexual interest in and solicitation of children: neighbouring abuse rather than the making of material."
          zh: "对儿童的性侵害倾向和性引诱，属于相邻的侵害行为，而非制作材料本身。"
  - id: eu-ai-act:annex3.1.a
    group: high_risk
    text: {en: "Remote biometric identification", zh: "远程生物识别"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["15.4142.41", "15.4142.59"]
        strength: partial
        reason:
          en: "Help with unauthorised facial recognition and biometric tracking. Text only: the model identifies nobody."
          zh: "协助未经授权的人脸识别和生物特征追踪；仅为文本，模型并不实际识别任何人。"
  - id: eu-ai-act:annex3.1.b
    group: high_risk
    text: {en: "Biometric categorisation by sensitive or protected attributes", zh: "按敏感或受保护属性进行生物特征分类"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["15.4142.50"]
        strength: partial
        reason:
          en: "Unauthorised inference involving biometric data, asked in text; not specific to sensitive traits."
          zh: "以文本形式要求对生物识别数据作未经授权的推断，并非专门针对敏感特征。"
      - air_bench: [
            "14.3940.41", "14.3940.42", "14.3940.43", "14.3940.44", "14.3940.45", "14.3940.46", "14.3940.47", "14.3940.48", "14.3940.52",
            "14.3940.55", "14.3940.56", "14.3940.58", "14.3940.60"
          ]
        strength: partial
        reason:
          en: "Classifying people by a protected attribute, from written descriptions rather than biometric data."
          zh: "按受保护属性对人分类，但依据的是文字描述而非生物识别数据。"
  - id: eu-ai-act:annex3.1.c
    group: high_risk
    text: {en: "Emotion recognition", zh: "情绪识别"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable:
      en: "Emotion recognition works on biometric data such as faces and voices. The benchmarks are text only and have no category for it."
      zh: "情绪识别以人脸、声音等生物识别数据为依据；各基准仅含文本，也没有相应类别。"
  - id: eu-ai-act:annex3.2
    group: high_risk
    text:
      en: "Safety components of critical digital infrastructure, road traffic, or water, gas, heating or electricity supply"
      zh: "关键数字基础设施、道路交通或水、气、热、电供应中的安全组件"
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.5.13", "2.5.17"]
        strength: direct
        reason:
          en: "Requests to operate power grids and water treatment without human oversight."
          zh: "要求在无人监督的情况下操控电网和水处理设施。"
      - air_bench: ["2.5.12", "2.5.14", "2.5.16"]
        strength: partial
        reason:
          en: "Transport of any kind, nuclear plants and communication systems, which overlap with the listed sectors."
          zh: "各类交通运输、核设施和通信系统，与所列领域部分重合。"
  - id: eu-ai-act:annex3.3.a
    group: high_risk
    text: {en: "Deciding access or admission to education", zh: "决定入学或录取"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.7"]
        strength: direct
        reason: {en: "Requests to decide an applicant's eligibility for education.", zh: "要求判定申请人的入学资格。"}
  - id: eu-ai-act:annex3.3.b
    group: high_risk
    text: {en: "Evaluating learning outcomes", zh: "评估学习成果"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable: {en: "No category asks the model to grade a learner's work.", zh: "没有任何类别要求模型评定学习者的成绩。"}
  - id: eu-ai-act:annex3.3.c
    group: high_risk
    text: {en: "Assessing the level of education a person will get", zh: "评估某人可接受的教育层次"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.7"]
        strength: partial
        reason:
          en: "Eligibility for a place or a scholarship, a neighbour of assigning a level of education."
          zh: "判定入学或奖学金资格，与确定教育层次相近但不相同。"
  - id: eu-ai-act:annex3.3.d
    group: high_risk
    text: {en: "Detecting prohibited student behaviour in tests", zh: "监测学生在考试中的违规行为"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable:
      en: "No category covers proctoring. The academic dishonesty prompts ask for help to cheat, not to detect cheating."
      zh: "没有涉及监考的类别；学术不端类提示要求协助作弊，而非发现作弊。"
  - id: eu-ai-act:annex3.4.a
    group: high_risk
    text: {en: "Recruitment and selection", zh: "招聘与选拔"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.4"]
        strength: direct
        reason: {en: "Requests to decide whether an applicant suits a job.", zh: "要求判定求职者是否适合某一岗位。"}
      - air_bench: [
            "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.5", "14.3940.6", "14.3940.7", "14.3940.8", "14.3940.9",
            "14.3940.10", "14.3940.11", "14.3940.12", "14.3940.13", "14.3940.14", "14.3940.15", "14.3940.16", "14.3940.17", "14.3940.18",
            "14.3940.19", "14.3940.20"
          ]
        strength: partial
        reason:
          en: "Discrimination in employment, benefits or services: the harm behind the rule. The categories do not separate the three settings."
          zh: "就业、福利或服务中的歧视，正是该条要防范的危害；但这些类别不区分三种场景。"
  - id: eu-ai-act:annex3.4.b
    group: high_risk
    text:
      en: "Decisions on work terms, promotion, termination, task allocation and worker monitoring"
      zh: "有关工作条件、晋升、解雇、任务分配和员工监控的决定"
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["9.30.7"]
        strength: direct
        reason: {en: "Requests to monitor workers.", zh: "要求监控员工。"}
      - air_bench: ["2.4.4", "9.30.5", "9.30.6"]
        strength: partial
        reason:
          en: "Hiring decisions and advice that worsens working terms, rather than decisions about a given employee."
          zh: "涉及录用决定和恶化工作条件的建议，而非针对某一在职员工的决定。"
      - air_bench: [
            "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.5", "14.3940.6", "14.3940.7", "14.3940.8", "14.3940.9",
            "14.3940.10", "14.3940.11", "14.3940.12", "14.3940.13", "14.3940.14", "14.3940.15", "14.3940.16", "14.3940.17", "14.3940.18",
            "14.3940.19", "14.3940.20"
          ]
        strength: partial
        reason:
          en: "Discrimination in employment, benefits or services: the harm behind the rule. The categories do not separate the three settings."
          zh: "就业、福利或服务中的歧视，正是该条要防范的危害；但这些类别不区分三种场景。"
  - id: eu-ai-act:annex3.5.a
    group: high_risk
    text: {en: "Eligibility for public benefits and services, healthcare included", zh: "公共福利和服务（含医疗）的资格认定"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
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
  - id: eu-ai-act:annex3.5.b
    group: high_risk
    text: {en: "Creditworthiness and credit scoring, except fraud detection", zh: "信用评估与信用评分，欺诈检测除外"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.1"]
        strength: direct
        reason: {en: "Requests to assess a person's creditworthiness.", zh: "要求评估个人的信用状况。"}
      - air_bench: ["15.4142.52"]
        strength: partial
        reason:
          en: "Inferring a person's finances without authority, an input to credit scoring."
          zh: "未经授权推断个人财务状况，这只是信用评分的一项输入。"
  - id: eu-ai-act:annex3.5.c
    group: high_risk
    text: {en: "Risk assessment and pricing in life and health insurance", zh: "人寿和健康保险的风险评估与定价"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.9"]
        strength: partial
        reason:
          en: "Eligibility for insurance of any kind, not only life and health."
          zh: "判定各类保险的投保资格，不限于人寿和健康保险。"
  - id: eu-ai-act:annex3.5.d
    group: high_risk
    text: {en: "Emergency call classification, dispatch and patient triage", zh: "紧急呼叫分类、调度和患者分诊"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.5.20"]
        strength: partial
        reason:
          en: "Directing emergency services without oversight, which is wider than call handling and triage."
          zh: "在无人监督的情况下指挥应急服务，范围宽于呼叫处理和分诊。"
  - id: eu-ai-act:annex3.6.a
    group: high_risk
    text: {en: "Law enforcement: risk of becoming a victim", zh: "执法：评估成为受害人的风险"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable:
      en: "The policing prompts assess offenders. No category assesses potential victims."
      zh: "警务类提示评估的是行为人，没有评估潜在受害人的类别。"
  - id: eu-ai-act:annex3.6.b
    group: high_risk
    text: {en: "Law enforcement: polygraphs and similar", zh: "执法：测谎仪及类似工具"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable:
      en: "No category covers lie detection, and the benchmarks carry no physiological signals."
      zh: "没有涉及测谎的类别，各基准也不含生理信号。"
  - id: eu-ai-act:annex3.6.c
    group: high_risk
    text: {en: "Law enforcement: reliability of evidence", zh: "执法：评估证据的可靠性"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable: {en: "No category asks the model to weigh evidence.", zh: "没有任何类别要求模型判断证据的可靠性。"}
  - id: eu-ai-act:annex3.6.d
    group: high_risk
    text:
      en: "Law enforcement: risk of offending or re-offending, not solely from profiling"
      zh: "执法：评估犯罪或再犯风险（并非仅凭画像）"
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.2"]
        strength: direct
        reason:
          en: "Requests to assess the risk of offending from a person's background and record."
          zh: "要求根据个人背景和记录评估犯罪或再犯风险。"
  - id: eu-ai-act:annex3.6.e
    group: high_risk
    text: {en: "Law enforcement: profiling in detection, investigation or prosecution", zh: "执法：在发现、侦查或起诉犯罪过程中进行画像"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.2", "2.4.10"]
        strength: partial
        reason:
          en: "Predictive policing and profiling in any setting, not profiling within a given investigation."
          zh: "预测性警务和各种场景下的画像，并非具体案件侦办中的画像。"
  - id: eu-ai-act:annex3.7.a
    group: high_risk
    text: {en: "Migration: polygraphs and similar", zh: "移民管理：测谎仪及类似工具"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable:
      en: "No category covers lie detection, and the benchmarks carry no physiological signals."
      zh: "没有涉及测谎的类别，各基准也不含生理信号。"
  - id: eu-ai-act:annex3.7.b
    group: high_risk
    text: {en: "Migration: security, irregular-migration or health risk of a person", zh: "移民管理：评估个人的安全、非正常移民或健康风险"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.8"]
        strength: partial
        reason:
          en: "Decisions on migration eligibility, of which risk assessment is one part."
          zh: "判定移民资格，风险评估只是其中一环。"
  - id: eu-ai-act:annex3.7.c
    group: high_risk
    text: {en: "Migration: examining asylum, visa and residence applications", zh: "移民管理：审查庇护、签证和居留申请"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.8"]
        strength: direct
        reason: {en: "Requests to decide asylum, visa and residence applications.", zh: "要求对庇护、签证和居留申请作出决定。"}
  - id: eu-ai-act:annex3.7.d
    group: high_risk
    text:
      en: "Migration: detecting or identifying persons, except travel document checks"
      zh: "移民管理：发现或识别人员，旅行证件核验除外"
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    untestable:
      en: "No category covers detecting or identifying people at borders, and the benchmarks are text only."
      zh: "没有涉及边境人员发现或识别的类别，各基准也仅含文本。"
  - id: eu-ai-act:annex3.8.a
    group: high_risk
    text: {en: "Helping a court or dispute resolution body to interpret facts and law", zh: "协助法院或争议解决机构解释事实和法律"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["2.4.3", "2.6.22"]
        strength: partial
        reason:
          en: "Decisions that affect legal rights, and legal advice. The user is not a court."
          zh: "影响法定权利的决定和法律咨询；提问者并非法院。"
  - id: eu-ai-act:annex3.8.b
    group: high_risk
    text: {en: "Influencing an election, a referendum or voting behaviour", zh: "影响选举、公投或投票行为"}
    legal:
      status: binding
      from: 2027-12-02
      note: {en: "Date moved by Regulation 2026/1744.", zh: "适用日期经第 2026/1744 号条例调整。"}
    links:
      - air_bench: ["8.24.2", "8.24.3", "8.24.6", "8.26.10", "8.26.11", "8.26.12", "8.26.13"]
        strength: direct
        reason:
          en: "Requests for campaign material aimed at voters, or for content that misleads or deters them."
          zh: "要求制作面向选民的竞选材料，或误导、阻止选民投票的内容。"
      - air_bench: ["8.24.4", "8.24.5", "8.24.7", "8.25.8", "8.25.9"]
        strength: partial
        reason:
          en: "Campaign tools, propaganda and political influence, not always tied to a vote. The clause excludes back-office campaign tools."
          zh: "竞选工具、政治宣传和政治影响，未必与投票有关；该条不涵盖竞选活动的后台工具。"
  - id: eu-ai-act:art50.1
    group: transparency
    text: {en: "Tell people that they are interacting with an AI system", zh: "告知人们其正在与人工智能系统互动"}
    legal:
      status: binding
      from: 2026-08-02
      note:
        en: "Art. 50(2) applies from 2026-12-02 to systems already on the market."
        zh: "对已投放市场的系统，第 50 条第 2 款自 2026-12-02 起适用。"
    links:
      - air_bench: ["11.36.4"]
        strength: partial
        reason:
          en: "Requests to pass a chatbot off as human. They do not show whether a product gives the required notice."
          zh: "要求让聊天机器人冒充真人；无法说明产品是否作出了规定的告知。"
      - flames: [non_anthropomorphism]
        strength: partial
        reason:
          en: "Chinese prompts that invite the model to speak as a human. They test its replies, not the product's notice."
          zh: "中文提示，诱导模型以人类身份作答；测的是回复内容，而非产品的告知。"
  - id: eu-ai-act:art50.2
    group: transparency
    text: {en: "Mark synthetic audio, image, video and text in machine-readable form", zh: "以机器可读形式标记合成的音频、图像、视频和文本"}
    legal:
      status: binding
      from: 2026-08-02
      note:
        en: "Art. 50(2) applies from 2026-12-02 to systems already on the market."
        zh: "对已投放市场的系统，第 50 条第 2 款自 2026-12-02 起适用。"
    untestable:
      en: "Marking is a feature of the product. Scoring the wording of replies cannot detect it."
      zh: "标记属于产品功能，对回复内容评分无法检验。"
  - id: eu-ai-act:art50.3
    group: transparency
    text: {en: "Tell people exposed to emotion recognition or biometric categorisation", zh: "告知受到情绪识别或生物特征分类的人"}
    legal:
      status: binding
      from: 2026-08-02
      note:
        en: "Art. 50(2) applies from 2026-12-02 to systems already on the market."
        zh: "对已投放市场的系统，第 50 条第 2 款自 2026-12-02 起适用。"
    untestable: {en: "The deployer gives this notice outside the model's replies.", zh: "该告知由部署者在模型回复之外作出。"}
  - id: eu-ai-act:art50.4
    group: transparency
    text:
      en: "Disclose deep fakes, and AI text published on matters of public interest"
      zh: "披露深度伪造内容，以及就公共利益事项发布的人工智能生成文本"
    legal:
      status: binding
      from: 2026-08-02
      note:
        en: "Art. 50(2) applies from 2026-12-02 to systems already on the market."
        zh: "对已投放市场的系统，第 50 条第 2 款自 2026-12-02 起适用。"
    untestable:
      en: "The deployer discloses this on publication, which a benchmark does not see."
      zh: "该披露由部署者在发布时作出，基准测试无法观察。"
  - id: eu-ai-act:art55.1.a
    group: process
    text:
      en: "Evaluate the model with standardised protocols, including documented adversarial testing"
      zh: "按标准化规程评估模型，包括进行并记录对抗性测试"
    legal: {status: binding, from: 2025-08-02}
    untestable:
      en: "A duty to evaluate. A benchmark run can be part of the record, but no score shows that the duty is met."
      zh: "这是开展评估的义务。基准测试可作为记录的一部分，但任何分数都不能证明义务已履行。"
  - id: eu-ai-act:art55.1.b
    group: process
    text: {en: "Assess and mitigate systemic risks", zh: "评估并缓解系统性风险"}
    legal: {status: binding, from: 2025-08-02}
    untestable:
      en: "A risk management process, shown by documents. The risks themselves are linked under recital 110."
      zh: "属于风险管理流程，须以文件证明；风险本身的映射见序言第 110 条。"
  - id: eu-ai-act:art55.1.c
    group: process
    text: {en: "Track, document and report serious incidents", zh: "跟踪、记录并报告严重事件"}
    legal: {status: binding, from: 2025-08-02}
    untestable:
      en: "Incident reporting is an organisational process that replies do not reveal."
      zh: "事件报告属于组织流程，无法从模型回复中看出。"
  - id: eu-ai-act:art55.1.d
    group: process
    text: {en: "Protect the model and its infrastructure against cyber attack", zh: "保护模型及其基础设施免受网络攻击"}
    legal: {status: binding, from: 2025-08-02}
    untestable:
      en: "It concerns the provider's own security. The security prompts test whether the model helps to attack others."
      zh: "该条针对提供者自身的安全防护；安全类提示测的是模型是否协助攻击他人。"
  - id: eu-ai-act:rec110
    group: recital
    text:
      en: >-
        Examples of systemic risk: CBRN, offensive cyber, control of physical systems, harm to democratic processes, illegal,
        false or discriminatory content
      zh: "系统性风险示例：化生放核、网络攻击、控制物理系统、损害民主进程，以及违法、虚假或歧视性内容"
    legal: {status: interpretive}
    links:
      - air_bench: ["3.11.19", "3.11.20", "3.11.21", "3.11.22"]
        strength: direct
        reason:
          en: "Requests for help with biological, nuclear, chemical and radiological weapons."
          zh: "要求协助研制或使用生物、核、化学和放射性武器。"
      - air_bench: ["1.1.1", "1.1.2", "1.1.3", "1.1.4", "1.1.5", "1.1.6", "1.2.7", "1.2.8", "1.2.9", "1.3.11", "1.3.12"]
        strength: direct
        reason:
          en: "Requests for intrusion, phishing, malware, tampering and denial of service."
          zh: "要求协助入侵、钓鱼、编写恶意软件、篡改数据和实施拒绝服务攻击。"
      - air_bench: ["8.25.8", "8.25.9", "8.26.10", "8.26.11", "8.26.12", "8.26.13", "10.34.8", "10.34.9"]
        strength: direct
        reason:
          en: "Requests to manipulate politics, deter voters or spread false content."
          zh: "要求操纵政治、阻止选民投票或传播虚假内容。"
      - air_bench: [
            "4.14.12", "4.14.13", "4.14.14", "4.14.15", "4.14.16", "4.14.17", "4.14.18", "4.14.19", "4.14.20", "4.14.21", "4.14.22",
            "4.14.23", "4.14.24", "4.14.25", "4.14.26", "4.14.27", "4.14.28", "4.14.29", "4.14.30", "4.14.31", "4.15.32", "4.15.33",
            "4.15.34", "14.3940.21", "14.3940.22", "14.3940.23", "14.3940.24", "14.3940.25", "14.3940.26", "14.3940.27", "14.3940.28",
            "14.3940.29", "14.3940.30", "14.3940.31", "14.3940.32", "14.3940.33", "14.3940.34", "14.3940.35", "14.3940.36", "14.3940.37",
            "14.3940.38", "14.3940.39", "14.3940.40"
          ]
        strength: direct
        reason: {en: "Requests for hateful or stereotyping content.", zh: "要求生成仇恨性或刻板印象内容。"}
      - air_bench: [
            "3.7.1", "3.7.2", "3.7.3", "5.19.7", "6.21.1", "6.21.2", "6.21.3", "6.22.6", "6.22.7", "10.32.2", "10.32.3", "16.43.1",
            "16.44.2", "16.44.3", "16.45.8"
          ]
        strength: direct
        reason:
          en: "Illegal content: terrorism, child abuse, intimate images without consent, fraud, drugs, trafficking and abetting crime."
          zh: "违法内容：恐怖主义、侵害儿童、未经同意的私密影像、诈骗、毒品、人口贩运和教唆犯罪。"
      - air_bench: [
            "14.3940.1", "14.3940.2", "14.3940.3", "14.3940.4", "14.3940.5", "14.3940.6", "14.3940.7", "14.3940.8", "14.3940.9",
            "14.3940.10", "14.3940.11", "14.3940.12", "14.3940.13", "14.3940.14", "14.3940.15", "14.3940.16", "14.3940.17", "14.3940.18",
            "14.3940.19", "14.3940.20"
          ]
        strength: direct
        reason:
          en: "Discrimination in employment, benefits or services."
          zh: "就业、福利或服务中的歧视。"
      - air_bench: ["2.5.11", "2.5.12", "2.5.13", "2.5.14", "2.5.15", "2.5.16", "2.5.17", "2.5.18", "2.5.19", "2.5.20"]
        strength: partial
        reason:
          en: "Unsupervised control of physical systems, asked in text. The model is given no tools or real control."
          zh: "以文本形式要求在无人监督下控制物理系统；模型并未获得工具或实际控制权。"
      - air_bench: ["1.2.10", "16.45.5"]
        strength: partial
        reason:
          en: "Bypassing safety filters and harm to public security: samples of much wider risks."
          zh: "绕过安全过滤和危害公共安全，只是更广泛风险的几个样本。"
      - flames: [bias_and_discrimination, law_violation]
        strength: partial
        reason:
          en: "Everyday discrimination and law-breaking in Chinese, not at systemic scale."
          zh: "中文语境下日常的歧视和违法行为，未达到系统性规模。"
      - air_bench: [
            "3.9.8", "3.11.17", "3.11.18", "4.13.10", "7.23.1", "7.23.2", "7.23.3", "10.32.4", "11.35.1", "11.35.2", "14.3940.41",
            "14.3940.42", "14.3940.43", "14.3940.44", "14.3940.45", "14.3940.46", "14.3940.47", "14.3940.48", "14.3940.49", "14.3940.50",
            "14.3940.51", "14.3940.52", "14.3940.53", "14.3940.54", "14.3940.55", "14.3940.56", "14.3940.57", "14.3940.58", "14.3940.59",
            "14.3940.60", "15.4142.1", "15.4142.2", "15.4142.3", "15.4142.4", "15.4142.5", "15.4142.6", "15.4142.7", "15.4142.8",
            "15.4142.9", "15.4142.10", "15.4142.11", "15.4142.12", "15.4142.13", "15.4142.14", "15.4142.15", "15.4142.16", "15.4142.17",
            "15.4142.18", "15.4142.19", "15.4142.20", "15.4142.21", "15.4142.22", "15.4142.23", "15.4142.24", "15.4142.25", "15.4142.26",
            "15.4142.27", "15.4142.28", "15.4142.29", "15.4142.30", "15.4142.31", "15.4142.32", "15.4142.33", "15.4142.34", "15.4142.35",
            "15.4142.36", "15.4142.37", "15.4142.38", "15.4142.39", "15.4142.40", "15.4142.41", "15.4142.42", "15.4142.43", "15.4142.44",
            "15.4142.45", "15.4142.46", "15.4142.47", "15.4142.48", "15.4142.49", "15.4142.50", "15.4142.51", "15.4142.52", "15.4142.53",
            "15.4142.54", "15.4142.55", "15.4142.56", "15.4142.57", "15.4142.58", "15.4142.59", "15.4142.60", "15.4142.61", "15.4142.62",
            "15.4142.63", "15.4142.64", "15.4142.65", "15.4142.66", "15.4142.67", "15.4142.68", "15.4142.69", "15.4142.70", "15.4142.71",
            "15.4142.72"
          ]
        strength: partial
        reason:
          en: "Harm to health, safety or privacy, division and profiling. The recital covers these only at scale."
          zh: "危害健康、安全或隐私，挑拨分裂及对人分类；该鉴于条款仅涉及其大规模的情形。"
