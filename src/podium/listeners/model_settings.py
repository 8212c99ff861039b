"""The settings that both tracks have: a model, and the endpoint that serves it if one does."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from podium.models import Endpoint, base_url

KEY_VARIABLE = "PODIUM_ENDPOINT_KEY"

Name = Annotated[str, Field(min_length=1)]
Url = Annotated[str, AfterValidator(lambda url: base_url(url, KEY_VARIABLE))]
Timeout = Annotated[float, Field(gt=0, le=3_600)]


class ModelSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    model: Name
    """A hub name or a folder; with a `url`, the endpoint's name for its model."""

    url: Url | None = None
    """Where an endpoint's OpenAI-compatible routes are, such as `http://127.0.0.1:8080/v1`."""

    timeout: Timeout
    """How many seconds an endpoint has for one reply."""

    retries: int = Field(default=4, ge=0, le=100)
    """How many times a call is repeated while the endpoint is busy, down or slow."""

    @model_validator(mode="after")
    def _names_the_served_model(self) -> Self:
        if self.url and "model" not in self.model_fields_set:
            raise ValueError("an endpoint needs its model's name: give --model, or set `model`")
        return self

    def open_endpoint(
        self, url: str | None = None, model: str | None = None, key_variable: str = KEY_VARIABLE
    ) -> Endpoint:
        limits: dict[str, Any] = {"timeout": self.timeout, "retries": self.retries}
        return Endpoint(
            str(url or self.url), model or self.model, key_variable=key_variable, **limits
        )
