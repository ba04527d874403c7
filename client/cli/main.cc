#include <openssl/crypto.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/flags.h"
#include "client/cli/output.h"
#include "client/cli/view.h"

namespace tictactoe::cli {
namespace {

enum ExitCode : uint8_t { kSuccess, kRefused, kUsage, kUnreachable };

absl::Status Run(int argc, char** argv, Arguments& arguments) {
  ASSIGN_OR_RETURN(Command* const command,
                   ParseCommandLine(argc, argv, arguments));
  if (command == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const client::Client client,
                   client::Client::Create(arguments.connection));
  return command(client, arguments);
}

ExitCode Report(const absl::Status& status, std::string_view server) {
  if (status.ok()) return kSuccess;
  const ErrorText error = TextOf(status);
  if (client::ReasonOf(status) != v1::REASON_UNSPECIFIED) {
    Tell(absl::StrCat(error.reason, ": ", error.words));
    return kRefused;
  }
  // UNIMPLEMENTED comes from some other service at that address.
  if (absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
      absl::IsCancelled(status) || absl::IsUnimplemented(status)) {
    Tell(absl::StrCat("cannot reach ", server, ": ", error.words));
    return kUnreachable;
  }
  Tell(error.words);
  return kUsage;
}

}  // namespace
}  // namespace tictactoe::cli

int main(int argc, char** argv) {
  namespace cli = tictactoe::cli;
  // Under `bazel run`, paths still mean what they meant in the user's shell.
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (folder != nullptr && chdir(folder) != 0) return cli::kUsage;
  // What gRPC would log is in the statuses that it returns.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  // The host's openssl.cnf was written for the host's OpenSSL, and can stop
  // ours from starting. OpenSSL must not clean up at exit, because gRPC's
  // threads outlive main.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT,
                      nullptr);
  cli::Arguments arguments;
  const absl::Status status = cli::Run(argc, argv, arguments);
  return cli::Report(status, arguments.connection.server);
}
