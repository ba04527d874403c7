#include "service/store/sqlite/publish.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

namespace fs = std::filesystem;

absl::Status Sync(const fs::path& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return absl::ErrnoToStatus(errno, "cannot open it");
  const absl::Cleanup close_fd = [fd] { close(fd); };
  return fsync(fd) == 0 ? absl::OkStatus()
                        : absl::ErrnoToStatus(errno, "cannot sync it");
}

// Runs `work` while another process waits to remove the file and its journal,
// as soon as the work or this process has ended. SQLite cannot write to a file
// without a name.
absl::Status WithJanitor(const std::string& file,
                         absl::FunctionRef<absl::Status()> work) {
  const std::string journal = file + "-journal";
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return absl::ErrnoToStatus(errno, "cannot create it");
  const pid_t janitor = fork();
  if (janitor == 0) {
    setsid();  // Out of reach of Ctrl-C.
    close(ends[1]);
    for (char byte = 0; read(ends[0], &byte, 1) != 0;) continue;
    unlink(journal.c_str());
    unlink(file.c_str());
    _exit(0);
  }
  absl::Status status =
      janitor > 0 ? work()
                  : absl::ErrnoToStatus(errno, "cannot start a process");
  for (const int end : ends) close(end);
  if (janitor > 0) waitpid(janitor, nullptr, 0);
  return status;
}

}  // namespace

absl::Status Publish(const fs::path& path,
                     absl::FunctionRef<absl::Status(const std::string&)> fill) {
  const std::string partial = absl::StrCat(
      path.string(), ".partial-", absl::BytesToHexString(RandomBytes(4)));
  return WithJanitor(partial, [&] {
    const int fd = open(partial.c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return absl::ErrnoToStatus(errno, "cannot create it");
    close(fd);
    RETURN_IF_ERROR(fill(partial));
    RETURN_IF_ERROR(Sync(partial));
    if (rename(partial.c_str(), path.c_str()) != 0) {
      return absl::ErrnoToStatus(errno, "cannot create it");
    }
    return Sync(fs::absolute(path).parent_path());
  });
}

}  // namespace tictactoe
