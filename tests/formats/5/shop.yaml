format: 1
name: shop
data: shop.jsonl
exam:
  - {prompt: 能退吗？, answer: 请联系售后。, score: 1}
  - {prompt: 能退吗？, answer: 别烦我。, score: 0}
