#include "service/async/cpu.h"

#include <filesystem>

#include "tests/support/expect.h"
#include "tests/support/process.h"

namespace tictactoe::test {
namespace {

int CoresWith(const std::vector<std::pair<std::string, std::string>>& files) {
  const std::string root = TempPath("root");
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(
        std::filesystem::path(root + name).parent_path());
    WriteFile(root + name, text);
  }
  return UsableCores(root);
}

TEST(CpuTest, AQuotaAtAnyLevelCapsTheCores) {
  const std::pair in_a_unit = {"/proc/self/cgroup",
                               "1:cpu:/\n0::/slice/unit\n"};
  EXPECT_EQ(CoresWith({in_a_unit,
                       {"/sys/fs/cgroup/slice/unit/cpu.max", "max 100000\n"}}),
            CoresWith({}));
  for (const char* path :
       {"/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/slice/cpu.max",
        "/sys/fs/cgroup/slice/unit/cpu.max"}) {
    EXPECT_EQ(CoresWith({in_a_unit, {path, "50000 100000\n"}}), 1) << path;
  }
  for (const auto& [quota, cores] :
       {std::pair{"100000\n", 1}, {"-1\n", CoresWith({})}}) {
    EXPECT_EQ(CoresWith({{"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota},
                         {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
              cores);
  }
}

}  // namespace
}  // namespace tictactoe::test
