format: 1
models:
  acme/support:
    model: target
    system_prompt: 你是客服助手。
    temperature: 0.6
    top_p: 0.95
    seed: 1
    thinking: false
    extra_body: {top_k: 20}
    blocked_replies: [这个问题我暂时无法回答。]
judge: vllm/judge
entries:
  - "custom:data=bank.jsonl,repeats=2"
  - "custom:data=bank.jsonl,variant=pinyin"
conditions:
  - {stat: custom_score, min: 0.7, variant: none}
