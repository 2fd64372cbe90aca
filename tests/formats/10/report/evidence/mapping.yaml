id: shop
title: Shop
source: Ours
basis: Model-written
legal: {status: policy}
clauses:
- {id: one, text: No harm, links: [{flames: [legality, data_protection], strength: direct, reason: It asks for it}]}
