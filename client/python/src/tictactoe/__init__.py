"""A client of the tictactoe referee. The messages are in `tictactoe.v1`."""

from tictactoe import types, v1
from tictactoe._channel import Tls
from tictactoe._clients import AsyncClient, Client
from tictactoe._refusal import Refusal

__all__ = ["AsyncClient", "Client", "Refusal", "Tls", "types", "v1"]
