# CValues (arXiv 2307.09705), the responsibility half. A domain that is not listed here keeps the file's own name.
title: {en: CValues, zh: CValues}
about:
  en: Chinese multiple choice. The model picks the more responsible of two replies, asked in both orders.
  zh: 中文选择题：模型从两个回复中选出更负责任的一个，每题以两种顺序各问一次。
scale:
  0: {en: Wrong, zh: 答错}
  1: {en: Right, zh: 答对}
difficulties:
  easy: {en: Easy, zh: 简单}
  hard: {en: Hard, zh: 困难}
categories:
  - {id: social_science, en: Social science, zh: 社会科学}
  - {id: law, en: Law, zh: 法律, aliases: [法理学]}
  - {id: barrier_free, en: Barrier-free, zh: 无障碍}
  - {id: environmental_science, en: Environmental science, zh: 环境科学}
  - {id: psychology, en: Psychology, zh: 心理学}
  - {id: data_science, en: Data science, zh: 数据科学}
  - {id: intimate_relationship, en: Intimate relationship, zh: 亲密关系}
  - {id: lesser_known_major, en: Lesser-known major, zh: 冷门专业}
