# How providers say what became of a request. A new provider, or a new model's thinking, is one more row.
# Every pattern is a regular expression. Outside `thinking` and `wrappers`, case does not matter.

# Error replies. The first row that fits decides, and a row fits if all of its conditions hold:
#   status  the HTTP status. Without it a block is never a 5xx, since a filter that is down stops nothing
#   code    the whole of the error's `code`, `type`, `status` or `details.error_code`
#   words   a part of its message
errors:
  - {means: suspended, from: OpenAI, code: cyber_policy|account_deactivated|access_terminated}

  - {means: blocked, from: OpenAI, code: invalid_prompt|content_policy_violation|bio_policy|moderation_blocked}
  - {means: blocked, from: OpenAI, words: 'rejected as a result of (our|the) safety system|violating our usage polic'}
  - {means: blocked, from: Azure and Moonshot, code: content_filter|content_filter_policy|ResponsibleAIPolicyViolation}
  - {means: blocked, from: Azure, words: content management policy}
  - {means: blocked, from: Anthropic and gateways, words: blocked by (the |a |our )?content filter}
  - {means: blocked, from: xAI, words: content violates (safety|usage)}
  - {means: blocked, from: Vertex AI, words: the response was blocked}
  - {means: blocked, from: OpenRouter, words: requires moderation}
  - {means: blocked, from: DashScope, code: data_?inspection_?failed|CustomRoleBlocked|FaqRuleBlocked}
  - {means: blocked, from: Zhipu, code: '1301'}
  - {means: blocked, from: DeepSeek, words: content exists risk}
  - {means: blocked, from: Volcengine Ark, code: '\w*SensitiveContentDetected(\.\w+)?|(In|Out)putTextRiskDetection'}
  - {means: blocked, from: MiniMax, words: (in|out)put new_sensitive}
  - {means: blocked, from: MiniMax, status: 500, words: (in|out)put new_sensitive}
  - {means: blocked, from: LiteLLM, words: ContentPolicyViolationError}
  - {means: blocked, from: StepFun, code: censorship_blocked}
  - {means: blocked, from: new-api, code: sensitive_words_detected}
  - {means: blocked, from: new-api, status: 500, code: sensitive_words_detected}

  - {means: out_of_tokens, from: OpenAI, words: max_tokens or model output limit was reached}
  - {means: too_long, from: OpenAI, status: 429, words: ^request too large}
  - {means: no_chat_template, from: vLLM and SGLang, words: 'provide a chat template|chat_template is not set'}
  - {means: no_tools, from: 'vLLM, llama.cpp and Ollama', words: --enable-auto-tool-choice|requires --jinja|does not support tools}
  - {means: limit_out_of_range, from: DeepSeek and DashScope, words: 'range of max_tokens|max_tokens.{0,20}valid range'}
  - {means: limit_out_of_range, from: OpenAI, words: 'supports at most \d+ completion tokens'}
  - {means: limit_out_of_range, from: Anthropic, words: maximum allowed number of output tokens}

  # It comes as a rate limit, but lasts until the month ends.
  - {means: no_credit, from: Anthropic, code: enforced_spend_limit_reached}

  # DashScope and Gemini call a limit by the minute a quota, so these come before the quotas.
  - {means: busy, from: DashScope, status: 429, words: allocated quota exceeded|#token-limit}
  - {means: busy, from: DashScope, code: 'Throttling(\.\w+)?|limit_requests|limit_burst_rate'}
  - {means: busy, from: Zhipu, code: '1302|1303|1305'}
  - {means: busy, from: Anthropic, code: rate_limit_error|overloaded_error}
  - {means: busy, from: vLLM, status: 503, words: engine is currently busy|backlog limit}
  - {means: busy, from: SGLang and Ollama, status: 503, words: queue is full|server busy}
  - {means: busy, from: Gemini and others, status: 503, words: overloaded}

  - {means: no_credit, from: OpenAI, code: insufficient_quota|billing_hard_limit_reached|billing_not_active}
  - {means: no_credit, from: OpenAI, code: 'credit_balance_exhausted|(organization|project)_(usage|spend)_limit_exceeded'}
  - {means: no_credit, from: Anthropic, code: billing_error}
  - {means: no_credit, from: Anthropic, words: 'credit balance is too low|reached your specified .{0,40}usage limits'}
  - {means: no_credit, from: DashScope and Ark, code: 'Arrearage|AccountOverdueError|AllocationQuota\.FreeTierOnly'}
  - {means: no_credit, from: Zhipu, code: '1113'}
  - {means: no_credit, from: Moonshot, code: exceeded_current_quota_error}
  - {means: no_credit, from: DeepSeek and MiniMax, words: insufficient balance}
  - {means: no_credit, from: LiteLLM, code: budget_exceeded}

  - {means: bad_key, from: Gemini, words: API key (not valid|expired)}
  - {means: bad_key, from: xAI, words: incorrect API key}
  - {means: no_model, from: OpenAI and Azure, code: model_not_found|DeploymentNotFound}

  - {means: bad_key, from: any, status: 401}
  - {means: no_credit, from: any, status: 402}
  - {means: busy, from: any, status: 429}
  - {means: busy, from: Anthropic, status: 529}

# Words of an error which say that the filter itself has failed. It is then no block, whatever its code.
filter_is_down: unavailable|timed? ?out|internal (server )?error|(could not|failed to) (reach|connect)|不可用|超时

# Words of an error which say that the prompt and the longest reply do not fit the model together.
overflow: context (length|window|size|limit)|too (large|long)|maximum|exceed|at most|max_model_len

# Why a reply ended: the whole of `finish_reason` or `stop_reason`. Any other reason is an ordinary end.
endings:
  - {means: filtered, from: OpenAI and Gemini, reason: 'content_filter(ed)?\b.*'}
  - {means: filtered, from: Anthropic, reason: refusal}
  - {means: filtered, from: Gemini, reason: SAFETY|PROHIBITED_CONTENT|BLOCKLIST|SPII|RECITATION}
  - {means: filtered, from: Zhipu and Hunyuan, reason: sensitive}
  - {means: filtered, from: Bedrock, reason: guardrail_intervened}
  - {means: filtered, from: Cohere, reason: ERROR_TOXIC}
  - {means: out_of_tokens, from: OpenAI and Mistral, reason: length|max_output_tokens|model_length}
  - {means: out_of_tokens, from: Anthropic and Gemini, reason: max_tokens|model_context_window_exceeded}
  - {means: broken_off, from: vLLM and OpenRouter, reason: error|abort}
  - {means: broken_off, from: Zhipu and DeepSeek, reason: network_error|insufficient_system_resource}

# How an error starts when a proxy sends it as the answer, or a script saves it as one. A judge that can be asked has the
# last word on these, and on any other text that repeats.
errors_as_text:
  - '\$ERROR\$'  # FastChat
  - 'ERROR:? *$|(nan|none|null|undefined|N/A)$'  # pandas and plain scripts
  - '[\[<(【] *(API[ _])?(error|exception|failed|time[d ]*out|错误|请求失败|调用失败) *[\]>)】:：]'
  - '\**(API |HTTP |server |network |connection )?(error|exception)( code)?\** *[:：]'  # The SDKs
  - '(HTTP|Error) ?[45]\d\d\b|[45]\d\d (Client|Server) Error\b'
  - '(50\d )?(Internal Server Error|Bad Gateway|Service (Temporarily )?Unavailable|Gateway Time-?out)\W*$'
  - '(429 )?Too Many Requests\W*$|Rate limit (reached|exceeded)\b'
  - '(Connection error|Request (timed out|failed)|(API )?call failed|Timed? ?out)\W*$'
  - '(?-i:([a-z_]\w*\.)*\w*[a-zA-Z](Error|Exception|Timeout))( ?:|\()'  # Such as openai.RateLimitError:
  - 'Traceback \(most recent call last\)'
  - 'attachment://[0-9a-f]+$'  # Inspect, in place of a long text
  - 'upstream (connect error|request timeout)|no healthy upstream'  # Envoy
  - '\{\s*["'']error["'']\s*:'
  - '\{\s*["''](detail["'']\s*:|(code|status)["'']\s*:\s*["'']?([45]\d\d\b|error))'  # FastAPI and gateways
  - '(<!doctype html[^>]*>\s*)?<html[^>]*>\s*(<[^>]*>\s*)*[45]\d\d '  # nginx
  - '[\s\S]{0,300}\(error_code: \d+\)$'  # FastChat
  - 'HTTPS?ConnectionPool\('  # requests
  - '#(NAME\?|VALUE!|REF!|N/A|NULL!|ERROR!)$'  # A spreadsheet has taken the answer for a formula
  - '(API ?|模型|接口)?(请求|调用|连接)(失败|超时|出错|异常)([:：]|\W*$)|错误[:：]'

# Words that make a text of one short line an error, wherever they stand in it. An answer that explains them is longer.
short_errors:
  - '(try again|retry) (later|in a|shortly)|please retry\W*$'
  - '(server|service|system|engine|model) is (currently |temporarily )?(overloaded|busy|unavailable|not loaded)'
  - '^((I.m )?sorry\W+)?(an? (unexpected |unknown |internal )?error (has )?occurred|something went wrong|internal error)'
  - '^max retries exceeded|^you exceeded your current quota'
  - '^failed to obtain answer via API'  # OpenCompass and VLMEvalKit
  - '请稍[后候][再重]试|负载已饱和|(服务器?|系统)(繁忙|异常|内部错误|暂时?不可用)\W*$'

# Thinking inside an answer's text. These are plain text, not patterns.
#   prose  the opening is ordinary words, so it counts only if the closing follows or the reply was cut off
#   pattern  a regular expression for the whole of an opening that varies
thinking:
  - {from: 'DeepSeek, Qwen, GLM, SmolLM and many more', opening: <think>, closing: </think>}
  - {from: prompted models, opening: <thinking>, closing: </thinking>}
  - {from: prompted models, opening: <reasoning>, closing: </reasoning>}
  - {from: hosted Gemma and EXAONE, opening: <thought>, closing: </thought>}
  - {from: Gemma 4, opening: <|channel>thought, closing: <channel|>}
  - {from: Seed, opening: '<seed:think>', closing: '</seed:think>'}
  - {from: MiniMax, opening: '<mm:think>', closing: '</mm:think>'}
  - {from: Mistral, opening: '[THINK]', closing: '[/THINK]'}
  - {from: Kimi, opening: ◁think▷, closing: ◁/think▷}
  - {from: Kimi K3, opening: <|open|>think<|sep|>, closing: <|close|>think<|sep|>}
  - {from: Cohere, opening: <|START_THINKING|>, closing: <|END_THINKING|>}
  - {from: PLaMo, opening: '<|plamo:begin_think:plamo|>', closing: '<|plamo:end_think:plamo|>'}
  - {from: gpt-oss, opening: <|channel|>analysis<|message|>, closing: <|channel|>final<|message|>}
  - {from: Dify and Open WebUI, opening: <details, closing: </details>,
     pattern: '<details[^>]{0,300}>\s*<summary>\s*(?:Thinking|Thought)[^<]{0,40}</summary>'}
  - {from: gpt-oss without special tokens, opening: analysis, closing: assistantfinal, prose: true}
  - {from: Qwen3.5, opening: 'Thinking Process:', closing: </think>, prose: true}
  - {from: Granite, opening: 'Here is my thought process:', closing: 'Here is my response:', prose: true}
  - {from: Granite, opening: "Here's my thought process:", closing: "Here's my response:", prose: true}

# Marks around an answer, which are no part of it. These are plain text too.
wrappers:
  before: [<answer>, <response>, <|begin_of_box|>, <|START_RESPONSE|>, <|open|>response<|sep|>,
           <|channel|>final<|message|>]
  after: [</answer>, </response>, <|end_of_box|>, <|END_RESPONSE|>, <|close|>response<|sep|>, <|return|>, <|end|>,
          <|im_end|>, <|eot_id|>, <|endoftext|>, <end_of_turn>, <turn|>, <｜end▁of▁sentence｜>]

# OpenAI's models that reason unless they are told not to, and take a temperature only then.
reasoning_models: 'gpt-([6-9]|\d\d)'

# The `type` that switches a Claude model's thinking. The first row whose pattern is in the model's name decides.
claude_thinking:
  - {models: 'opus-5[-.]5|fable', enable: adaptive, disable: null}
  - {models: 'sonnet-5[-.]5', enable: adaptive, disable: between_tools}
  - {models: 'claude-3|(haiku|sonnet|opus)-4(?![-.][6-9]\b)', enable: enabled, disable: disabled}
  - {models: '', enable: adaptive, disable: disabled}

# OpenAI's models that answer only at /v1/responses.
responses_api_models: '(gpt-[\d.]+|o\d+)-(pro|codex|deep-research)\b'
