// Move numbers, in every format that has them.

#include <algorithm>

#include "tests/client/reading.h"
#include "tests/support/seed.h"

namespace tictactoe::cli {
namespace {

using testing::AnyOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(NumbersTest, CountMovesOrRoundsFromOneOrZero) {
  for (const char* text : {
           "1. a1 2. b1 3. c1 4. a2 5. b2",
           "0: a1\n1: b1\n2: c1\n3: a2\n4: b2",
           "1. a1 b1\n2. c1 a2\n3. b2\n4.\n5.",
           "1. a1 b1\n3. c1 a2\n5. b2",
           "1. a1 b1 c1 a2 b2",
           "1,a1,b1\n2,c1,a2\n3,b2,",
           "[Site \"PlayOK\"]\n1. a15 {so} 1... b15 2. c15 a14 3. b14",
           "ply,cell\n0,a1\n1,b1\n2,c1\n3,a2\n4,b2",
           "turn,cell\n1,a1\n1,b1\n2,c1\n2,a2\n3,b2",
           "move,cell\n1.,a1\n,b1\n2.,c1\n,a2\n3.,b2",
           "round,cell\n7,a1\n7,b1\n7,c1\n7,a2\n7,b2",
           "turn,cell\n1,a1\n2,b1\n1,c1\n2,a2\n1,b2",
       }) {
    EXPECT_EQ(Read(text), "0,0 0,1 0,2 1,0 1,1") << text;
  }
}

TEST(NumbersTest, AGapOrAnotherOrderIsRefused) {
  for (const auto& [text, error] :
       std::vector<std::pair<std::string, std::string>>{
           {"1. a1\n2. b1\n4. c1",
            "line 3: there is no move 3 here, but move 4"},
           {"2. b1\n1. a1", "line 1: there is no move 1"},
           {"1. a1  3. c1\n2. b1", "line 1: there is no move 2"},
           {"1. a1 b1\n3. c1 a2", "line 2: there is no move 2"},
           {"1. a1\n2. b1\n2. c1", "line 3: there is no move 3"},
           {"1. a1\n2. b1 c1", "line 2: there is no move 1"},
           {"[Site \"PlayOK\"]\n1. a1 b1\n3. c1", "line 3: there is no move 2"},
           {"move,row,col\n1,0,1\n6,2,0", "line 3: there is no move 2"},
           {"turn,row,col\n2,0,1\n1,2,0", "line 2: there is no move 1"},
           {"Round,X,O\n1,a1,b1\n3,c1,", "line 3: there is no move 2"},
           {"#;cell\n1;a1\n3;b1", "line 3: there is no move 2"},
           {"No.,cell\n2,a1\n3,b1", "line 2: there is no move 1"}}) {
    EXPECT_THAT(Read(text), StartsWith(error)) << text;
  }
}

// One way of writing a game as entries that each have a number.
struct Style {
  std::string heading;
  std::string after_number;
  std::string after_entry;
  size_t moves_per_entry;
  bool gravity = false;
};

struct Entry {
  int number;
  std::string moves;
};

std::vector<Entry> RandomGame(const Style& style, test::Dice& dice,
                              std::string& cells) {
  engine::Game game = *engine::Game::Create(
      style.gravity ? engine::Rules::ConnectFour() : engine::Rules::Gomoku());
  std::vector<Entry> entries;
  for (int left = dice.Between(3, 14); left > 0 && !game.over(); --left) {
    const engine::Cell cell = dice.Pick(game.legal_moves());
    const bool opens = game.move_count() % style.moves_per_entry == 0;
    if (opens) entries.push_back({static_cast<int>(entries.size()) + 1});
    absl::StrAppend(
        &entries.back().moves,
        opens ? "" : style.after_number.substr(style.after_number.size() - 1),
        style.gravity ? absl::StrCat(cell.col + 1)
                      : Notation().Name(cell, game.rules()));
    absl::StrAppend(&cells, cells.empty() ? "" : " ", cell);
    EXPECT_EQ(game.Play(cell), engine::Legality::kLegal);
  }
  return entries;
}

std::string Write(const Style& style, const std::vector<Entry>& entries) {
  std::string text = style.heading;
  for (const Entry& entry : entries) {
    absl::StrAppend(&text, entry.number, style.after_number, entry.moves,
                    style.after_entry);
  }
  return text;
}

// The last entry is never dropped, because what remains is a sound record of a
// shorter game.
void Damage(std::vector<Entry>& entries, test::Dice& dice) {
  const int last = static_cast<int>(entries.size()) - 1;
  const int place = dice.Between(0, last - 1);
  switch (dice.Between(1, 5)) {
    case 1:
      std::swap(entries[place], entries[dice.Between(place + 1, last)]);
      break;
    case 2:
      std::ranges::reverse(entries);
      break;
    case 3:
      entries.erase(entries.begin() + place);
      break;
    case 4:
      entries[dice.Between(0, last)].number = dice.Between(0, last + 3);
      break;
    default:
      std::swap(entries[place].number,
                entries[dice.Between(place + 1, last)].number);
  }
}

TEST(NumbersTest, ReorderingDroppingOrRenumberingNeverGivesAnotherGame) {
  const std::vector<Style> styles = {
      {"", ". ", "\n", 1},
      {"Club night\n", ") ", "\r\n", 2},
      {"", ". ", " ", 2},
      {"", "\t", "\n", 1},
      {"[Site \"PlayOK\"]\n", ". ", " ", 2},
      {"move,cell\n", ",", "\n", 1},
      {"No,Black,White\n", ",", "\n", 2},
      {"No;Red;Yellow\n", ";", "\n", 2, /*gravity=*/true},
      {"Turn;Cell\n", ";", "\n", 1},
      {"", ". ", "\n", 1, /*gravity=*/true},
      {"", ". ", " ", 2, /*gravity=*/true},
      {"", ".", " ", 1, /*gravity=*/true},
      {"ply,col\n", ",", "\n", 1, /*gravity=*/true}};
  test::Dice dice;
  for (int i = 0; i < test::Setting("GAMES", 3000); ++i) {
    const Style style = dice.Pick(styles);
    const ReadOptions options =
        With({1, RowOne::kTop}, style.gravity ? kConnectFour : kGomoku);
    std::string cells;
    std::vector<Entry> entries = RandomGame(style, dice, cells);
    const std::string sound = Write(style, entries);
    // Now and then, columns are a legal game as pairs of row and column too.
    ASSERT_THAT(Read(sound, options),
                AnyOf(cells, HasSubstr("could be columns or row,col")))
        << sound;
    Damage(entries, dice);
    const std::string damaged = Write(style, entries);
    if (!ReadGame(damaged, options).ok()) continue;
    ASSERT_EQ(Read(damaged, options), cells) << damaged;
  }
}

}  // namespace
}  // namespace tictactoe::cli
