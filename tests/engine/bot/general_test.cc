#include <algorithm>
#include <memory>
#include <vector>

#include "engine/bot/bot.h"
#include "engine/bot/mix.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/boards.h"
#include "tests/support/seed.h"

namespace tictactoe::bot {
namespace {

using engine::Board;
using engine::Cell;
using engine::Game;
using engine::Mark;
using engine::Move;
using engine::Rules;
using engine::Verdict;

Rules Misere(Rules rules) {
  rules.variant = engine::Variant::kMisere;
  return rules;
}

// Verdicts and objections by a hash of all the moves in their order, so that
// nothing a search might assume is true.
class Capricious final : public engine::RuleSet {
 public:
  explicit Capricious(uint64_t seed) : history_({seed}) {}

  engine::Objection ObjectTo(const Board& /*board*/, Move move) const override {
    return {After(move) % 5 == 0 ? engine::Legality::kForbidden
                                 : engine::Legality::kLegal};
  }
  Verdict Judge(const Board& /*board*/, Move move) override {
    history_.push_back(After(move));
    const uint64_t roll = history_.back() % 23;
    return roll < 3 ? static_cast<Verdict>(roll) : Verdict::kGoesOn;
  }
  void OnUndo(Move /*move*/) override { history_.pop_back(); }
  std::vector<Cell> WinningLine(const Board& /*board*/,
                                Move move) const override {
    return {move.cell()};
  }
  std::unique_ptr<RuleSet> Copy() const override {
    return std::make_unique<Capricious>(*this);
  }

 private:
  uint64_t After(Move move) const {
    return Mix(history_.back() + move.cell().row * uint64_t{100} +
               move.cell().col);
  }

  std::vector<uint64_t> history_;
};

constexpr int kFar = 1000;

// By plain minimax: kFar less the plies for a win, the opposite for a loss.
int ValueOf(Game& game, Cell cell) {
  const Mark mover = game.turn();
  test::MustPlay(game, cell);
  int value = 0;
  if (game.status() == engine::GameStatus::kWin) {
    value = game.winner() == mover ? kFar - 1 : 1 - kFar;
  } else if (!game.over()) {
    int reply = -kFar;
    for (const Cell next : test::LegalMoves(game))
      reply = std::max(reply, ValueOf(game, next));
    if (reply != 0) value = reply > 0 ? 1 - reply : -1 - reply;
  }
  game.Undo();
  return value;
}

void ExpectMinimax(Bot& bot, Game game) {
  const Analysis analysis = bot.Analyze(game, /*each_move=*/true, Unlimited());
  ASSERT_EQ(analysis.moves.size(), game.legal_moves().size());
  int best = -kFar;
  for (const Evaluation& move : analysis.moves) {
    const int value = ValueOf(game, move.cell);
    best = std::max(best, value);
    const Outcome decided = value > 0 ? Outcome::kWin : Outcome::kLoss;
    ASSERT_EQ(move.outcome, value == 0 ? Outcome::kDraw : decided)
        << test::Drawing(game.board());
    if (value != 0) ASSERT_EQ(move.plies, kFar - std::abs(value));
  }
  EXPECT_EQ(ValueOf(game, analysis.best.cell), best);
  EXPECT_EQ(ValueOf(game, bot.ChooseMove(game, Level::kBest, 0, Unlimited())),
            best);
}

// Plays at random until at most seven more moves can be made, or to the end.
void NearTheEnd(Game& game, test::Dice& dice) {
  while (!game.over() && game.board().size() - game.move_count() > 7)
    test::MustPlay(game, dice.Pick(game.legal_moves()));
}

TEST(GeneralSearchTest, AgreesWithMinimaxOnMisereAndOnRulesOfNoPattern) {
  test::Dice dice;
  Bot bot;
  int checked = 0;
  for (int round = 0; round < 200; ++round) {
    Game game = round % 2 == 0
                    ? *Game::Create(Misere(test::RandomRules(dice, 4, 2)))
                    : *Game::Create({2, 4, 2}, std::make_unique<Capricious>(
                                                   dice.Between(0, 1'000'000)));
    NearTheEnd(game, dice);
    if (game.over()) continue;
    ++checked;
    ExpectMinimax(bot, game);
  }
  EXPECT_GT(checked, 100);
}

TEST(GeneralSearchTest, AgreesWithMinimaxOnUltimatesLastSmallBoards) {
  test::Dice dice;
  Bot bot;
  const auto open_cells = [](const Game& game) {
    const std::vector<std::string> small = game.rule_set().SmallBoards();
    int cells = 0;
    for (int i = 0; i < 81; ++i) {
      if (small[i / 27][i % 9 / 3] == '.' &&
          game.board().At({i / 9, i % 9}) == Mark::kNone)
        ++cells;
    }
    return cells;
  };
  for (int checked = 0; checked < 15;) {
    Game game = *Game::Create(Rules::Ultimate());
    while (!game.over() && open_cells(game) > 10)
      test::MustPlay(game, dice.Pick(game.legal_moves()));
    if (game.over()) continue;
    ++checked;
    ExpectMinimax(bot, game);
  }
}

TEST(GeneralSearchTest, OnlyTheMiddleOpeningDrawsMisere) {
  for (const Evaluation& move :
       Bot().Analyze(*Game::Create(Misere({})), true, Unlimited()).moves) {
    EXPECT_EQ(move.outcome,
              (move.cell == Cell{1, 1} ? Outcome::kDraw : Outcome::kLoss));
  }
}

TEST(GeneralSearchTest, ACallersStrategyIsNotTakenForTheOrdinaryRule) {
  Bot bot;
  const auto with_length = [](int length) {
    return *Game::Create({}, engine::InARowStrategy({.win_length = length}));
  };
  EXPECT_EQ(bot.Analyze(Game(), false, Unlimited()).best.outcome,
            Outcome::kDraw);
  EXPECT_EQ(bot.Analyze(with_length(2), false, Unlimited()).best.plies, 3);
  EXPECT_EQ(bot.Analyze(with_length(3), false, Unlimited()).best.outcome,
            Outcome::kDraw);
}

TEST(GeneralSearchTest, WithNoTimeEveryLevelAvoidsALineInMisereOnAnyBoard) {
  Bot bot;
  const Game game =
      *Game::Replay(Misere({100, 100, 2}), std::vector<Cell>{{0, 0}, {5, 5}});
  const Game cramped = test::Dropped("1313", Misere({4, 3, 3, true}));
  for (const Level level : {Level::kEasy, Level::kMedium, Level::kBest}) {
    for (Game next : {game, cramped}) {
      test::MustPlay(
          next, bot.ChooseMove(next, level, 0, [](int64_t) { return 1.0; }));
      EXPECT_FALSE(next.over());
    }
  }
}

TEST(GeneralSearchTest, ASeedKeepsItsMoveAfterAnUndo) {
  Bot bot;
  Game game = *Game::Create(Misere({6, 6, 4}));
  const Cell before = bot.ChooseMove(game, Level::kMedium, 7, Unlimited());
  test::MustPlay(game, {2, 2});
  game.Undo();
  EXPECT_EQ(bot.ChooseMove(game, Level::kMedium, 7, Unlimited()), before);
}

}  // namespace
}  // namespace tictactoe::bot
