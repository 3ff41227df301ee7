"""Calls to a server that speaks OpenAI's chat protocol."""

import os
from collections import Counter
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, Final
from urllib.parse import urlsplit

from jgcviz.core.llm.prompt import Message
from jgcviz.errors import InputError, JgcvizError
from jgcviz.late_imports import importing

KEY: Final = "JGCVIZ_LLM_KEY"  # not OpenAI's own variable, whose key another server must not get
TIMEOUT = 120.0  # seconds for a call
RETRIES = 4
_MOST_TOKENS: Final = 100  # of a reply; without a schema, a small model may ramble for minutes
_LONGEST_CAUSE: Final = 200


class CallError(JgcvizError):
    """One sample got no reply. Others may."""


def checked_address(url: object) -> str:
    """Addresses are shown, so a refusal does not repeat one that may hold a secret."""
    try:
        parts = urlsplit(str(url).strip())
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise InputError("The server's address must look like http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"The server's address cannot hold a key or a query. Put a key in {KEY}.")
    return parts.geturl().rstrip("/")


def require_library() -> None:
    if find_spec("openai") is None:
        raise InputError('A language model needs an extra: pip install "jgcviz[llm]"')


class Client:
    """The library waits and tries again after a rate limit or a timeout. ``counts`` notes each."""

    def __init__(self, url: str, model: str, counts: Counter[str]) -> None:
        with importing:
            import openai

        self._openai: Any = openai
        self._url, self._model, self._counts = url, model, counts
        self._key, self._is_plain = os.environ.get(KEY, "").strip(), False
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY} holds a character that no key has.")
        omitted = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), self._openai.omit)
        self._api = self._openai.AsyncOpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=TIMEOUT,
            max_retries=RETRIES,
            default_headers=omitted,
            http_client=self._openai.DefaultAsyncHttpxClient(
                follow_redirects=False,  # samples go only where the user has said
                event_hooks={"request": [self._count_call], "response": [self._count_reply]},
            ),
        )

    async def reply(self, messages: list[Message], schema: dict[str, Any]) -> str:
        openai = self._openai
        try:
            completion = await self._completion(messages, schema)
        except openai.APITimeoutError as error:
            raise CallError(f"no reply came within {TIMEOUT:g} seconds") from error
        except openai.APIConnectionError as error:
            raise JgcvizError(f"{self._url} cannot be reached. Is the server running?") from error
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            key = f"the key in {KEY}" if self._key else f"a call with no key. Put one in {KEY}"
            raise JgcvizError(f"{self._url} refuses {key}.") from error
        except openai.NotFoundError as error:
            raise JgcvizError(
                f"{self._url} has no model {self._model!r}, or the address lacks its /v1."
            ) from error
        except (openai.APIError, ValueError) as error:
            raise CallError(self._cause(error)) from error
        return _text_of(completion)

    async def close(self) -> None:
        await self._api.close()

    async def _completion(self, messages: list[Message], schema: dict[str, Any]) -> Any:
        """A server may refuse these settings, and a model may need room to think. Both get none."""
        if not self._is_plain:
            wanted = {"name": "label", "strict": True, "schema": schema}
            with suppress(self._openai.BadRequestError, self._openai.UnprocessableEntityError):
                completion = await self._create(
                    messages=messages,
                    temperature=0,
                    max_tokens=_MOST_TOKENS,
                    response_format={"type": "json_schema", "json_schema": wanted},
                )
                if not _was_still_thinking(completion):
                    return completion
        completion = await self._create(messages=messages)
        self._is_plain = True
        return completion

    async def _create(self, **asked: Any) -> Any:
        completion = await self._api.chat.completions.create(model=self._model, **asked)
        if not getattr(completion, "choices", None):
            raise CallError("the reply is not in OpenAI's format")
        self._counts["tokens_in"] += getattr(completion.usage, "prompt_tokens", 0) or 0
        self._counts["tokens_out"] += getattr(completion.usage, "completion_tokens", 0) or 0
        return completion

    def _cause(self, error: Exception) -> str:
        cause = " ".join(str(error).split())
        return (cause.replace(self._key, "[the key]") if self._key else cause)[:_LONGEST_CAUSE]

    async def _count_call(self, _: Any) -> None:
        self._counts["calls"] += 1

    async def _count_reply(self, response: Any) -> None:
        self._counts["replies"] += 1
        self._counts["rate_limits"] += response.status_code == 429


def _text_of(completion: Any) -> str:
    return str(getattr(completion.choices[0].message, "content", "") or "").strip()


def _was_still_thinking(completion: Any) -> bool:
    text = _text_of(completion)
    return completion.choices[0].finish_reason == "length" and (not text or "<think>" in text)
