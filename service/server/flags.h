#ifndef SERVICE_SERVER_FLAGS_H_
#define SERVICE_SERVER_FLAGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "service/grpc/server.h"
#include "service/live/limits.h"

namespace tictactoe {

// What the server was asked to do. `server --help` says what each means.
struct Options {
  std::string command;  // "", "backup" or "copy".
  std::string store;
  std::string to;
  int max_games = 1'000'000;
  std::string listen = "localhost:50051";
  std::string metrics_listen;
  std::string api_keys_file;
  TlsFiles tls;
  bool allow_unauthenticated = false;
  std::string log_format = "text";
  bool log_calls = false;
  bool manual_time = false;
  absl::Duration drain_delay;
  Limits limits;
};

// Reads the environment, then the command line and its flag files. Exits after
// --help and --version.
absl::StatusOr<Options> ParseOptions(int argc, char** argv);

}  // namespace tictactoe

#endif  // SERVICE_SERVER_FLAGS_H_
