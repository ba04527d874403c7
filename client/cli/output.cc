#include "client/cli/output.h"

#include <unistd.h>

#include <iostream>
#include <string>

#include "base/status_macros.h"
#include "client/cli/records/printable.h"
#include "client/cli/view.h"
#include "google/protobuf/json/json.h"

namespace tictactoe::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

absl::Status PrintAll(std::string_view text) {
  if (std::cout << text << std::flush) return absl::OkStatus();
  return absl::DataLossError("cannot write to standard output");
}

absl::Status PrintJson(const google::protobuf::Message& message) {
  std::string json;
  RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(message, &json));
  return PrintAll(json + "\n");
}

void PrintGame(const v1::Game& game, const Notation& notation,
               const Notes& notes) {
  std::cout << TitleText(game) << "\n\n"
            << BoardText(game, notation, notes) << AllowancesText(game)
            << StatusText(game) << '\n'
            << std::flush;
}

void Tell(std::string_view text) {
  std::cerr << "ttt: " << Printable(text) << '\n';
}

ProgressLine::~ProgressLine() {
  if (isatty(STDERR_FILENO) == 1) std::cerr << kClearLine;
}

void ProgressLine::Show(int64_t done, int64_t total) const {
  if (isatty(STDERR_FILENO) != 1) return;
  std::cerr << kClearLine << what_ << "…";
  if (total > 0) std::cerr << ' ' << done << '/' << total;
}

}  // namespace tictactoe::cli
