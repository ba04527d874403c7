#ifndef SERVICE_STORE_POSTGRES_STORE_H_
#define SERVICE_STORE_POSTGRES_STORE_H_

#include <memory>
#include <string>
#include <string_view>

#include "service/store/store.h"

namespace tictactoe {

// A store that any number of servers share. `url` is libpq's, with any number
// of hosts. `wanted_secret` is as for PreparePostgres.
absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(
    const std::string& url, CommitObserver observer = {},
    std::string_view wanted_secret = "");

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_STORE_H_
