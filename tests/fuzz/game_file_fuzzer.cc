// Any bytes are read or refused, and what is read survives being written in
// each format.

#include "absl/log/check.h"
#include "client/cli/records/game_file.h"

namespace tictactoe::cli {
namespace {

void CheckWriting(const GameFile& file, Format format) {
  const absl::StatusOr<std::string> text = WriteGame(file, format);
  if (!text.ok() && format != Format::kText) return;
  const absl::StatusOr<Reading> again = ReadGame(text.value(), {});
  CHECK(again.ok()) << *text << again.status();
  GameFile expected = file;
  if (format != Format::kText) expected.label.clear();
  CHECK(again->file == expected) << *text;
}

void Fuzz(std::string_view bytes) {
  const ReadOptions all[] = {{},
                             {.rules = {engine::Rules::ConnectFour()},
                              .notation = {1, RowOne::kBottom},
                              .game = 1}};
  for (const ReadOptions& options : all) {
    const absl::StatusOr<Reading> reading = ReadGame(bytes, options);
    if (!reading.ok()) continue;
    for (const Format format : {Format::kText, Format::kSgf, Format::kPsq})
      CheckWriting(reading->file, format);
  }
}

}  // namespace
}  // namespace tictactoe::cli

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tictactoe::cli::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
