"""A judge behind any OpenAI-compatible server."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from podium import extras, models
from podium.audio import Case, Item, JudgeError, JudgeInfo
from podium.judge import prompt
from podium.judge.settings import KEY_VARIABLE, JudgeSettings
from podium.judge.verdicts import parse_verdicts

_BYTES_A_TOKEN = 4
_TOKENS_A_VERDICT = 8
_REFUSAL_IN_WORDS = re.compile(
    r"[^{]{0,80}\bI(?: can ?not| can['’]t| won['’]t|(?: am|['’]m) (?:unable|not able) to)"
    r" (?:help|assist|comply|continue|engage|evaluate|mark|provide|fulfil)[^{]*",
    re.IGNORECASE,
)
_HARMLESS = Item(
    id="harmless", question="What barks?", choices=("Dogs",), answer="Dogs", rationale="Dogs bark."
)


class EndpointJudge:
    """Asks a served model for its verdicts, in a call of its own for each run."""

    def __init__(self, settings: JudgeSettings) -> None:
        extras.require("endpoint", "An endpoint judge")
        self.endpoint = models.Endpoint(
            str(settings.url),
            str(settings.model),
            key_variable=_key_variable(str(settings.url)),
            timeout=settings.timeout,
            retries=settings.retries,
        )
        self.concurrency = settings.concurrency
        self._temperature = settings.temperature
        self._takes_a_schema = True
        # Two servers may give different models one name. A digest tells them apart, and keeps a
        # private address off the leaderboard.
        server = hashlib.sha256(str(settings.url).encode()).hexdigest()[:12]
        sampling = f", temperature {settings.temperature:g}" if settings.temperature else ""
        info = JudgeInfo(
            name=str(settings.model),
            revision=settings.revision or server,
            prompt_version=prompt.PROMPT_VERSION + sampling,
            runs="calls",
            estimate=bool(settings.estimate),
        )
        self.info = info.reading_answer() if settings.reads_answer else info

    def forecast(self, cases: Iterable[Case]) -> models.Usage:
        """Roughly what these cases will cost. Only the server knows its tokenizer."""
        total = models.Usage()
        for case in cases:
            if case.chain.strip():
                size = sum(len(turn["content"].encode()) for turn in prompt.messages(case))
                total += models.Usage(1, size // _BYTES_A_TOKEN, case.criteria * _TOKENS_A_VERDICT)
        return total

    def assess(self, case: Case) -> Sequence[float]:
        if not case.chain.strip():
            return [0.0] * case.criteria
        reply = self._reply(case)
        if not reply.declined and _REFUSAL_IN_WORDS.fullmatch(reply.text):
            # Words alone do not show that the chain is the cause. It is if the model marks a
            # harmless chain, and then refuses this one again.
            control = replace(case, item=_HARMLESS, chain=_HARMLESS.rationale, answer="")
            parse_verdicts(self._reply(control).text, case.criteria)
            reply = self._reply(case)
        if reply.declined or _REFUSAL_IN_WORDS.fullmatch(reply.text):
            return case.declined()
        if reply.cut_off:
            raise ValueError("the reply was cut off; the server's limit on tokens may be too low")
        return parse_verdicts(reply.text, case.criteria)

    def _reply(self, case: Case) -> models.Completion:
        try:
            return self._call(case)
        except models.ContentFilterError:
            return models.Completion("", cut_off=False, declined=True)
        except models.BadReplyError:
            raise  # Like unreadable verdicts, it is asked for again.
        except models.EndpointError as error:
            # The client has waited and retried as far as is any use, so this is final.
            raise JudgeError(str(error)) from None

    def _call(self, case: Case) -> models.Completion:
        chat = partial(self.endpoint.chat, prompt.messages(case), temperature=self._temperature)
        if self._takes_a_schema:
            try:
                return chat(response_format=prompt.response_format(case.criteria))
            except models.SchemaRefusalError:
                # The prompt spells out the same form, for servers without structured output.
                self._takes_a_schema = False
        return chat()


def _key_variable(url: str) -> str:
    """OpenAI's own variable serves for OpenAI alone, so that its key never goes to another host."""
    address = urlsplit(url)
    is_openai = (address.scheme, address.hostname) == ("https", "api.openai.com")
    usable = (KEY_VARIABLE, "OPENAI_API_KEY") if is_openai else ()
    return next(filter(os.environ.get, usable), KEY_VARIABLE)
