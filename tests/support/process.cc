#include "tests/support/process.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace tictactoe::test {
namespace {

struct TempFolder {
  TempFolder() {
    const char* root = std::getenv("TEST_TMPDIR");
    path = absl::StrCat(
        root != nullptr ? root : std::filesystem::temp_directory_path().c_str(),
        "/tictactoe-XXXXXX");
    PCHECK(mkdtemp(path.data()) != nullptr);
  }
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::string path;
};

}  // namespace

std::string TempPath(std::string_view name) {
  static const TempFolder kFolder;
  static std::atomic<int> count = 0;
  return absl::StrCat(kFolder.path, "/", ++count, "-", name);
}

std::string ReadFile(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void WriteFile(const std::string& path, std::string_view bytes) {
  CHECK(std::ofstream(path, std::ios::binary) << bytes << std::flush) << path;
}

int FreePort() {
  while (true) {
    const auto port =
        static_cast<uint16_t>(10'000 + std::random_device()() % 22'000);
    const sockaddr_in address = {
        AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int bound =
        bind(fd, reinterpret_cast<const sockaddr*>(&address), sizeof(address));
    close(fd);
    if (bound == 0) return port;
  }
}

bool Eventually(absl::FunctionRef<bool()> condition, absl::Duration patience) {
  for (const absl::Time deadline = absl::Now() + patience; !condition();) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(5));
  }
  return true;
}

Process::Process(const Arguments& command, std::string_view input) {
  WriteFile(files_ + ".in", input);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, (files_ + ".in").c_str(),
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (files_ + ".out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (files_ + ".err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  std::vector<char*> argv(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i)
    argv[i] = const_cast<char*>(command[i].c_str());
  CHECK_EQ(posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ),
           0)
      << argv[0];
  posix_spawn_file_actions_destroy(&files);
}

Process::~Process() { Stop(SIGKILL); }

void Process::Reap(int options) {
  int status = 0;
  if (exit_code_ >= 0 || waitpid(pid_, &status, options) != pid_) return;
  exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::Running() {
  Reap(WNOHANG);
  return exit_code_ < 0;
}

void Process::Signal(int signal) {
  if (Running()) kill(pid_, signal);
}

int Process::Wait() {
  Reap(0);
  return exit_code_;
}

int Process::Stop(int signal) {
  Signal(signal);
  return Wait();
}

int64_t Process::Status(std::string_view name) const {
  const std::string status = ReadFile(absl::StrCat("/proc/", pid_, "/status"));
  return std::stoll(
      status.substr(status.find(absl::StrCat(name, ":")) + name.size() + 1));
}

int Process::OpenFiles() const {
  return static_cast<int>(std::distance(
      std::filesystem::directory_iterator(absl::StrCat("/proc/", pid_, "/fd")),
      {}));
}

absl::Duration Process::CpuTime() const {
  clockid_t clock = 0;
  timespec used = {};
  CHECK(clock_getcpuclockid(pid_, &clock) == 0 &&
        clock_gettime(clock, &used) == 0);
  return absl::DurationFromTimespec(used);
}

Finished RunToEnd(const Arguments& command, std::string_view input) {
  Process process(command, input);
  return {process.Wait(), process.out(), process.err()};
}

}  // namespace tictactoe::test
