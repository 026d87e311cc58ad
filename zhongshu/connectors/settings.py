"""The channels' settings, from the same environment and `.env` as the others."""

from typing import Any, Self

from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsError

from zhongshu.runtime.settings import Settings
from zhongshu.state.base import explain
from zhongshu.state.errors import InputError
from zhongshu.state.facts import Name

NEEDED = {
    "slack": ("slack_bot_token", "slack_app_token", "slack_owner"),
    "feishu": ("feishu_app_id", "feishu_app_secret", "feishu_owner"),
}
_UNSET = SecretStr("")


def variable(field: str) -> str:
    return f"ZHONGSHU_{field.upper()}"


class ChannelSettings(BaseSettings):
    model_config = Settings.model_config | {"str_strip_whitespace": True}

    tenant: Name = "default"
    """Whose channels these are. `--tenant` does not move them, or it would message one team as another."""
    channel_timeout: int = Field(10, gt=0)
    slack_bot_token: SecretStr = _UNSET
    slack_app_token: SecretStr = _UNSET
    slack_owner: str = Field("", pattern=r"^([UW][A-Z0-9]+)?$")
    slack_url: str = Field("https://slack.com/api/", pattern=r"^https?://")
    feishu_app_id: str = ""
    feishu_app_secret: SecretStr = _UNSET
    feishu_owner: str = Field("", pattern=r"^(ou_\w+)?$")
    feishu_url: str = Field("https://open.feishu.cn", pattern=r"^https?://")
    notify: SecretStr = _UNSET
    """Apprise URLs that reach the owner."""
    notify_people: dict[str, SecretStr] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _whole(self) -> Self:
        for platform in self.platforms:
            if missing := [variable(field) for field in NEEDED[platform] if not getattr(self, field)]:
                raise ValueError(f"{platform.title()} also needs {' and '.join(missing)}")
        return self

    @property
    def platforms(self) -> list[str]:
        return [name for name, fields in NEEDED.items() if any(getattr(self, field) for field in fields)]

    @property
    def extras(self) -> list[str]:
        """Each channel in use, by the name of the extra that it needs."""
        return self.platforms + (["notify"] if self.notify or self.notify_people else [])

    @classmethod
    def load(cls, **given: Any) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            raise InputError(f"bad channel setting: {explain(error)}") from None
        except SettingsError:
            raise InputError('ZHONGSHU_NOTIFY_PEOPLE must be JSON, as in {"Sam": "mailto://..."}') from None
