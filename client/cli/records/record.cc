#include "client/cli/records/record.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "client/cli/records/statements.h"

namespace tictactoe::cli {
namespace {

using engine::Legality;
using engine::Mark;

constexpr size_t kMaxIdBytes = 128;

bool CanBeId(const std::string& name) {
  return !Key(name).empty() && name.size() <= kMaxIdBytes && IsUtf8(name) &&
         !HasControlCharacter(name);
}

// A file numbers either each move or each round of moves, from 1 or from 0.
absl::Status CheckNumbers(std::vector<Record::Step> turns, int players) {
  std::erase_if(turns, [](auto& step) { return step.kind == Kind::kOut; });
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
                      engine::Game& game) {
  const engine::Rules& rules = game.rules();
  const engine::Move move(record.notation.Place(step.cell, rules.rows).On(game),
                          step.mark == Mark::kNone ? game.turn() : step.mark);
  const Legality legality = game.Play(move);
  if (legality == Legality::kLegal) {
    record.file.steps.push_back({engine::SeatOf(move.mark()), move.cell()});
    return absl::OkStatus();
  }
  const size_t place = &step - record.steps.data();
  const bool last = place + 1 == record.steps.size() ||
                    record.steps[place + 1].kind == Kind::kOut;
  if (legality == Legality::kForbidden && last) {
    record.remarks.emplace_back("the losing foul is left off the board");
    record.statements.push_back({step.line, "result", "O wins by a ruling"});
    record.note = "X made a forbidden move";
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
                                 RulesText(rules), why));
}

// The results that the record states must agree. The last cause counts.
absl::StatusOr<std::optional<Ending>> StatedEnding(const Record& record,
                                                   int& line) {
  std::optional<Ending> ending;
  for (const Statement& stated : record.statements) {
    if (!IsAbout(Topic::kResult, stated)) continue;
    line = stated.line;
    std::optional<Ending> said = record.sides.EndingIn(stated.value);
    if (!said) return ErrorAt(line, Cite(stated, "is not X, O or draw"));
    if (ending && !said->HasResultOf(*ending))
      return ErrorAt(line, Cite(stated, "differs from another"));
    if (said->cause == Cause::kUnknown && IsUtf8(stated.value))
      said->note = stated.value;
    if (said->cause == Cause::kRuling) said->note = record.note;
    if (!ending || said->cause != Cause::kUnstated) ending = said;
  }
  return ending;
}

// A game that is still open ends as the file says. Any other must agree with
// the file, unless a ruling has overturned its last move.
absl::Status End(Ending ending, int line, Record& record, engine::Game& game) {
  GameFile& file = record.file;
  const bool overturns = ending.cause == Cause::kRuling &&
                         (!game.over() || file.steps.back().cell);
  if (!overturns && (game.over() || ending.cause == Cause::kLine)) {
    const Ending shown = {game.winner()};
    if (game.over() && ending.HasResultOf(shown)) return absl::OkStatus();
    return ErrorAt(line, absl::StrFormat(
                             R"(the file states "%s", but its moves give "%s")",
                             EndingWords(ending),
                             game.over() ? EndingWords(shown) : "no result"));
  }
  const bool unstated = ending.cause == Cause::kUnstated;
  if (ending.winner != Mark::kNone &&
      (unstated || ending.cause == Cause::kResignation)) {
    if (unstated)
      record.remarks.emplace_back("its result taken as a resignation");
    if (game.retired(ending.winner))
      return ErrorAt(line, "the winner is out of the game");
    for (int seat = 0; seat < file.rules.players; ++seat) {
      const Mark mark = engine::MarkOfSeat(seat);
      if (mark != ending.winner) Retire(mark, game, file);
    }
    return absl::OkStatus();
  }
  if (ending.cause <= Cause::kUnknown) ending.cause = Cause::kRuling;
  file.ending = unstated && !ending.aborted ? kAgreedDraw : ending;
  return absl::OkStatus();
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

void Record::NamePlayers(const std::string& x, const std::string& o) {
  const Words ids = {CanBeId(x) ? x : "X", CanBeId(o) ? o : "O"};
  if (ids[0] != ids[1]) file.player_ids = ids;
}

absl::StatusOr<engine::Game> Judge(Record& record) {
  GameFile& file = record.file;
  RETURN_IF_ERROR(CheckNumbers(record.steps, file.rules.players));
  for (const auto& [line, name, value] : record.statements) {
    if (name == "out")
      record.steps.push_back(
          {line, {}, record.sides.Of(value), {}, Kind::kOut});
  }
  std::ranges::stable_sort(record.steps, {}, &Record::Step::line);
  ASSIGN_OR_RETURN(engine::Game game, engine::Game::Create(file.rules));
  for (const Record::Step& step : record.steps) {
    if (step.kind == Kind::kMove) RETURN_IF_ERROR(PlayMove(step, record, game));
    if (step.kind == Kind::kOut && !Retire(step.mark, game, file))
      return ErrorAt(step.line, "the game is over, or has no such player");
  }
  const auto first_exit = std::ranges::find(
      file.steps, std::optional<engine::Cell>(), &GameFile::Step::cell);
  if (file.initial_moves < 0 ||
      file.initial_moves > first_exit - file.steps.begin()) {
    return ErrorAt(Find(record.statements, "initialmoves").line,
                   "the game does not begin with that number of moves");
  }
  int line = 0;
  ASSIGN_OR_RETURN(const auto ending, StatedEnding(record, line));
  if (ending) RETURN_IF_ERROR(End(*ending, line, record, game));
  return game;
}

}  // namespace tictactoe::cli
