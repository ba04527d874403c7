#include "service/live/log/claims.h"

#include <algorithm>
#include <memory>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/digest.h"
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

std::string SpentName(std::string_view ticket) {
  return "spent " + Fingerprint(ticket);
}

std::string SpentName(const Event& event) {
  const auto* joined = std::get_if<event::Joined>(&event.change);
  if (joined != nullptr && joined->quick)
    return SpentName(TicketOf(joined->player_id, event.request_id));
  const auto* created = std::get_if<event::Created>(&event.change);
  if (created == nullptr || event.request_id.empty()) return "";
  const GameSetup& setup = *created->setup;
  return SpentName(
      setup.quick
          ? TicketOf(setup.settings.players.at(0).id, event.request_id)
          : absl::StrCat("create ", setup.game_id, "\t", event.request_id));
}

}  // namespace tictactoe
