#include "service/grpc/file_watcher.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "absl/log/log.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "service/async/clock.h"

namespace tictactoe {
namespace {

constexpr absl::Duration kInterval = absl::Seconds(1);

bool IsPipe(const std::string& path) {
  struct stat file;
  return stat(path.c_str(), &file) == 0 && !S_ISREG(file.st_mode);
}

// A container that mounts one file goes on seeing it after it was replaced.
absl::Status CheckNotOrphaned(const std::string& path) {
  struct stat file;
  if (stat(path.c_str(), &file) != 0 || file.st_nlink > 0)
    return absl::OkStatus();
  return InFile(path, absl::FailedPreconditionError(
                          "it was replaced outside this container; mount its "
                          "folder, not the file"));
}

}  // namespace

absl::StatusOr<FileWatcher::Contents> FileWatcher::Read(
    const std::vector<std::string>& paths) {
  Contents contents;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(contents.emplace_back(), ReadBytes(path));
  }
  return contents;
}

FileWatcher::FileWatcher(std::string what, std::vector<std::string> paths,
                         Contents in_use, Use use)
    : what_(std::move(what)),
      paths_(std::move(paths)),
      use_(std::move(use)),
      in_use_(std::move(in_use)) {
  if (std::ranges::any_of(paths_, IsPipe)) return;
  ticker_.emplace("file watcher", kInterval, [this] {
    const absl::Status status = Reread();
    LOG_IF(ERROR, !status.ok() && status != logged_)
        << "keeping the old " << what_ << ": " << status.message();
    logged_ = status;
    return kInterval;
  });
}

void FileWatcher::ReadNow() {
  known_whole_ = true;
  if (ticker_) ticker_->TickWithin(absl::ZeroDuration());
}

absl::Status FileWatcher::Reread() {
  const bool known_whole = known_whole_.exchange(false);
  ASSIGN_OR_RETURN(Contents fresh, Read(paths_));
  if (fresh != last_read_) {
    last_read_ = std::move(fresh);
    last_change_ = SteadyNow();
    if (!known_whole) return absl::OkStatus();
  }
  if (last_read_ != in_use_) {
    RETURN_IF_ERROR(use_({in_use_, last_read_, SteadyNow() - last_change_}));
    in_use_ = last_read_;
    LOG(INFO) << "reloaded the " << what_;
  }
  for (const std::string& path : paths_)
    RETURN_IF_ERROR(CheckNotOrphaned(path));
  return absl::OkStatus();
}

}  // namespace tictactoe
