"""What a system may use."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

_Seconds = Annotated[float, Field(gt=0, le=1_000_000, strict=True)]
_Bytes = Annotated[int, Field(ge=1_000, le=10**15)]


class Limits(BaseModel):
    """The first three defaults are the QANTA organisers' own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    cpus: int = Field(2, ge=1, strict=True)
    memory_bytes: _Bytes = 4_000_000_000
    call_seconds: _Seconds = 30.0
    start_seconds: _Seconds = 120.0
    run_seconds: _Seconds = 21_600.0
    restarts: int = Field(50, ge=0, strict=True)
    processes: int = Field(256, ge=1, le=100_000, strict=True)
    scratch_bytes: _Bytes = 500_000_000
    output_bytes: _Bytes = 10_000_000
    artifact_bytes: _Bytes = 100_000_000_000


DEFAULT_LIMITS = Limits()
