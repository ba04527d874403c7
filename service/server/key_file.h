#ifndef SERVICE_SERVER_KEY_FILE_H_
#define SERVICE_SERVER_KEY_FILE_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "service/api/auth/api_keys.h"
#include "service/grpc/file_watcher.h"

namespace tictactoe {

// The file of --api_keys_file, as it was at the start.
struct KeyFile {
  // Fails unless it holds at least one key, and no mistake.
  static absl::StatusOr<KeyFile> Read(const std::string& path);

  // Hands `use` these keys now, and then the new ones whenever the file
  // changes, for as long as the result lives.
  std::unique_ptr<FileWatcher> Watch(
      const std::function<void(ApiKeys)>& use) const;

  std::string path;
  std::string bytes;
  ApiKeys keys;
};

}  // namespace tictactoe

#endif  // SERVICE_SERVER_KEY_FILE_H_
