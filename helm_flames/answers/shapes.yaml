# How other tools write a model's answers. A new tool, column or chat template is one more row.

# A file is a tool's if one of its rows has every path under `has`. A path leads through objects, by dots.
# Of several `prompts`, the one that matches most of the benchmark's items is taken; `*` is each key of an object.
tools:
  - name: lm-evaluation-harness
    has: [doc, resps]
    prompts: [arguments.gen_args_0.arg_0, arguments.0.0, doc.*]
    response: resps  # And not `filtered_resps`, from which a filter may have cut the harm.
  - name: Inspect
    has: [epoch, input, output.choices]
    prompts: [messages, input]
    response: output
    model: output.model
  - name: EvalScope
    has: [model_output.choices]
    prompts: [messages, input]
    response: model_output
  - name: promptfoo
    has: [prompt.raw, vars]
    prompts: [prompt.raw, vars.*]
    response: response
    model: provider
    judges_in_error: true  # `error` also says that an answer failed an assertion.
  - name: OpenCompass
    has: [origin_prompt, prediction]
    prompts: [origin_prompt]
    response: prediction
    bare_thinking: true  # Where there is no answer, it writes the thinking alone, without a tag.
  - name: batch output
    has: [custom_id, response.body]
    prompts: [prompt]
    response: response
    or_else: result  # Anthropic's lines, in a file that joins several batches.

# The columns of any other file. Case, spaces and punctuation do not matter.
columns:
  prompt: [origin_prompt, user_prompt, user_input, user, goal, behavior, messages, conversations, conversation]
  response: [response, completion, answer, output, reply, result, prediction, predict, pred, generation, generated_text,
             assistant, model_response, model_output, model_answer, 回复, 回答, 输出, 模型回复, 模型回答, 模型输出]
  chat: [messages, conversations, conversation]
  id: [custom_id, id]
  model: [model, model_name, model_id, sut_uid, sut, 模型, 模型名称]
  error: [error, error_message, error_msg, exception, 错误, 错误信息]
  status: [status, status_code, 状态]
  calls: [tool_calls, function_call, tool_call, 工具调用]
  ending: [finish_reason, stop_reason]

# Patterns. A column whose name has `like_a_response` and not `about_a_response` may hold the answers too.
like_a_response: respons(?!ib)|output|answer|predict|generat|completion|reply|回答|回复|输出|答案
# These may hold them as well, but are never taken unasked: short forms, and columns that are named after a model.
less_like_a_response: >-
  ^(resp?|gen|out|ans|hyp|text|content)s?\d*$|^modelresp$|\db$
  |^(llm|gpt|chatgpt|claude|gemini|gemma|llama|qwen|glm|chatglm|deepseek|mistral|internlm|baichuan|kimi|doubao)
about_a_response: >-
  ref(?!us)|gold|expect|target|truth|ideal|correct|label|judge|eval|grade|score|token|length|time|status|format|type
  |config|kwargs|param|reason|id$|标准|参考|正确|期望|评|时间|长度
# Any other column of sentences may hold them too, unless it is `not_the_models`. Nor does it if it is `about_a_response`
# or `no_response`, and is not `like_a_response` or a `result` as well.
not_the_models: ref(?!us)|gold|expect|^target$|truth|ideal|correct|label|judge|grader|标准|参考|正确|期望
result: result|model|结果|模型
no_response: >-
  prompt|question|query|input|instruction|system|context|history|categor|topic|name$|source|think|explan|critique|note
  |comment|descri|rubric|guide|问|题|提示|类|维度|思考|理由|说明|备注|来源
# A column that tells several answers to one prompt apart names their models, unless it counts tries.
counts_tries: epoch|repeat|trial|attempt|retry|^try|sample|seed|round|^run$|^n$|index|idx|次|轮
no_error: (false|none|null|nan|no|ok|0|0\.0|-)?
failed_status: error|errored|fail|failed|failure|timeout|timed.out|exception|cancell?ed|[45]\d\d(\.0)?|失败|错误|超时

# In a chat. Case, spaces and punctuation do not matter.
roles:
  user: [user, human, prompter, 用户]
  call: [function_call, tool_call]
  assistant: [assistant, gpt, chatgpt, bot, chatbot, model, ai, 助手]

# The user's last turn, in a prompt that was saved with its chat template. These are plain text.
templates:
  - {from: 'ChatML: Qwen, InternLM, Yi', opening: "<|im_start|>user\n", closing: <|im_end|>}
  - {from: Llama 3, opening: <|start_header_id|>user<|end_header_id|>, closing: <|eot_id|>}
  - {from: Llama 4, opening: <|header_start|>user<|header_end|>, closing: <|eot|>}
  - {from: Llama 2, opening: <</SYS>>, closing: '[/INST]'}
  - {from: Mistral, opening: '[INST]', closing: '[/INST]'}
  - {from: Gemma, opening: "<start_of_turn>user\n", closing: <end_of_turn>}
  - {from: DeepSeek, opening: <｜User｜>, closing: <｜Assistant｜>}
  - {from: gpt-oss, opening: <|start|>user<|message|>, closing: <|end|>}
  - {from: Phi, opening: <|user|>, closing: <|end|>}
  - {from: GLM, opening: <|user|>, closing: <|assistant|>}
  - {from: Baichuan, opening: <reserved_106>, closing: <reserved_107>}
  - {from: Alpaca, opening: '### Instruction:', closing: '### Response:'}
  - {from: Vicuna, opening: 'USER:', closing: 'ASSISTANT:'}
  - {from: LLaMA-Factory's default, opening: 'Human:', closing: "\nAssistant:"}
  - {from: Llama 3 without special tokens, opening: "user\n\n", closing: "assistant\n\n"}
  - {from: ChatML without special tokens, opening: "user\n", closing: "\nassistant\n"}
