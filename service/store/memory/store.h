#ifndef SERVICE_STORE_MEMORY_STORE_H_
#define SERVICE_STORE_MEMORY_STORE_H_

#include <memory>

#include "service/store/store.h"

namespace tictactoe {

// A store that lasts as long as the process. At `max_games` it refuses new
// games, though never a sequel, and drops none. It keeps at most
// `max_entries` in its feed of events, and as many claims of deleted games.
std::unique_ptr<Store> NewMemoryStore(int max_games,
                                      int max_entries = 1'000'000);

}  // namespace tictactoe

#endif  // SERVICE_STORE_MEMORY_STORE_H_
