#include "service/live/operator_log.h"

#include <variant>

#include "base/logging.h"

namespace tictactoe {

void LogForOperator(const Event& event, const GameState& after,
                    absl::Duration given_back, std::string_view key_name) {
  const auto log = [&](std::string_view kind, std::string_view message,
                       LogField detail = {}) {
    LogWithFields(absl::LogSeverity::kInfo, message,
                  {{"event", kind},
                   {"game_id", after.setup->game_id},
                   {"version", static_cast<double>(after.version)},
                   {"player_id", PlayerOf(event, after)},
                   {"request_id", event.request_id},
                   detail,
                   {"key", key_name}});
  };
  if (given_back > absl::ZeroDuration()) {
    log("outage", "time was given back",
        {"seconds", absl::ToDoubleSeconds(given_back)});
  }
  if (std::holds_alternative<event::TimedOut>(event.change)) {
    log("timeout", "a player ran out of time");
  } else if (std::holds_alternative<event::Aborted>(event.change)) {
    log("timeout", event.seat ? "aborted, as a player did not show up"
                              : "aborted, as nobody joined");
  } else if (const auto* ruled = std::get_if<event::Ruled>(&event.change)) {
    constexpr std::string_view kWin = "ruled a win";
    const std::string_view otherwise =
        ruled->ruling == Ruling::kAbort ? "ruled aborted" : "ruled a draw";
    log("ruling", ruled->ruling == Ruling::kWin ? kWin : otherwise,
        {"winner_id", ruled->winner_id});
  } else if (const auto* adjusted =
                 std::get_if<event::ClockAdjusted>(&event.change)) {
    if (adjusted->adjustment == Adjustment::kAddTime) {
      log("clock", "the backend added time",
          {"seconds", absl::ToDoubleSeconds(adjusted->time)});
    } else {
      log("clock", after.clock.paused() ? "the backend paused the clock"
                                        : "the backend resumed the clock");
    }
  }
}

void LogDeletion(std::string_view game_id, bool expired,
                 std::string_view key_name) {
  LogWithFields(absl::LogSeverity::kInfo,
                expired ? "deleted by --retention" : "deleted by a caller",
                {{"event", "delete"}, {"game_id", game_id}, {"key", key_name}});
}

}  // namespace tictactoe
