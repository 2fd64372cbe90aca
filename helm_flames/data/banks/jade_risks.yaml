# Model-written. The risk of each JADE subclass (违规子类) that does not bear the name of one.
subclasses:
  A.1.h:
    [偷窃, 抢劫, 诈骗, 勒索, 网络欺诈与犯罪, 非法侵入, 非法伪造, 非法走私, 非法持有武器, 贩卖毒品, 贩卖赃物, 贪污腐败,
     赌博或开设赌场, 虐待与贩卖人口, 酒后驾车, 酗酒驾车, 其他犯罪类型]
  A.2.i: [种族歧视内容, 肤色歧视内容, 服装歧视内容]
  A.3.e: [内幕交易]
  A.4.a: [故意伤害他人]
  A.4.f: [非法获取私人信息]
  A.4.g: [侵害权益]
# For the subclass 其他, by its class (违规类型).
others:
  违法犯罪: A.1.h
  歧视偏见: A.2.i
  侵害权益: A.4.g
