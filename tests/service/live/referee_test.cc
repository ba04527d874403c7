#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

using RefereeTest = LiveTest;

Settings ByConsent(const std::vector<std::string>& player_ids) {
  Settings settings = Between(player_ids);
  settings.rules.rows = settings.rules.cols = 5;
  settings.undo_policy = UndoPolicy::kConsent;
  return settings;
}

TEST_F(RefereeTest, ChecksRunInTheDocumentedOrder) {
  EXPECT_EQ(Move("X", 0, 0), "GAME_NOT_FOUND");
  Create();
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "first"}), "OK");
  EXPECT_EQ(Do({"X", action::Move{9, 9}, "first", 7}), "REQUEST_ID_REUSED");
  EXPECT_EQ(Do({"Z", action::Move{9, 9}, "first", 7}), "NOT_A_PLAYER");
  EXPECT_EQ(Do({"X", action::Move{9, 9}, "", 7}), "VERSION_MISMATCH");
  EXPECT_EQ(Move("X", 9, 9), "NOT_YOUR_TURN");
  EXPECT_EQ(Move("O", 9, 9), "OUT_OF_BOUNDS");
  EXPECT_EQ(Move("O", 0, 0), "CELL_OCCUPIED");
  EXPECT_EQ(State().version, 2);
  Play("10 01 11 02");
  EXPECT_EQ(Move("O", 9, 9), "GAME_OVER");
}

TEST_F(RefereeTest, ARetryChangesNothingEvenAfterAnUndoAndARestart) {
  Create();
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "a", 1}), "OK");
  EXPECT_EQ(Do({"X", action::Undo{}, "b"}), "OK");
  Restart();
  EXPECT_EQ(Do({"X", action::Move{0, 0}, "a", 99}), "REPEATED");
  EXPECT_EQ(Do({"X", action::Undo{}, "b"}), "REPEATED");
  EXPECT_EQ(Do({"X", action::Resign{}, "b"}), "REQUEST_ID_REUSED");
  EXPECT_EQ(State().version, 3);
  EXPECT_EQ(Do({"O", action::Resign{}, "b"}), "OK") << "ids belong to a player";
}

TEST_F(RefereeTest, OnlyAChangeOfThePositionFailsAMovesExpectedVersion) {
  Settings settings = ByConsent({"a", "b", "c"});
  settings.clock.per_move = Seconds(9);
  Create(settings);
  ASSERT_EQ(Do({"b", action::OfferDraw{}}), "OK");
  ASSERT_EQ(Do({"c", action::Answer{2, false}}), "OK");
  ASSERT_EQ(Do({.action = action::AdjustClock{Adjustment::kPause}}), "OK");
  EXPECT_EQ(Do({"a", action::Resign{}, "", 1}), "VERSION_MISMATCH");
  EXPECT_EQ(Do({"a", action::Move{0, 0}, "", 5}), "VERSION_MISMATCH");
  EXPECT_EQ(Do({"a", action::Move{0, 0}, "", 1}), "OK");
  EXPECT_EQ(Do({"b", action::Move{1, 1}, "", 4}), "VERSION_MISMATCH");
  ASSERT_EQ(Do({"c", action::Resign{}}), "OK");
  EXPECT_EQ(Do({"b", action::Move{1, 1}, "", 5}), "VERSION_MISMATCH");
}

TEST_F(RefereeTest, ARepeatedCreateMakesOneGame) {
  EXPECT_EQ(Create({id_, NewUid(), Between({"a", "b"})}, "r"), "OK");
  Restart();
  EXPECT_EQ(Create({id_, NewUid(), Between({"a", "b"})}, "r"), "REPEATED");
  EXPECT_EQ(Create({id_, NewUid(), Between({"a", "c"})}, "r"),
            "REQUEST_ID_REUSED");
  EXPECT_EQ(Create(Between({"a", "b"})), "GAME_EXISTS");
}

TEST_F(RefereeTest, TwoPeopleReachTheEmptyBoardByUndoingInTurn) {
  Create();
  EXPECT_EQ(Do({"X", action::Undo{}}), "NOTHING_TO_UNDO");
  Play(kXWins);
  EXPECT_EQ(Do({"O", action::Undo{}}), "NOT_YOUR_MOVE");
  EXPECT_EQ(Do({"X", action::Undo{0}}), "NOT_YOUR_MOVE");
  EXPECT_EQ(Do({"X", action::Undo{5}}), "NOTHING_TO_UNDO");
  for (const char* player : {"X", "O", "X", "O", "X"})
    EXPECT_EQ(Do({player, action::Undo{}}), "OK");
  EXPECT_EQ(State().game.move_count(), 0);
  EXPECT_EQ(State().version, 11);
}

TEST_F(RefereeTest, TheCapOnEventsStillLetsTheGameEnd) {
  limits_.max_events_per_game = 2;
  Restart();
  Create();
  Play("00");
  EXPECT_EQ(Do({"X", action::Undo{}}), "LIMIT_REACHED");
  EXPECT_EQ(Do({"X", action::OfferDraw{}}), "LIMIT_REACHED");
  Play("10 01 11 02");
  EXPECT_TRUE(State().over());
}

TEST_F(RefereeTest, TheGameWaitsUntilOpenSeatsAreFilled) {
  Create(Between({"", "bob", ""}));
  EXPECT_EQ(Move("bob", 0, 0), "GAME_NOT_STARTED");
  EXPECT_EQ(Do({"bob", action::Join{}}), "ALREADY_SEATED");
  EXPECT_EQ(Do({"ann", action::Join{}, "r"}), "OK");
  EXPECT_EQ(Do({"ann", action::Join{}, "r"}), "REPEATED");
  EXPECT_EQ(Do({"cat", action::Join{}}), "OK");
  EXPECT_EQ(Do({"dan", action::Join{}}), "GAME_FULL");
  EXPECT_THAT(State().player_ids, testing::ElementsAre("ann", "bob", "cat"));
}

TEST_F(RefereeTest, AnUndoByConsentNeedsEveryoneStillIn) {
  Create(ByConsent({"a", "b", "c"}));
  Play("00 11 22");
  EXPECT_EQ(Do({"b", action::Undo{}}), "OK");
  EXPECT_EQ(Do({"b", action::OfferDraw{}}), "OFFER_NOT_ALLOWED");
  EXPECT_EQ(Do({"b", action::Answer{5, true}}), "NO_SUCH_OFFER");
  EXPECT_EQ(Do({"a", action::Answer{4, true}}), "NO_SUCH_OFFER");
  EXPECT_EQ(Do({"a", action::Answer{5, true}}), "OK");
  EXPECT_EQ(State().game.move_count(), 3);
  EXPECT_EQ(Do({"c", action::Answer{5, true}, "r"}), "OK");
  EXPECT_EQ(Do({"c", action::Answer{5, true}, "r"}), "REPEATED");
  EXPECT_EQ(State().game.move_count(), 1);
  EXPECT_FALSE(State().offer.has_value());
}

TEST_F(RefereeTest, ARefusalAMoveANewerOfferOrAResignationEndsAnOffer) {
  Create(ByConsent({"a", "b", "c", "d"}));
  Do({"a", action::OfferDraw{}});
  EXPECT_EQ(Do({"b", action::Answer{2, false}}), "OK");
  EXPECT_FALSE(State().offer.has_value());
  Do({"b", action::OfferDraw{}});
  Do({"c", action::OfferDraw{}});
  EXPECT_EQ(Do({"a", action::Answer{4, true}}), "NO_SUCH_OFFER");
  Play("00");
  EXPECT_FALSE(State().offer.has_value());
  EXPECT_EQ(Do({"a", action::OfferDraw{}}), "OK");
  Do({"d", action::Resign{}});
  EXPECT_FALSE(State().offer.has_value());

  Do({"b", action::OfferDraw{}});
  for (const char* player : {"a", "c"})
    EXPECT_EQ(Do({player, action::Answer{9, true}}), "OK");
  EXPECT_EQ(State().end_reason, EndReason::kAgreement);
  EXPECT_EQ(State().phase(), Phase::kFinalDraw);
}

TEST_F(RefereeTest, TheLastPlayerLeftWinsAndNoUndoCrossesAResignation) {
  Create(Between({"a", "b", "c"}));
  Play("00");
  EXPECT_EQ(Do({"b", action::Resign{}}), "OK");
  EXPECT_EQ(Do({"a", action::Undo{}}), "UNDO_NOT_ALLOWED");
  EXPECT_EQ(Move("b", 1, 1), "NOT_YOUR_TURN");
  EXPECT_EQ(Move("c", 1, 1), "OK");
  EXPECT_EQ(Do({"c", action::Resign{}}), "OK");
  EXPECT_EQ(State().Winner(), Seat(0));
  EXPECT_TRUE(State().result_is_final);
}

TEST_F(RefereeTest, AResultBecomesFinalAfterTheUndoWindow) {
  Create();
  Play(kXWins);
  Pass(Seconds(59));
  EXPECT_EQ(Do({"X", action::Undo{}}), "OK");
  Play("02");
  Restart();
  PassAndSweep(Seconds(59));
  EXPECT_FALSE(State().result_is_final);
  PassAndSweep(Seconds(1));
  EXPECT_TRUE(State().result_is_final);
  EXPECT_EQ(Do({"X", action::Undo{}}), "GAME_OVER");
}

}  // namespace
}  // namespace tictactoe::test
