#ifndef TESTS_E2E_TTT_H_
#define TESTS_E2E_TTT_H_

#include <string_view>
#include <utility>

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {

// Without a server.
inline Finished LocalTtt(Arguments arguments, std::string_view input = "") {
  arguments.insert(arguments.begin(), "client/ttt");
  return RunToEnd(arguments, input);
}

class TttTest : public testing::Test {
 protected:
  Arguments Command(Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {"env", "TTT_SERVER=" + server_.address(), "client/ttt"});
    return arguments;
  }
  Finished Ttt(Arguments arguments, std::string_view input = "") {
    return RunToEnd(Command(std::move(arguments)), input);
  }
  absl::StatusOr<v1::GetStateResponse> State(std::string_view game_id) {
    return client_.GetState(Text("game_id: '", game_id, "'"));
  }

  Server server_;
  client::Client client_ = Connect(server_.address());
};

}  // namespace tictactoe::test

#endif  // TESTS_E2E_TTT_H_
