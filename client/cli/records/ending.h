#ifndef CLIENT_CLI_RECORDS_ENDING_H_
#define CLIENT_CLI_RECORDS_ENDING_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/mark.h"

// Results in words, which are the same in every format.
namespace tictactoe::cli {

enum class Cause : uint8_t {
  kUnstated,
  kUnknown,  // The file gives one in words of its own.
  kLine,
  kResignation,
  kAgreement,
  kTimeout,
  kIllegalMoves,
  kNoShow,
  kExpiry,
  kRuling
};

struct Ending {
  bool HasResultOf(const Ending& other) const {
    return winner == other.winner && aborted == other.aborted;
  }
  friend bool operator==(const Ending&, const Ending&) = default;

  engine::Mark winner = engine::Mark::kNone;
  bool aborted = false;
  Cause cause = Cause::kUnstated;
  std::string note;  // A ruling's.
};

inline const Ending kAgreedDraw = {.cause = Cause::kAgreement};

// Such as "X wins on time" or "draw by a ruling". Sides::EndingIn reads it.
std::string EndingWords(const Ending& ending);

// What a file calls the players.
struct Sides {
  // The mark that a word like "X" or "Black" stands for. Otherwise kNone.
  engine::Mark Of(std::string_view word) const;

  // From "1-0", "Black", SGF's "B+R", "draw", or a phrase such as "O resigns".
  std::optional<Ending> EndingIn(std::string_view text) const;

  int players = 2;
  // Whose score comes first in a result like "1-0".
  engine::Mark first_scorer = engine::Mark::kX;
  // A table's own names for them, in lower case.
  std::map<std::string, engine::Mark> names;
};

// Whether the word is a result like "1-0".
bool IsScore(std::string_view word);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_ENDING_H_
