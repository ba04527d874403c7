#ifndef SERVICE_SERVER_COPY_H_
#define SERVICE_SERVER_COPY_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "service/store/store.h"

namespace tictactoe {

// Copies every game, event by event, calling `progress` with the number done.
// What `to` has already is skipped, so it can be run again after a break. A
// game that is unreadable, or whose id another game has in `to`, is logged and
// left out, and makes it fail at the end. Blocks.
absl::Status CopyGames(Store& from, Store& to,
                       absl::FunctionRef<void(int64_t games)> progress);

}  // namespace tictactoe

#endif  // SERVICE_SERVER_COPY_H_
