"""A model behind an OpenAI-compatible server. This is the only place that sends a user's text."""

import os
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from fnexpand.errors import FnexpandError, InputError


class ServerError(FnexpandError):
    """A request failed, even after the client's own retries. Another may succeed."""


class SetupError(FnexpandError):
    """No request can succeed until the address, the key or the model's name is put right."""


class Client:
    def __init__(self, url: str, model: str) -> None:
        try:
            import openai
        except ImportError:
            raise InputError("This needs openai. Run `pip install 'fnexpand[judge]'`.") from None
        # Given no address, the library would fall back on OpenAI's own.
        if not _is_address(url):
            raise InputError(f"{url[:100]!r} is not an address. Give one as http://HOST:PORT/v1.")
        if not model.strip():
            raise InputError("The model's name is empty. Give the one that the server lists.")
        self.url, self.model = url, model
        # A local server wants no key, but the library insists on one.
        self._api = openai.OpenAI(base_url=url, api_key=os.environ.get("OPENAI_API_KEY") or "none")
        self._plain = False

    def ask(self, messages: Sequence[Mapping[str, str]], reply_format: Mapping[str, Any]) -> str:
        """The reply's text. A refusal is a text like any other."""
        import openai

        try:
            if not self._plain:
                try:
                    return self._ask(messages, response_format=reply_format, temperature=0)
                except (openai.BadRequestError, openai.UnprocessableEntityError):
                    pass  # Some servers and models take neither setting.
            reply = self._ask(messages)
            self._plain = True
            return reply
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            raise SetupError(
                f"{self.url} refuses the key (status {error.status_code}). Set OPENAI_API_KEY."
            ) from None
        except openai.NotFoundError:
            raise SetupError(
                f"{self.url} has no model {self.model}, or is not the base of an API. "
                "Check --llm, and that --url ends in /v1."
            ) from None
        except openai.APIStatusError as error:
            raise ServerError(
                f"The server answered with status {error.status_code}: {str(error.body)[:200]!r}."
            ) from None
        except openai.APITimeoutError:
            raise ServerError("The server took too long. Lower --jobs.") from None
        except openai.APIConnectionError:
            raise ServerError(f"{self.url} cannot be reached. Is its server running?") from None

    def _ask(self, messages: Any, **settings: Any) -> str:
        try:
            reply = self._api.chat.completions.create(
                model=self.model, messages=messages, **settings
            )
            message = reply.choices[0].message
            return str(message.content or message.refusal or "")
        except (AttributeError, LookupError, TypeError, ValueError):
            raise ServerError(f"{self.url} sent no chat completion. Check --url.") from None


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        known = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        return False
    return known and bool(parts.hostname) and url.isprintable() and " " not in url
