#ifndef TESTS_CLIENT_READING_H_
#define TESTS_CLIENT_READING_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "client/cli/records/game_file.h"
#include "tests/support/expect.h"

namespace tictactoe::cli {

inline const ReadOptions kGomoku = {{engine::Rules::Gomoku()}};
inline const ReadOptions kConnectFour = {{engine::Rules::ConnectFour()}};

inline ReadOptions With(Notation notation, ReadOptions options = {}) {
  options.notation = notation;
  return options;
}

inline ReadOptions OnlyGame(int number, ReadOptions options = {}) {
  options.game = number;
  return options;
}

// The steps that were read, such as "7,7 O-out" or "7,7; X wins on time". Or
// the error, without what the file seems to be.
inline std::string Read(std::string_view bytes,
                        const ReadOptions& options = {}) {
  const absl::StatusOr<Reading> reading = ReadGame(bytes, options);
  if (!reading.ok()) {
    const std::string error = test::Said(reading);
    return error.starts_with("it seems to be")
               ? error.substr(error.find("; ") + 2)
               : error;
  }
  std::string steps;
  for (const GameFile::Step& step : reading->file.steps) {
    const char mark = engine::Symbol(engine::MarkOfSeat(step.seat));
    absl::StrAppend(
        &steps, steps.empty() ? "" : " ",
        step.cell ? absl::StrCat(*step.cell) : mark + std::string("-out"));
  }
  const std::optional<Ending>& ending = reading->file.ending;
  if (!ending) return steps;
  if (ending == kAgreedDraw) return steps + " drawn";
  return absl::StrCat(steps, "; ", EndingWords(*ending),
                      ending->note.empty() ? "" : ": ", ending->note);
}

inline ReadOptions Assuming(Assumption assumed, ReadOptions options = {}) {
  options.assumed = {assumed};
  return options;
}

inline GameFile FileOf(std::string_view bytes,
                       const ReadOptions& options = {}) {
  return ReadGame(bytes, options).value().file;
}

inline std::string TakenAs(std::string_view bytes,
                           const ReadOptions& options = {}) {
  const absl::StatusOr<Reading> reading = ReadGame(bytes, options);
  return reading.ok() ? reading->taken_as : test::Said(reading);
}

}  // namespace tictactoe::cli

#endif  // TESTS_CLIENT_READING_H_
