#ifndef TESTS_SUPPORT_PROCESS_H_
#define TESTS_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <csignal>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

namespace tictactoe::test {

using Arguments = std::vector<std::string>;

// A new path in a folder that goes when the test or the program ends.
std::string TempPath(std::string_view name);
std::string ReadFile(const std::string& path);
void WriteFile(const std::string& path, std::string_view bytes);

// A loopback port that is free, and that the system hands to nobody by itself.
int FreePort();

// Polls for what another process brings about. False if it takes too long.
[[nodiscard]] bool Eventually(absl::FunctionRef<bool()> condition,
                              absl::Duration patience = absl::Seconds(60));

// A child process, killed when this is destroyed. Its output goes to files.
class Process {
 public:
  explicit Process(const Arguments& command, std::string_view input = "");
  Process(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool Running();
  void Signal(int signal);
  // The exit code, or 128 and the signal.
  int Wait();
  int Stop(int signal = SIGTERM);

  std::string out() const { return ReadFile(files_ + ".out"); }
  std::string err() const { return ReadFile(files_ + ".err"); }

  // A number from /proc/PID/status, such as "Threads" or "VmRSS" (in kB).
  int64_t Status(std::string_view name) const;
  int OpenFiles() const;
  absl::Duration CpuTime() const;

 private:
  void Reap(int options);

  const std::string files_ = TempPath("process");
  pid_t pid_;
  int exit_code_ = -1;
};

struct Finished {
  int code;
  std::string out;
  std::string err;
};
Finished RunToEnd(const Arguments& command, std::string_view input = "");

}  // namespace tictactoe::test

#endif  // TESTS_SUPPORT_PROCESS_H_
