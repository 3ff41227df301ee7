"""Refuse a large body by its headers. waitress stores a whole body before the app sees any."""

from collections.abc import Callable
from copy import copy
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from jgcviz import limits


def limited_channel(is_upload: Callable[[str], bool]) -> type:
    """A waitress channel on which only the paths of uploads take more than a request's limit."""

    class Parser(HTTPRequestParser):  # type: ignore[misc]
        adj: Any
        error: Any

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            self._limit = limits.UPLOAD if is_upload(self.path) else limits.REQUEST
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = self._limit.most + 1

        def received(self, data: bytes) -> int:
            consumed: int = super().received(data)
            if isinstance(self.error, RequestEntityTooLarge):
                self.error = RequestEntityTooLarge(f"The limit is {self._limit}.")
            return consumed

    class Channel(HTTPChannel):  # type: ignore[misc]
        parser_class = Parser

    return Channel
