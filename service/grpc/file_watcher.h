#ifndef SERVICE_GRPC_FILE_WATCHER_H_
#define SERVICE_GRPC_FILE_WATCHER_H_

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "service/async/ticker.h"

namespace tictactoe {

// Reads files of credentials again every second, by their paths, so it sees a
// file that was replaced or a link that was swapped. A change counts once two
// reads in a row agree, because a file may be caught half written.
class FileWatcher {
 public:
  using Contents = std::vector<std::string>;  // One for each path.
  struct Change {
    const Contents& in_use;
    const Contents& fresh;
    absl::Duration age;  // How long `fresh` has stayed the same.
  };
  // Called on the watcher's thread. If it fails, the old contents must stay in
  // use: the error is logged, and the change is offered again a second later.
  using Use = std::function<absl::Status(const Change&)>;

  static absl::StatusOr<Contents> Read(const std::vector<std::string>& paths);

  // `what` is for the log, as in "reloaded the <what>". A pipe can be read only
  // once, so if a path names one, nothing is watched.
  FileWatcher(std::string what, std::vector<std::string> paths, Contents in_use,
              Use use);

  // The files are known to be whole, so they need no second read. Thread-safe.
  void ReadNow();

 private:
  absl::Status Reread();

  const std::string what_;
  const std::vector<std::string> paths_;
  const Use use_;
  Contents in_use_;
  Contents last_read_;
  absl::Time last_change_;
  absl::Status logged_;
  std::atomic<bool> known_whole_ = false;
  std::optional<Ticker> ticker_;
};

}  // namespace tictactoe

#endif  // SERVICE_GRPC_FILE_WATCHER_H_
