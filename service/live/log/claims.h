#ifndef SERVICE_LIVE_LOG_CLAIMS_H_
#define SERVICE_LIVE_LOG_CLAIMS_H_

#include <string>
#include <string_view>

#include "service/referee/event.h"
#include "service/referee/settings.h"

namespace tictactoe {

// The unique names that games claim in the store. Never change them.

// Players are paired only if their settings give the same pool name. The game
// that is waiting for more players holds that name.
std::string PoolOf(const Settings& settings);

// The game that seated the player keeps this name, so that a retry finds it.
std::string TicketOf(std::string_view player_id, std::string_view request_id);

// When a game is deleted, each request that created it or that quick match
// seated in it leaves a name behind, so that a late copy cannot play it again.
// These names show no player's id. The second is empty for any other event.
std::string SpentName(std::string_view ticket);
std::string SpentName(const Event& event);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LOG_CLAIMS_H_
