"""Remembers what the reader of `watch_games` has been given, over all its streams."""

from collections import OrderedDict
from typing import NamedTuple

from tictactoe import v1

# After a break, a server that is a little behind may send games that have ended again.
_CLOSED_KEPT = 10_000


class Known(NamedTuple):
    uid: str
    version: int
    update_time: int
    deadline: int

    @staticmethod
    def of(game: v1.Game) -> "Known":
        times = game.update_time.ToNanoseconds(), game.deadline.ToNanoseconds()
        return Known(game.uid, game.version, *times)


class KnownGames:
    def __init__(self, request: v1.WatchGamesRequest) -> None:
        self._request = request
        self.open: dict[str, Known] = {}
        """The games that the reader is still to hear more of, by id."""
        self._closed: OrderedDict[str, Known] = OrderedDict()

    def is_news(self, game: v1.Game, *, opening: bool) -> bool:
        new, old = Known.of(game), self.open.get(game.game_id)
        if old is None or old.uid != game.uid:
            old = self._closed.get(game.uid)
        if old is None or new.version > old.version:
            return True
        if (new.version, new.update_time) == (old.version, old.update_time):
            return self._request.report_deadlines and new.deadline != old.deadline
        # An opening is never behind, so the database has lost what the reader was given.
        return opening

    def add(self, game: v1.Game) -> None:
        player_id = self._request.player_id
        left = player_id and all(player.player_id != player_id for player in game.players)
        if not game.result_is_final and not left:
            self.open[game.game_id] = Known.of(game)
            return
        self.open.pop(game.game_id, None)
        self._closed[game.uid] = Known.of(game)
        if len(self._closed) > _CLOSED_KEPT:
            self._closed.popitem(last=False)
