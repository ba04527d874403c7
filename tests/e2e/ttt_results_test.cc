// A game's result on its way out to a file and back in.

#include <array>

#include "absl/strings/str_replace.h"
#include "tests/e2e/ttt.h"
#include "tests/support/seed.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

enum class Fate : uint8_t {
  kOpen,
  kWaiting,
  kBoard,
  kResignation,
  kAgreement,
  kTimeout,
  kIllegalMoves,
  kNoShow,
  kExpiry,
  kRuling,
  kOverruled,
  kCount
};

class TttResultsTest : public TttTest {
 protected:
  v1::CreateGameRequest RandomSetup(const std::string& id, Fate fate) {
    v1::CreateGameRequest setup =
        Text("game_id: '", id, "' label: 'cup' undo_window { seconds: 9000 } ",
             dice_.Pick(std::array{"rules { rows: 4 win_length: 3 }",
                                   "rules { preset: PRESET_CONNECT_FOUR }"}));
    for (const char* name : {"Ann Lee", "b]\\ö", "cy"})
      setup.add_players()->set_player_id(name);
    if (!dice_.OneIn(4)) setup.mutable_players()->RemoveLast();
    for (int col = dice_.Between(0, 2); col > 0; --col) {
      *setup.add_initial_moves() =
          Text("row: ", setup.rules().rows() == 4 ? 3 : 5, " col: ", col);
    }
    if (fate == Fate::kWaiting || fate == Fate::kExpiry)
      *setup.mutable_players(dice_.Between(0, 1)) = Text("open: true");
    const google::protobuf::Duration soon = Text("nanos: 1000000");
    if (fate == Fate::kExpiry) *setup.mutable_join_timeout() = soon;
    if (fate == Fate::kNoShow)
      *setup.mutable_clock()->mutable_first_move() = soon;
    if (fate == Fate::kTimeout)
      *setup.mutable_clock()->mutable_per_move() = soon;
    if (fate == Fate::kIllegalMoves) setup.set_illegal_move_limit(1);
    return setup;
  }

  v1::Game Game(const std::string& id) { return State(id).value().game(); }

  void PlayAtRandom(const std::string& id, int moves) {
    for (; moves > 0; --moves) {
      const auto state = client_.GetState(
          Text("game_id: '", id, "' include_legal_moves: true"));
      if (state.value().legal_moves().empty()) return;
      const v1::Cell cell = dice_.Pick(state->legal_moves());
      ASSERT_OK(Play(client_, id, state->game().next_player_id(), cell.row(),
                     cell.col()));
    }
  }

  template <typename Request>
  static Request By(const std::string& id, const std::string& player_id) {
    Request request;
    request.set_game_id(id);
    request.set_player_id(player_id);
    return request;
  }

  void Agree(const std::string& id) {
    const auto offered = client_.OfferDraw(
        By<v1::OfferDrawRequest>(id, Game(id).next_player_id()));
    const v1::Offer& offer = offered.value().game().offer();
    for (const std::string& player_id : offer.awaited_player_ids()) {
      auto answer = By<v1::AnswerOfferRequest>(id, player_id);
      answer.set_offer_version(offer.version());
      answer.set_accept(true);
      ASSERT_OK(client_.AnswerOffer(answer));
    }
  }

  void Make(const std::string& id, Fate fate) {
    const v1::CreateGameRequest setup = RandomSetup(id, fate);
    ASSERT_OK(client_.CreateGame(setup));
    if (fate == Fate::kWaiting) return;
    if (setup.has_clock() || setup.has_join_timeout())
      return FinalGame(client_, id).status().IgnoreError();
    const auto resign = [&] {
      ASSERT_OK(
          client_.Resign(By<v1::ResignRequest>(id, Game(id).next_player_id())));
    };
    // No game is over after four moves.
    PlayAtRandom(id, dice_.Between(0, 1));
    if (setup.players_size() == 3) resign();
    PlayAtRandom(id, fate == Fate::kBoard || fate == Fate::kOverruled ? 42 : 1);
    if (fate == Fate::kResignation) resign();
    if (fate == Fate::kIllegalMoves)
      ASSERT_FALSE(Play(client_, id, Game(id).next_player_id(), 99, 99).ok());
    if (fate == Fate::kAgreement) Agree(id);
    if (fate != Fate::kRuling && fate != Fate::kOverruled) return;
    ASSERT_OK(client_.EndGame(
        Text("game_id: '", id, "' note: 'late: \"]\"' ",
             dice_.Pick(std::array{"winner_id: 'Ann Lee'", "draw: true",
                                   R"(winner_id: 'b]\\ö')", "abort: true"}))));
  }

  Dice dice_;
};

TEST_F(TttResultsTest, EveryEndingGoesThroughEveryFormat) {
  constexpr int kFates = static_cast<int>(Fate::kCount);
  for (int i = 0; i < Setting("GAMES", 2 * kFates); ++i) {
    const std::string id = absl::StrCat("g", i);
    const auto fate = static_cast<Fate>(i % kFates);
    ASSERT_NO_FATAL_FAILURE(Make(id, fate));
    const v1::Game game = Game(id);
    const bool over = game.end_reason() != v1::END_REASON_UNSPECIFIED;
    const std::string text = Ttt({"export", id}).out;
    for (const std::string format : {"text", "sgf", "psq", "json"}) {
      const Finished file = Ttt({"export", id, "--format", format});
      SCOPED_TRACE(text + file.out);
      if (file.code != 0) {
        EXPECT_TRUE((game.players_size() == 3 && format.size() == 3) ||
                    (fate == Fate::kOverruled && format == "psq"));
        EXPECT_THAT(file.err, HasSubstr("text"));
        continue;
      }
      const Finished import =
          Ttt({"import", "-", "--id", id + format, "--label=cup"}, file.out);
      ASSERT_EQ(import.code, 0) << import.err;
      const v1::Game copy = Game(id + format);
      EXPECT_EQ(copy.status(), game.status());
      EXPECT_EQ(copy.winner_id(), game.winner_id());
      EXPECT_EQ(copy.next_player_id(), game.next_player_id());
      EXPECT_EQ(copy.initial_move_count(), game.initial_move_count());
      EXPECT_THAT(copy.board(), testing::ElementsAreArray(game.board()));
      EXPECT_EQ(copy.end_reason(), fate >= Fate::kTimeout
                                       ? v1::END_REASON_RULING
                                       : game.end_reason());
      EXPECT_EQ(copy.result_is_final(), over);
      EXPECT_EQ(copy.imported(), over);
      EXPECT_EQ(Ttt({"export", id + format}).out, text);
    }
  }
  const auto results = client_.ListResults(Text("page_size: 200"));
  ASSERT_OK(results);
  EXPECT_THAT(IdsOf(*results), testing::Each(testing::MatchesRegex("g[0-9]+")));
}

TEST_F(TttResultsTest, ARulingSaysWhatItStandsFor) {
  ASSERT_EQ(Ttt({"import", "-", "--id=g"}, "(;RE[W+T];B[hh])").code, 0);
  EXPECT_THAT(Ttt({"replay", "g"}).out,
              HasSubstr("A ruling ends the game: O wins on time"));
}

TEST_F(TttResultsTest, JsonHoldsEverythingAndIsJudgedLikeAnyFile) {
  Ttt({"new", "g", "--metadata=room=7", "--undo=consent", "--per-move=9000"});
  ASSERT_OK(PlayAll(client_, "g", "11 00"));
  const std::string json = Ttt({"export", "g", "--format=json"}).out;
  EXPECT_THAT(json,
              testing::ContainsRegex(R"("version":"3","time":"20.*"moved")"));
  EXPECT_THAT(Ttt({"import", "-"}, json + json).err,
              HasSubstr("it holds 2 games"));
  ASSERT_EQ(Ttt({"import", "-", "--id=copy", "--game=2"}, json + json).code, 0);
  EXPECT_HAS(State("copy"),
             R"(game { move_count: 2 undo_policy: UNDO_POLICY_CONSENT
      metadata { key: "room" value: "7" } })");
  for (const auto& [from, to, error] : std::vector<std::array<std::string, 3>>{
           {"GAME_STATUS_IN_PROGRESS", "GAME_STATUS_DRAW",
            "do not give the result"},
           {R"("moveCount":2)", R"("moveCount":3)",
            "lacks some of the game's moves"},
           {R"("O","row")", R"("Z","row")", "a player who has no seat"},
           {R"("row":0,"col":0)", R"("row":1,"col":1)", "the cell is taken"},
           {R"("game")", R"("board")", "JSON, but not from ttt export"}}) {
    const Finished import =
        Ttt({"import", "-"}, absl::StrReplaceAll(json, {{from, to}}));
    EXPECT_EQ(import.code, 2) << to;
    EXPECT_THAT(import.err, HasSubstr(error));
  }
  EXPECT_EQ(ListedIds(client_, {}).size(), 2);
}

TEST_F(TttResultsTest, AnEmptyLabelClearsTheFilesLabel) {
  const std::string file = "label: cup\nb2";
  Ttt({"import", "-", "--id=kept"}, file);
  Ttt({"import", "-", "--id=cleared", "--label", ""}, file);
  EXPECT_EQ(Game("kept").label(), "cup");
  EXPECT_EQ(Game("cleared").label(), "");
}

}  // namespace
}  // namespace tictactoe::test
