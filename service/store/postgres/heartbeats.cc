#include "service/store/postgres/heartbeats.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

// A line for each write: its arrival, a space and its game's id.
std::string HeldText(const std::vector<HeldWrite>& held) {
  std::string text;
  for (const HeldWrite& write : held)
    absl::StrAppend(&text, MicrosText(write.arrival), " ", write.game_id, "\n");
  return text;
}

std::vector<HeldWrite> ParseHeld(std::string_view text) {
  std::vector<HeldWrite> held;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<std::string_view, std::string> words =
        absl::StrSplit(line, ' ');
    if (int64_t micros = 0; absl::SimpleAtoi(words.first, &micros))
      held.push_back({words.second, absl::FromUnixMicros(micros)});
  }
  return held;
}

HeartbeatAnswer AnswerOf(const PostgresRows& rows) {
  HeartbeatAnswer answer;
  for (int row = 0; row < rows.size(); ++row) {
    const auto time = [&](int column) {
      return absl::FromUnixMicros(rows.Int(row, column));
    };
    const std::string_view words = rows.Bytes(row, 1);
    if (rows.Int(row, 0) == 0) {
      answer.servers.push_back({time(2), time(3), time(4), ParseHeld(words),
                                rows.Int(row, 5) != 0, rows.Int(row, 6) != 0});
    } else if (rows.Int(row, 0) == 2) {
      answer.last_write = time(2);
      answer.idle = rows.Int(row, 5) != 0;
      answer.quiet = rows.Int(row, 6) != 0;
    } else {
      answer.outages.push_back({std::string(words), time(2), time(3),
                                absl::Microseconds(rows.Int(row, 4))});
    }
  }
  return answer;
}

}  // namespace

absl::StatusOr<HeartbeatAnswer> RunHeartbeat(PostgresConnection& db,
                                             const Heartbeat& beat) {
  PostgresArray game_ids;
  PostgresArray starts;
  PostgresArray ends;
  PostgresArray graces;
  for (const Outage& outage : beat.outages) {
    game_ids.AddText(outage.game_id);
    starts.Add(absl::ToUnixMicros(outage.start));
    ends.Add(absl::ToUnixMicros(outage.end));
    graces.Add(absl::ToInt64Microseconds(outage.grace));
  }
  const ServerReport& report = beat.report;
  ASSIGN_OR_RETURN(
      const PostgresRows rows,
      db.Run("SELECT * FROM tictactoe.heartbeat($1, $2, $3, $4, $5, $6, $7, "
             "$8, $9, "
             "$10, $11, $12, $13, $14)",
             {absl::StrCat(beat.server), absl::StrCat(beat.bot_host),
              MicrosText(report.time), MicrosText(report.up_until),
              MicrosText(report.settled), HeldText(report.held),
              BoolText(report.stopped), BoolText(beat.routine),
              MicrosText(report.time + kNear),
              MicrosText(beat.knows_until.value_or(absl::UnixEpoch())),
              game_ids.Text(), starts.Text(), ends.Text(), graces.Text()}));
  return AnswerOf(rows);
}

}  // namespace tictactoe
