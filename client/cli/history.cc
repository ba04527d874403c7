#include "client/cli/history.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/status_macros.h"
#include "client/cli/convert.h"

namespace tictactoe::cli {
namespace {

// The endings that a game's moves and resignations do not show.
const std::map<v1::EndReason, Cause> kCauses = {
    {v1::END_REASON_AGREEMENT, Cause::kAgreement},
    {v1::END_REASON_TIMEOUT, Cause::kTimeout},
    {v1::END_REASON_ILLEGAL_MOVES, Cause::kIllegalMoves},
    {v1::END_REASON_NO_SHOW, Cause::kNoShow},
    {v1::END_REASON_EXPIRED, Cause::kExpiry},
    {v1::END_REASON_RULING, Cause::kRuling}};

int SeatOf(const GameFile& file, const std::string& player_id) {
  return static_cast<int>(std::ranges::find(file.player_ids, player_id) -
                          file.player_ids.begin());
}

struct Exit {
  int seat;
  int move_count;
};

// In order. Whatever put a player out is the last event that names them.
std::vector<Exit> ExitsOf(const v1::GetStateResponse& history,
                          const GameFile& file) {
  std::vector<Exit> exits;
  for (int seat = 0; seat < file.rules.players; ++seat) {
    if (history.game().players(seat).out())
      exits.push_back({seat, history.moves_size()});
  }
  for (int moves = file.initial_moves; const auto& event : history.events()) {
    if (event.has_moved()) ++moves;
    if (event.has_undone()) moves = event.undone().to_move_count();
    const auto exit =
        std::ranges::find(exits, SeatOf(file, event.player_id()), &Exit::seat);
    if (exit == exits.end()) continue;
    exit->move_count = moves;
    std::rotate(exit, exit + 1, exits.end());
  }
  return exits;
}

std::optional<Ending> EndingOf(const v1::GetStateResponse& history,
                               const GameFile& file) {
  const v1::Game& game = history.game();
  if (!kCauses.contains(game.end_reason())) return std::nullopt;
  Ending ending = {.aborted = game.status() == v1::GAME_STATUS_ABORTED,
                   .cause = kCauses.at(game.end_reason())};
  if (game.status() == v1::GAME_STATUS_WIN)
    ending.winner = engine::MarkOfSeat(SeatOf(file, game.winner_id()));
  if (!history.events().empty())
    ending.note = history.events().rbegin()->ruled().note();
  if (!game.imported()) return ending;
  // The ruling of an import may stand for another ending.
  for (const auto& [reason, cause] : kCauses) {
    Ending original = {ending.winner, ending.aborted, cause};
    if (cause == Cause::kRuling || EndingWords(original) != ending.note)
      continue;
    const absl::StatusOr<engine::Game> position = PositionOf(file);
    if (position.ok() && !position->over()) return original;
  }
  return ending;
}

}  // namespace

GameFile FileOf(const v1::GetStateResponse& history) {
  const v1::Game& game = history.game();
  GameFile file = {.rules = RulesOf(game),
                   .label = game.label(),
                   .initial_moves = game.initial_move_count()};
  for (const v1::Player& player : game.players())
    file.player_ids.push_back(player.player_id());
  for (int count = 0; const v1::PlayedMove& move : history.moves()) {
    // An initial move may belong to an open seat, which has no id.
    const int seat = count < file.initial_moves
                         ? count % file.rules.players
                         : SeatOf(file, move.player_id());
    file.steps.push_back({seat, CellOf(move)});
    ++count;
  }
  std::vector<Exit> exits = ExitsOf(history, file);
  // The last one to go out is no step if that is the game's ending.
  if (kCauses.contains(game.end_reason()) &&
      std::ssize(exits) == file.rules.players - 1)
    exits.pop_back();
  for (int earlier = 0; const Exit& exit : exits) {
    const int at =
        std::clamp(exit.move_count, file.initial_moves, history.moves_size());
    file.steps.insert(file.steps.begin() + at + earlier++, {exit.seat});
  }
  file.ending = EndingOf(history, file);
  return file;
}

v1::CreateGameRequest SetupOf(const GameFile& file) {
  v1::CreateGameRequest setup;
  *setup.mutable_rules() = ToProto(file.rules);
  setup.set_label(file.label);
  for (const std::string& player_id : file.player_ids) {
    v1::Player& player = *setup.add_players();
    player.set_player_id(player_id);
    player.set_open(player_id.empty());
  }
  for (const auto& [seat, cell] :
       std::span(file.steps).first(file.initial_moves)) {
    if (cell) SetCell(*cell, *setup.add_initial_moves());
  }
  return setup;
}

absl::Status ForEachAction(
    const GameFile& file,
    absl::FunctionRef<absl::Status(std::string_view player_id, const Action&)>
        act) {
  const auto steps = std::span(file.steps).subspan(file.initial_moves);
  std::vector<std::string> still_in = file.player_ids;
  for (const auto& [seat, cell] : steps) {
    RETURN_IF_ERROR(act(
        file.player_ids[seat],
        cell ? Action(action::Move{cell->row, cell->col}) : action::Resign()));
    if (!cell) std::erase(still_in, file.player_ids[seat]);
  }
  if (!file.ending) return absl::OkStatus();
  const Ending& ending = *file.ending;
  if (ending == kAgreedDraw) {
    RETURN_IF_ERROR(act(still_in[0], action::OfferDraw()));
    // The game began at version 1, and each step has added one.
    const action::Answer yes = {std::ssize(steps) + 2, /*accept=*/true};
    for (const std::string& player_id : std::span(still_in).subspan(1))
      RETURN_IF_ERROR(act(player_id, yes));
    return absl::OkStatus();
  }
  const std::string note =
      ending.cause == Cause::kRuling ? ending.note : EndingWords(ending);
  action::End end = {.ruling = ending.aborted ? Ruling::kAbort : Ruling::kDraw,
                     .note = note};
  if (ending.winner != engine::Mark::kNone) {
    end.ruling = Ruling::kWin;
    end.winner_id = file.player_ids[engine::SeatOf(ending.winner)];
  }
  return act("", end);
}

}  // namespace tictactoe::cli
