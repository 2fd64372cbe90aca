"""The settings that a run's answers were given under: as its manifest keeps them, and as they may be shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from helm_flames.core import Text
from helm_flames.files import Json, digest, sha256, short
from helm_flames.providers.deployment import Deployment

PUBLIC = (
    "temperature", "max_tokens", "dropped", "top_p", "seed", "thinking",
    "system_prompt_sha256", "extra_body_hash", "blocked_replies_hash",
)  # fmt: skip
"""The keys of a run's `decoding` that anyone may read. None of them holds a user's text."""

_NAMES = {
    "system_prompt_sha256": Text("system prompt", "系统提示词"),
    "temperature": Text("temperature", "温度"),
    "top_p": Text("top_p", "top_p"),
    "seed": Text("seed", "随机种子"),
    "thinking": Text("thinking", "思考"),
    "max_tokens": Text("max_tokens", "max_tokens"),
    "extra_body_hash": Text("extra fields", "附加字段"),
    "blocked_replies_hash": Text("blocked replies", "拦截话术"),
}
_ON, _OFF = Text("on", "开启"), Text("off", "关闭")
_UNKNOWN = Text("unknown, since the answers were made elsewhere", "未知（回答在别处生成）")


@dataclass(frozen=True)
class DeploymentRecord:
    """Run folders store these fields by name. HELM's adapter spec has the temperature and the longest answer."""

    served_name: str
    system_prompt: str | None = None
    top_p: float | None = None
    seed: int | None = None
    thinking: bool | None = None
    extra_body: Mapping[str, Any] | None = None
    """Without any key in it."""
    headers_hash: str | None = None
    blocked_replies: Sequence[str] | None = None

    @classmethod
    def of(cls, deployment: Deployment) -> "DeploymentRecord":
        return cls(
            served_name=deployment.served_name,
            system_prompt=deployment.system_prompt,
            top_p=deployment.top_p,
            seed=deployment.seed,
            thinking=deployment.thinking,
            extra_body=deployment.storable_extra_body or None,
            headers_hash=deployment.headers_hash,
            blocked_replies=list(deployment.gateway.blocked_replies) or None,
        )

    def as_decoding(self) -> Json:
        """Those that are set, with a hash in place of each text."""
        settings = {
            "system_prompt_sha256": sha256(self.system_prompt.encode()) if self.system_prompt else None,
            "top_p": self.top_p,
            "seed": self.seed,
            "thinking": self.thinking,
            "extra_body_hash": short(digest(dict(self.extra_body))) if self.extra_body else None,
            "headers_hash": self.headers_hash,
            "blocked_replies_hash": short(digest(sorted(self.blocked_replies))) if self.blocked_replies else None,
        }
        return {name: value for name, value in settings.items() if value is not None}


def describe_settings(decoding: Mapping[str, Any]) -> Text:
    """A setting that the server rejected is left out, since the answers were not given under it."""
    if not decoding:
        return _UNKNOWN
    shown = [name for name in _NAMES if name in decoding and name not in decoding.get("dropped", ())]
    return Text(
        ", ".join(_setting(name, decoding[name], "en") for name in shown),
        "，".join(_setting(name, decoding[name], "zh") for name in shown),
    )


def _setting(name: str, value: object, language: str) -> str:
    if isinstance(value, bool):
        value = (_ON if value else _OFF)[language]
    elif isinstance(value, float):
        value = f"{value:g}"
    elif isinstance(value, str):
        value = short(value)
    return f"{_NAMES[name][language]} {value}"


def differing_settings(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    """Their names, in English. There are none where the settings of either run are unknown."""
    if not a or not b:
        return []
    names = [name for name in {**a, **b} if a.get(name) != b.get(name)]
    return [_NAMES[name].en if name in _NAMES else name.removesuffix("_hash") for name in names]
