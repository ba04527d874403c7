#ifndef SERVICE_SERVER_STORES_H_
#define SERVICE_SERVER_STORES_H_

#include <memory>

#include "service/server/flags.h"
#include "service/store/store.h"

// What --store names, and the commands that work on it.
namespace tictactoe {

// Sets `where` to words for the log that hold no password.
absl::StatusOr<std::unique_ptr<Store>> OpenStore(const Options& options,
                                                 CommitObserver observer,
                                                 std::string& where);

absl::Status RunBackup(const Options& options);
absl::Status RunCopy(const Options& options);

}  // namespace tictactoe

#endif  // SERVICE_SERVER_STORES_H_
