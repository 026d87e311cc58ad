"""Checking the shape of what a service sends."""

from typing import Any, Self

from pydantic import ConfigDict, model_validator

from zhongshu.state.base import Model, validating

MAX_PAYLOAD_BYTES = 25 * 2**20
"""GitLab and GitHub send nothing larger."""


class Payload(Model):
    """The fields that a translator reads. Others are ignored, and a null counts as absent."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {str(key).strip(): value for key, value in given.items() if value is not None}

    @classmethod
    def of(cls, given: object) -> Self:
        """From parsed JSON or its text; an InputError names each wrong field."""
        with validating("the payload is malformed: "):
            return cls.model_validate_json(given) if isinstance(given, str) else cls.model_validate(given)
