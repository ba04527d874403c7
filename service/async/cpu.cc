#include "service/async/cpu.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace tictactoe {
namespace {

constexpr int kNiceness = 5;
constexpr uint64_t kSliceNanos = 20'000'000;

// Linux's sched_attr, for which glibc has no header.
struct SchedulingAttributes {
  uint32_t size = sizeof(SchedulingAttributes);
  uint32_t policy = 0;
  uint64_t flags = 0;
  int32_t nice = 0;
  uint32_t priority = 0;
  uint64_t slice_nanos = 0;
  uint64_t deadline = 0;
  uint64_t period = 0;
};

// In cores. The two files are one in cgroup v2; "max" and -1 mean no quota.
double QuotaIn(std::istream&& quota_file, std::istream&& period_file) {
  double quota = 0;
  double period = 0;
  if (!(quota_file >> quota) || quota <= 0) return INFINITY;
  return quota_file >> period || period_file >> period ? quota / period
                                                       : INFINITY;
}

}  // namespace

void BecomeBackgroundThread(const char* name) {
  pthread_setname_np(pthread_self(), name);
  // A batch thread preempts nobody when it wakes, and one with a long time
  // slice is preempted by whoever wakes with an ordinary one.
  const SchedulingAttributes attributes = {
      .policy = SCHED_BATCH,
      .nice = getpriority(PRIO_PROCESS, 0) + kNiceness,
      .slice_nanos = kSliceNanos};
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void GiveWay() {
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point not_before;
  const Clock::time_point start = Clock::now();
  if (start < not_before) return;
  sched_yield();
  // It gives up the rest of the slice, and a busy process takes all of that.
  if (Clock::now() - start > std::chrono::nanoseconds(kSliceNanos))
    not_before = start + std::chrono::seconds(1);
}

int UsableCores(const std::string& root) {
  cpu_set_t allowed;
  double cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
  const std::string groups = root + "/sys/fs/cgroup";
  cores = std::min(cores,
                   QuotaIn(std::ifstream(groups + "/cpu/cpu.cfs_quota_us"),
                           std::ifstream(groups + "/cpu/cpu.cfs_period_us")));
  std::ifstream memberships(root + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::/")) continue;
    // Any group above ours may set one too.
    std::string folder = groups;
    for (const auto& name : std::filesystem::path(line.substr(3))) {
      folder += "/" + name.string();
      cores = std::min(
          cores, QuotaIn(std::ifstream(folder + "/cpu.max"), std::ifstream()));
    }
  }
  return static_cast<int>(std::ceil(cores));
}

}  // namespace tictactoe
