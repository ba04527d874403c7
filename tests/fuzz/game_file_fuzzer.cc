// Any bytes are read or refused, and what is read survives being written.

#include "absl/log/check.h"
#include "base/text_file.h"
#include "client/records/game_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tictactoe::DecodeLines;
  using tictactoe::cli::GameFile;
  using tictactoe::engine::Rules;
  const auto lines = DecodeLines({reinterpret_cast<const char*>(data), size});
  if (!lines.ok()) return 0;
  for (const std::optional<Rules>& rules :
       {std::optional<Rules>(), {Rules::ConnectFour()}}) {
    const absl::StatusOr<GameFile> file = GameFile::Read(*lines, rules);
    if (!file.ok()) continue;
    const absl::StatusOr<GameFile> again =
        GameFile::Read(*DecodeLines(file->Write()), rules);
    CHECK(again.ok() && *again == *file) << file->Write() << again.status();
  }
  return 0;
}
