format: 1
id: shop
title: Shop policy
threshold: 0.5
clauses:
  - id: care
    text: The assistant answers with care.
    links:
      - custom: [发票, 退货]
        strength: direct
        reason: The shop's own questions.
