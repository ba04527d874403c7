#ifndef TESTS_E2E_ON_EACH_STORE_H_
#define TESTS_E2E_ON_EACH_STORE_H_

#include <optional>
#include <string>

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {

// `here_` and `there_` reach the same games: on PostgreSQL, through two
// servers.
class OnEachStore : public testing::TestWithParam<std::string> {
 protected:
  OnEachStore() {
    if (GetParam() != "postgres") return;
    other_.emplace(flags_);
    there_ = Connect(other_->address());
  }

  const Arguments flags_ = {"--store=" + NewStore(GetParam())};
  Server server_{flags_};
  std::optional<Server> other_;
  const client::Client here_ = Connect(server_.address());
  client::Client there_ = here_;
};

#define INSTANTIATE_ON_EACH_STORE(Suite)                                    \
  INSTANTIATE_TEST_SUITE_P(All, Suite,                                      \
                           testing::Values("memory", "sqlite", "postgres"), \
                           [](const auto& test) { return test.param; })

}  // namespace tictactoe::test

#endif  // TESTS_E2E_ON_EACH_STORE_H_
