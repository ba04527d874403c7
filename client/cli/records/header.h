#ifndef CLIENT_CLI_RECORDS_HEADER_H_
#define CLIENT_CLI_RECORDS_HEADER_H_

#include <optional>
#include <string_view>
#include <vector>

#include "client/cli/records/game_file.h"
#include "client/cli/records/words.h"

// The lines above the moves: a table's header, and titles, which are skipped.
// In doubt none is skipped, as a lost move or header gives a wrong game.
namespace tictactoe::cli {

// The first row of a table: which field is which, by their names.
struct Header {
  // Unset unless `row` names fields for the moves. `next` is the row below it.
  static std::optional<Header> Of(std::string_view row, std::string_view next,
                                  const ReadOptions& options);

  // One for each name. Unset if the row has too many or too few.
  std::optional<Words> FieldsOf(std::string_view row) const;

  char separator;
  Words names;
  // The places of the fields that could hold the moves. Several are a doubt,
  // unless `cols` has one for each side.
  std::vector<size_t> rows;
  std::vector<size_t> cols;  // Or whole cells.
  bool by_side = false;
  // These are in order of preference.
  std::vector<size_t> games;
  std::vector<size_t> move_numbers;
  std::vector<size_t> movers;
};

// Whether skipping the line could lose a move.
bool MayHoldMove(std::string_view line, const engine::Rules& rules);

// It has a word of prose, and cannot hold a move.
bool IsTitle(std::string_view line, const engine::Rules& rules);

// Whether a title or a comment could say what the numbers of `first_moves` are,
// other than a row and then a column.
bool MayBeHeader(std::string_view line, std::string_view first_moves);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_HEADER_H_
