#include "engine/bot/book.h"

#include <map>
#include <string_view>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_split.h"
#include "engine/bot/drop_board.h"

namespace tictactoe::bot {
namespace {

// Words of columns from 1: the moves that lead to a position, then its answer.
constexpr std::string_view kLines =
#include "engine/bot/book.inc"
    ;

// From a position's key to its winning column, mirror images included.
std::map<DropBoard::Bits, int> ReadBook(const DropBoard& board) {
  std::map<DropBoard::Bits, int> book;
  for (const std::string_view line :
       absl::StrSplit(kLines, ' ', absl::SkipEmpty())) {
    DropPosition position;
    for (const char digit : line.substr(0, line.size() - 1)) {
      position = position.After(board.Playable(position.stones) &
                                board.column[digit - '1']);
    }
    const DropBoard::Bits key = board.Key(position.own, position.stones);
    book[board.Mirror(key)] = board.cols - 1 - (line.back() - '1');
    book[key] = line.back() - '1';
  }
  return book;
}

}  // namespace

std::optional<engine::Cell> BookMove(const engine::Game& game) {
  if (game.custom() || game.rules() != engine::Rules::ConnectFour())
    return std::nullopt;
  const DropBoard board(game.rules());
  static const absl::NoDestructor book(ReadBook(board));
  const DropPosition position = DropPosition::Of(board, game);
  const auto entry = book->find(board.Key(position.own, position.stones));
  if (entry == book->end()) return std::nullopt;
  return game.Landing(entry->second);
}

}  // namespace tictactoe::bot
