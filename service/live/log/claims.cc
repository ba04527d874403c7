#include "service/live/log/claims.h"

#include <algorithm>
#include <memory>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "service/live/log/record.h"

namespace tictactoe {

// It uses a record, since every release encodes the same settings the same way.
std::string PoolOf(const Settings& settings) {
  auto blank = std::make_shared<GameSetup>(GameSetup{.settings = settings});
  blank->settings.preset = Preset::kNone;
  blank->settings.players.clear();
  std::ranges::sort(blank->settings.seat_order);
  return "pool " + absl::Base64Escape(
                       EncodeRecord(Event{.change = event::Created{blank}}, 1));
}

std::string TicketOf(std::string_view player_id, std::string_view request_id) {
  return absl::StrCat("ticket ", player_id, "\t", request_id);
}

}  // namespace tictactoe
