"""A backend for mypy, which must report each line that is marked as wrong, and no other."""

from datetime import timedelta

from tictactoe import AsyncClient, Client, Refusal, types, v1
from tictactoe.testing import Server


def right(referee: Client, server: Server) -> str:
    clock: types.ClockDict = {"per_move": timedelta(days=3), "first_move": {"seconds": 30}}
    game = referee.create_game(
        clock=clock,
        rules={"preset": "PRESET_GOMOKU"},
        players=[{"player_id": "ann"}, v1.Player(bot={"level": v1.BOT_LEVEL_EASY})],
        undo_window=timedelta(seconds=5),
        metadata={"room": "7"},
    ).game
    referee.create_game(clock=game.clock, players=game.players, undo_window=game.turn_left)
    server.advance_time(game.clock.per_move.ToTimedelta())
    for message in referee.watch_game(game_id=game.game_id, after_time=game.update_time):
        if message.event.WhichOneof("kind") == "moved" and message.HasField("game"):
            game.CopyFrom(v1.Game.FromString(message.game.SerializeToString()))
    for page in referee.follow_events(label="cup"):
        print([entry.game.deadline.ToDatetime().year for entry in page.events])
    if game.status == v1.GAME_STATUS_WIN or game.status == v1.GameStatus.GAME_STATUS_DRAW:
        return v1.GameStatus.Name(game.status)
    return "\n".join([*game.board, game.players[0].player_id, game.metadata["room"]])


def wrong(referee: Client, game: v1.Game, event: v1.Event, refusal: Refusal) -> None:
    referee.create_gam()  # wrong
    referee.create_game(gameid="g")  # wrong
    referee.create_game(clock={"permove": {"seconds": 30}})  # wrong
    referee.create_game(clock={"per_move": {"second": 30}})  # wrong
    referee.create_game(clock={"per_move": 30})  # wrong
    referee.create_game(rules={"preset": "GOMOKU"})  # wrong
    referee.create_game(rules={"preset": v1.BOT_LEVEL_EASY})  # wrong
    referee.create_game(players=[{"id": "ann"}])  # wrong
    referee.create_game(players=["ann", "bob"])  # wrong
    referee.create_game(players=[{"bot": {"level": "EASY"}}])  # wrong
    referee.create_game(undo_policy="UNDO_POLICY_NEVER")  # wrong
    referee.create_game(metadata={"room": 7})  # wrong
    referee.move(row="1")  # wrong
    referee.batch_move(moves=[{"game": "g"}])  # wrong
    v1.Clock(permove=timedelta(seconds=1))  # wrong
    print(game.winner)  # wrong
    print(game.players[0].name)  # wrong
    print(referee.get_state().board)  # wrong
    print(game.version + "1")  # wrong
    print(game.board[0] + 1)  # wrong
    print(game.deadline.seconds + "s")  # wrong
    print(game.status == "GAME_STATUS_WIN")  # wrong
    print(game.HasField("dead_line"))  # wrong
    print(event.WhichOneof("kind") == "move")  # wrong
    print(v1.GAME_STATUS_WON)  # wrong
    print(refusal.reason == "NOT_YOUR_TRUN")  # wrong
    print(referee.batch_move().results[0].refusal.reason == "OCCUPIED")  # wrong


async def wrong_with_asyncio(referee: AsyncClient) -> None:
    print(referee.get_state().game)  # wrong
    async for message in referee.watch_games():
        print(message.event)  # wrong
