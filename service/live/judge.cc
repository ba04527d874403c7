#include "service/live/judge.h"

#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {

absl::StatusOr<Decision> Judge(const GameLog& log, const Command& command,
                               const Caller& caller, Moment moment,
                               int64_t max_events) {
  const GameState& state = log.state();
  // Look for a repeat before checking the turn: if the first attempt landed, it
  // is now the opponent's move and the retry would be refused.
  const int64_t earlier =
      log.FindRequest(command.player_id, command.request_id);
  // A token that has left may still learn that its leaving went through.
  if (caller.grant && (earlier == 0 || !std::holds_alternative<action::Leave>(
                                           command.action))) {
    RETURN_IF_ERROR(CheckNotDeparted(*caller.grant, state));
  }
  const auto* move = std::get_if<action::Move>(&command.action);
  if (move != nullptr && !move->row && !state.settings().rules.gravity) {
    return InvalidField("row", "is required in a game without gravity");
  }
  if (earlier == 0) return Decide(state, command, moment, max_events);
  if (Repeats(command.action, log.EventAt(earlier))) return Repeat{earlier};
  return Refuse(reason::kRequestIdReused,
                "this request_id was used for another action, at version ",
                earlier);
}

absl::Status CheckNotRejected(const GameLog& log, int64_t version) {
  if (log.state().settings().illegal_move_limit == 0) return absl::OkStatus();
  const Event event = log.EventAt(version);
  const auto* rejected = std::get_if<event::Rejected>(&event.change);
  if (rejected == nullptr) return absl::OkStatus();
  return WithVersion(RefusalOf(*rejected, log.HistoryTo(version - 1).Replay()),
                     log.state().version);
}

absl::Status CheckRepeatedCreate(const GameLog& log, const Event& creation) {
  const GameSetup& wanted = *std::get<event::Created>(creation.change).setup;
  const GameSetup& found = *log.state().setup;
  if (log.FindRequest("", creation.request_id) != 1) {
    return wanted.round ? Refuse(reason::kMatchExists, "there is a match ",
                                 wanted.round->match_id, " already")
                        : Refuse(reason::kGameExists, "there is a game ",
                                 wanted.game_id, " already");
  }
  // Only the match's uid may differ.
  std::optional<Round> round = wanted.round;
  if (round && found.round) round->match_uid = found.round->match_uid;
  if (wanted.settings == found.settings && round == found.round) {
    return absl::OkStatus();
  }
  return Refuse(reason::kRequestIdReused,
                "this request_id was used with other settings");
}

}  // namespace tictactoe
