#ifndef CLIENT_RECORDS_MOVE_LIST_H_
#define CLIENT_RECORDS_MOVE_LIST_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/records/notation.h"
#include "client/records/words.h"
#include "engine/rules.h"

// Moves as people type and save them. docs/ttt.md lists the forms.
namespace tictactoe::cli {

struct Line {
  int number;
  WordGroups groups;  // Not empty.
  bool has_space = false;
};

struct WrittenMove {
  int line;
  Spot spot;
  engine::Mark mark = engine::Mark::kNone;  // If the list says whose it is.
};

// Reads the moves without judging them, except to tell whether a list can be
// taken in two ways.
absl::StatusOr<std::vector<WrittenMove>> ReadMoves(std::span<const Line> lines,
                                                   const engine::Rules& rules);

}  // namespace tictactoe::cli

#endif  // CLIENT_RECORDS_MOVE_LIST_H_
