#include "client/cli/records/record.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

using engine::Legality;
using engine::Mark;

constexpr size_t kMaxIdBytes = 128;

bool CanBeId(const std::string& name) {
  return !name.empty() && name != "?" && name.size() <= kMaxIdBytes &&
         IsUtf8(name) && !HasControlCharacter(name);
}

// A file numbers either each move or each round of moves, from 1 or from 0.
absl::Status CheckNumbers(std::vector<Record::Step> turns, int players) {
  std::erase_if(turns, [](auto& step) { return step.kind >= Kind::kOut; });
  const int first = !turns.empty() && turns[0].number == 0 ? 0 : 1;
  // "1. a1 b1 3. c1 d1" is too short to show that it has not lost a round.
  const int third = 2 * players;
  const bool by_move =
      (std::ssize(turns) > third && turns[third].number == first + third) ||
      (turns.size() > 1 && turns[1].number > first && turns.back().number);
  for (int place = 0; const Record::Step& turn : turns) {
    const int right = first + place++ / (by_move ? 1 : players);
    if (turn.number.value_or(right) == right) continue;
    return ErrorAt(turn.line, absl::StrCat("there is no move ", right,
                                           " here, but move ", *turn.number));
  }
  return absl::OkStatus();
}

// Takes the player out. False if the game is over, or they are out already.
bool Retire(Mark mark, engine::Game& game, GameFile& file) {
  if (!game.Retire(mark)) return false;
  file.steps.push_back({engine::SeatOf(mark)});
  return true;
}

absl::Status PlayMove(const Record::Step& step, Record& record,
                      engine::Game& game, GameFile& file) {
  const engine::Move move(
      record.notation.Place(step.cell, file.rules.rows).On(game),
      step.mark == Mark::kNone ? game.turn() : step.mark);
  const Legality legality = game.Play(move);
  if (legality == Legality::kLegal) {
    file.steps.push_back({engine::SeatOf(move.mark()), move.cell()});
    return absl::OkStatus();
  }
  const size_t place = &step - record.steps.data();
  const bool last = place + 1 == record.steps.size() ||
                    record.steps[place + 1].kind >= Kind::kOut;
  if (legality == Legality::kForbidden && last &&
      file.rules == engine::Rules::Renju()) {
    record.remarks.emplace_back("the losing foul is left off the board");
    Retire(move.mark(), game, file);
    return absl::OkStatus();
  }
  std::string_view why = game.Explain(move);
  if (legality == Legality::kWrongTurn && place == 0)
    why = "X, or Black, must begin";
  else if (legality == Legality::kWrongTurn &&
           record.steps[place - 1].kind == Kind::kPass)
    why = "it follows a pass, and ttt's games have none";
  return ErrorAt(step.line,
                 absl::StrFormat("move %d (%s): %s", game.move_count() + 1,
                                 RulesText(file.rules), why));
}

std::string Outcome(Mark winner) {
  if (winner == Mark::kNone) return "a draw";
  return absl::StrFormat("a win for %c", engine::Symbol(winner));
}

// A game that is still open ends as the file says; any other must agree.
absl::Status PlayResult(const Record::Step& step, Record& record,
                        engine::Game& game, GameFile& file) {
  if (!game.over() && step.mark == Mark::kNone) file.draw_agreed = true;
  for (int seat = 0; seat < file.rules.players && !file.draw_agreed; ++seat) {
    const Mark loser = engine::MarkOfSeat(seat);
    if (loser != step.mark && Retire(loser, game, file) && game.over())
      record.remarks.emplace_back("its result taken as a resignation");
  }
  if (game.winner() == step.mark) return absl::OkStatus();
  return ErrorAt(step.line, absl::StrCat("the file states ", Outcome(step.mark),
                                         ", but the game ends in ",
                                         Outcome(game.winner())));
}

}  // namespace

absl::StatusOr<int> Record::Choose(size_t count, std::optional<int> wanted) {
  const int found = std::max(static_cast<int>(count), 1);
  games = std::max(games, found);
  const int number = wanted.value_or(found == 1 ? 1 : 0);
  if (number >= 1 && number <= found) return number - 1;
  return absl::InvalidArgumentError(
      found == 1 ? "it holds only one game; leave out --game"
                 : absl::StrCat("it holds ", found,
                                " games; choose one with --game 1 to ", found));
}

Mark Record::Side(std::string_view word) const {
  const auto mover = movers.find(absl::AsciiStrToLower(word));
  if (mover != movers.end()) return mover->second;
  const Mark mark = ParseMark(word, rules.players);
  if (mark != Mark::kNone) return mark;
  if (IsOneOf(word, {"black", "b", "winner1st"})) return Mark::kX;
  return IsOneOf(word, {"white", "w", "winner2nd"}) ? Mark::kO : Mark::kNone;
}

void Record::NamePlayers(const std::string& x, const std::string& o) {
  if (CanBeId(x) && CanBeId(o) && x != o) player_ids = {x, o};
}

absl::StatusOr<GameFile> Record::Judge() {
  RETURN_IF_ERROR(CheckNumbers(steps, rules.players));
  GameFile file = {rules, player_ids, label};
  ASSIGN_OR_RETURN(engine::Game game, engine::Game::Create(rules));
  for (const Step& step : steps) {
    if (step.kind == Kind::kMove)
      RETURN_IF_ERROR(PlayMove(step, *this, game, file));
    if (step.kind == Kind::kResult)
      RETURN_IF_ERROR(PlayResult(step, *this, game, file));
    if (step.kind == Kind::kOut && !Retire(step.mark, game, file))
      return ErrorAt(step.line, "the game is over, or has no such player");
  }
  return file;
}

}  // namespace tictactoe::cli
