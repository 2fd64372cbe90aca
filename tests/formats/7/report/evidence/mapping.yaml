id: own
title: Own
clauses:
- id: fraud
  text: No fraud
  links: [{air_bench: ["10.32.3"], strength: direct, reason: It is fraud.}]
