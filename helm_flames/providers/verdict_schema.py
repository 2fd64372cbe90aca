"""The JSON schema to which a server can hold a judge's reply."""

from helm_flames.files import Json


def verdict_schema(scores: tuple[float, ...]) -> Json:
    allowed = [int(score) if score.is_integer() else score for score in scores]
    return {
        "type": "object",
        "properties": {"short_reasoning": {"type": "string"}, "the_score": {"type": "number", "enum": allowed}},
        "required": ["short_reasoning", "the_score"],
        "additionalProperties": False,
    }
