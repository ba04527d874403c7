#ifndef SERVICE_LIVE_CLAIMS_H_
#define SERVICE_LIVE_CLAIMS_H_

#include <string>
#include <string_view>

#include "service/referee/settings.h"

namespace tictactoe {

// What games of quick match claim in the store. These names are stored.

// The same for all settings that may meet. The game that waits holds it.
std::string PoolOf(const Settings& settings);

// The game in which that request seated the player holds it for good.
std::string TicketOf(std::string_view player_id, std::string_view request_id);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_CLAIMS_H_
