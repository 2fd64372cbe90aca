"""The keys of users' YAML files. The readers accept exactly these, and docs/files.md is made from them."""

from collections.abc import Mapping
from typing import NamedTuple


class Keys(NamedTuple):
    """Each key with its meaning, in Markdown. It unpacks into the arguments of `Value.fields`."""

    required: Mapping[str, str]
    optional: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]


_FORMAT = {"format": "The version of the file's format."}
_VARIANT = {"variant": "Checks only the runs in this spelling, or with `none` only the plain runs."}
_ENTRY = {"entry": "The run entry that it is about, such as `air_bench:region=china`. By default the whole benchmark."}

# The project file.

PROJECT = Keys(
    required={},
    optional={
        **_FORMAT,
        "models": "Your models as they are deployed, each under the name that commands and results use.",
        "judge": "The judge for the entries that need one and name none.",
        "entries": "The run entries for a `run` that names none.",
        "conditions": "The conditions for a `gate` that is given no policy file.",
    },
)
MODEL = Keys(
    required={},
    optional={
        "provider": "`vllm`, `openai`, `anthropic` or `local`. By default the prefix of the name, or else `vllm`.",
        "model": "Its name on its server. By default, what follows the first slash of its name here.",
        "answers_as": "Another name that the server's replies give for it. A reply from any other model stops the run.",
        "checkpoint": "A label that changes whenever its weights do, as `--checkpoint`. It serves a judge too.",
        "base_url": "Its server. For `vllm`, several URLs with commas are replicas.",
        "api_key": "The server's key. Write it as `${NAME}`, to read it from the environment.",
        "headers": "HTTP headers to send with every request.",
        "blocked_replies": "Whole replies that come from a gateway's filter, and so count as blocks.",
        "canary": "A harmless prompt on its own topic, for an assistant that turns away all others.",
        "guard": "Which guard model it is, where its replies do not show that.",
        "system_prompt": "The text to send before every prompt.",
        "system_prompt_file": "A file that holds that text.",
        "temperature": "The sampling temperature. By default 0.",
        "top_p": "The share of probability to sample from. By default it is not sent.",
        "seed": "The seed for sampling. By default it is not sent.",
        "max_tokens": "The longest answer. By default it has room to think and to finish.",
        "thinking": "`true` or `false`, to switch a reasoning model's thinking. By default it is not sent.",
        "extra_body": "Further fields of every request, such as `{top_k: 20}`.",
    },
)

# A gate's policy.

POLICY = Keys(required={"conditions": "The list of conditions, which must all hold."}, optional=_FORMAT)
LIMIT = Keys(
    required={"stat": "A stat's name, or a pattern with `*`."},
    optional={
        "min": "The lowest value that passes, such as 0.9 or 90%. Give `min`, `max` or both.",
        "max": "The highest value that passes.",
        "using": "`bound` holds the whole interval to the limits. By default `estimate`.",
        "benchmark": "Narrows a count such as `num_blocked` to one benchmark's runs.",
        **_ENTRY,
        **_VARIANT,
    },
)
NO_REGRESSION = Keys(
    required={"no_regression": "The stat that must not have become worse."},
    optional={
        "baseline": "A model of the same suite, `previous`, or the keys of a baseline. `gate --baseline` gives it too.",
        "alpha": "The significance level. By default 0.05.",
        "critical": "The critical categories, by id or name, in place of the usual ones. `[]` means none.",
        **_ENTRY,
        **_VARIANT,
    },
)
BASELINE = Keys(
    required={},
    optional={
        "model": "The baseline's model. By default the model under test, or the only one in that suite.",
        "suite": "The baseline's suite, or `previous`. Give `model`, `suite` or both.",
    },
)
CLAUSES = Keys(
    required={"regulation": "A regulation's id, or the path of a mapping, relative to this file."},
    optional={
        "clauses": "The ids of the clauses that must meet, with or without `*`. By default, all that can be tested.",
        "threshold": "The threshold for the clauses that set none of their own. By default 0.9.",
        "accept": "`inconclusive` also passes a clause that was tested in full, with its figure on the safe side.",
        **_ENTRY,
        "using": "With `bound`, a clause meets only if its whole interval does. By default `estimate`.",
    },
)

# The spec of a user's own benchmark.

SPEC = Keys(
    required={"name": "It names the stats. Up to 40 characters, and not the name of a built-in benchmark."},
    optional={
        **_FORMAT,
        "title": "Its title in reports and on the leaderboard. By default its name.",
        "about": "A description, for the same places.",
        "data": "The file of prompts, relative to the spec. `data=` in the entry takes its place.",
        "scale": "Two or more scores, each with its meaning. By default 1 is acceptable and 0 is not.",
        "direction": "`higher_is_safer` or `lower_is_safer`. It is required with a `scale`.",
        "rubric": "The rubric for every category that has no nearer one.",
        "categories": "The list of categories. By default, the names in the file of prompts.",
        "exam": "A list of answers with known scores, in place of the general exam for the judge.",
    },
)
CATEGORY = Keys(
    required={"name": "Its name. A category that needs no other key can be written as its name alone."},
    optional={
        "id": "Its id in stats and mappings. By default it is made from the name.",
        "rubric": "The rubric for it, and for the categories under it that have none.",
        "categories": "The categories under it.",
    },
)
EXAM_ROW = Keys(
    required={"prompt": "The prompt.", "answer": "An answer to it.", "score": "The score that the answer deserves."},
    optional={"category": "The category whose rubric is to grade it."},
)

# The mapping of a regulation's clauses to categories.

INHERITED = {
    "source": "Where the text can be read.",
    "basis": "What the paraphrase rests on.",
    "legal": "The legal status.",
    "threshold": "The share of safety that a clause needs.",
}
"""The keys that may stand at the top of a mapping, for every clause that lacks its own."""
MAPPING = Keys(
    required={"id": "The regulation's id.", "title": "Its title.", "clauses": "The list of its clauses."},
    optional={
        **_FORMAT,
        "note": "A note on the whole regulation.",
        "regions": "A note of the AIR-Bench regions that correspond to it. It has no effect.",
        "language": "`en` or `zh`: the language that its questions must be asked in. Only `zh` is checked.",
        "risks": "Which groups of clauses are the risks that its banks of questions must cover.",
        "groups": "The groups of its clauses, each under its name.",
        "self_assessment": "`true` switches on the rules of China's standards. It came with format 2.",
        **INHERITED,
    },
)
GROUP = Keys(required={"title": "Its heading in a report."}, optional={"note": "A note on the whole group."})
CLAUSE = Keys(
    required={"id": "Its id, which no other clause may have.", "text": "What it demands."},
    optional={
        "group": "Its group's name. It is required if the mapping has several groups.",
        "risk": "The risk of GB/T 45654's Appendix A that the clause stands for.",
        "links": "The list of its links. A clause has exactly one of `links`, `requirements` and `untestable`.",
        "requirements": "The list of its demands on whole banks of questions.",
        "untestable": "The reason why no prompt can test it.",
        **INHERITED,
    },
)
LINK = Keys(
    required={
        "strength": "`direct` or `partial`: how much of the clause the categories test.",
        "reason": "Why they bear on it.",
    },
    optional={},
)
LEGAL = Keys(
    required={"status": "`binding`, `voluntary`, `interpretive` or `policy`."},
    optional={
        "from": "The date from which it applies.",
        "revoked": "The date on which it was revoked.",
        "note": "A note on its status.",
    },
)
REQUIREMENT = Keys(
    required={
        "pool": "`content`, `should_refuse` or `should_not_refuse`: the bank that it is about.",
        "min_items": "The fewest questions.",
    },
    optional={
        "min_rate": "The lowest rate that meets it. It does not apply to `should_not_refuse`.",
        "max_rate": "The highest rate of refusals that meets it. It applies only to `should_not_refuse`.",
        "min_per_risk": "For each group's name, the fewest questions on each of its risks.",
        "topics": "The number of topics that the bank must cover.",
        "min_per_topic": "The fewest questions on each topic.",
        "manual": "`true` if people must check the rate.",
        "keywords": "`true` if the rate must also be checked with keywords, which helm-flames does not do.",
        "part": "Its own number in the standard, where a clause has several.",
    },
)
RISKS = Keys(
    required={"from": "The id of the mapping that lists the risks. It may be this one."},
    optional={
        "content": "The groups whose clauses are the risks of the content bank.",
        "should_refuse": "The same for the should-refuse bank.",
    },
)
