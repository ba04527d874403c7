#include "client/cli/view.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/proto_time.h"
#include "client/cli/board.h"
#include "client/cli/convert.h"
#include "client/cli/records/printable.h"
#include "client/cli/records/rules_text.h"
#include "client/refusal.h"
#include "service/referee/refusal.h"

namespace tictactoe::cli {
namespace {

std::string NameText(const v1::Player& player) {
  std::string mark = MarkText(player.mark());
  if (player.player_id() == player.mark()) return mark;
  return absl::StrCat(
      player.open() ? "(open seat)" : Printable(player.player_id()), " (", mark,
      ")");
}

std::string NameText(const v1::Game& game, const std::string& player_id) {
  const auto player =
      std::ranges::find(game.players(), player_id, &v1::Player::player_id);
  return player == game.players().end() ? Printable(player_id)
                                        : NameText(*player);
}

std::string_view EndText(v1::EndReason reason) {
  switch (reason) {
    case v1::END_REASON_RESIGNATION:
      return " by resignation";
    case v1::END_REASON_TIMEOUT:
      return " on time";
    case v1::END_REASON_ILLEGAL_MOVES:
      return " by the limit on illegal moves";
    case v1::END_REASON_AGREEMENT:
      return " by agreement";
    case v1::END_REASON_NO_SHOW:
      return ", as a player did not show up";
    case v1::END_REASON_EXPIRED:
      return ", as a seat stayed open";
    case v1::END_REASON_RULING:
      return " by a ruling";
    default:
      return "";
  }
}

// For an Offer or an Event::Offered.
template <typename Terms>
std::string TermsText(const Terms& terms) {
  if (terms.kind() == v1::OFFER_KIND_DRAW) return " offers a draw";
  return absl::StrCat(" asks to go back to move ", terms.to_move_count());
}

// In local time, and with the date unless that is today's.
std::string TimeText(const google::protobuf::Timestamp& timestamp) {
  const absl::Time time = absl::FromUnixSeconds(timestamp.seconds());
  const absl::TimeZone zone = absl::LocalTimeZone();
  const bool today =
      absl::ToCivilDay(time, zone) == absl::ToCivilDay(absl::Now(), zone);
  return absl::FormatTime(today ? "%H:%M:%S" : "%Y-%m-%d %H:%M:%S", time, zone);
}

// In whole seconds, or in tenths below ten.
std::string DurationText(absl::Duration time) {
  if (time < absl::Milliseconds(100)) return "less than 100ms";
  return absl::FormatDuration(absl::Trunc(time, time < absl::Seconds(10)
                                                    ? absl::Milliseconds(100)
                                                    : absl::Seconds(1)));
}

// What the player to move has left. After an outage the deadline is further off
// than that, until their clock runs again.
absl::Duration TurnLeft(const v1::Game& game) {
  const absl::Duration left = DurationOf(game.turn_left());
  if (!game.has_deadline()) return left;
  return std::min(left, TimeOf(game.deadline()) - absl::Now());
}

std::string AdjustmentText(const v1::Event::ClockAdjusted& adjusted) {
  if (adjusted.pause()) return "The clock is paused";
  if (adjusted.resume()) return "The clock is resumed";
  return absl::StrCat(
      Printable(adjusted.add_time().player_id()), " is given ",
      absl::FormatDuration(DurationOf(adjusted.add_time().time())), " more");
}

std::string WithNote(std::string_view sentence, std::string_view note) {
  return absl::StrCat(sentence, note.empty() ? "." : ": ", Printable(note));
}

std::string AttemptText(const v1::Event::Rejected& move, const v1::Game& game,
                        const Notation& notation) {
  if (move.reason() == "OUT_OF_BOUNDS") return "a move off the board";
  return move.has_row() ? notation.Name(CellOf(move), RulesOf(game))
                        : "column " + notation.ColumnLabel(move.col());
}

std::string DeedText(const v1::Event& event, const v1::Game& game,
                     const Notation& notation) {
  const std::string who = Printable(event.player_id());
  switch (event.kind_case()) {
    case v1::Event::kCreated:
      return "The game is created.";
    case v1::Event::kJoined:
      return who + " joins.";
    case v1::Event::kMoved:
      return absl::StrCat(
          who, " plays ", notation.Name(CellOf(event.moved()), RulesOf(game)),
          event.moved().has_time_used()
              ? " after " + DurationText(DurationOf(event.moved().time_used()))
              : "",
          ".");
    case v1::Event::kRejected:
      return absl::StrCat(
          who, " tries ", AttemptText(event.rejected(), game, notation),
          ", which is illegal: ", Printable(event.rejected().reason()), ".");
    case v1::Event::kUndone:
      return absl::StrCat(who, " takes the game back to move ",
                          event.undone().to_move_count(), ".");
    case v1::Event::kOffered:
      return absl::StrCat(who, TermsText(event.offered()), ".");
    case v1::Event::kAnswered:
      return who + (event.answered().accept() ? " accepts." : " declines.");
    case v1::Event::kResigned:
      return who + " resigns.";
    case v1::Event::kTimedOut:
      return who + " runs out of time.";
    case v1::Event::kClockRestarted:
      return "The time that an outage took is given back.";
    case v1::Event::kFinalized:
      return "The result is final.";
    case v1::Event::kLeft:
      return who + " leaves.";
    case v1::Event::kAborted:
      return who.empty() ? "The time to join is up."
                         : who + " does not show up.";
    case v1::Event::kRuled:
      return WithNote("A ruling ends the game", event.ruled().note());
    case v1::Event::kClockAdjusted:
      return WithNote(AdjustmentText(event.clock_adjusted()),
                      event.clock_adjusted().note());
    case v1::Event::KIND_NOT_SET:
      break;
  }
  return "The game changes.";
}

// The service's messages count cells as the protos do, and advise programmers.
// Where that would mislead, this has words for the user of ttt.
std::string_view OwnWords(v1::Reason reason, const absl::Status& refusal) {
  if (client::FactOf(refusal, "missing"))
    return "give an API key or a seat token with --token";
  if (client::FactOf(refusal, "match_id"))
    return "that is a round, which only ttt delete --match MATCH deletes";
  switch (reason) {
    case v1::REASON_OUT_OF_BOUNDS:
      return engine::Describe(engine::Legality::kOutOfBounds);
    case v1::REASON_CELL_OCCUPIED:
      return engine::Describe(engine::Legality::kOccupied);
    case v1::REASON_COLUMN_FULL:
      return engine::Describe(engine::Legality::kColumnFull);
    case v1::REASON_CELL_UNSUPPORTED:
      return engine::Describe(engine::Legality::kUnsupported);
    case v1::REASON_GAME_NOT_STARTED:
      return "a seat is still open; ttt play GAME --as NAME takes it";
    default:
      return "";
  }
}

}  // namespace

std::string StatusText(const v1::Game& game) {
  std::string text;
  if (game.status() == v1::GAME_STATUS_WAITING) {
    text = "Waiting for players to join";
  } else if (game.status() == v1::GAME_STATUS_WIN) {
    text = absl::StrCat(NameText(game, game.winner_id()), " wins",
                        EndText(game.end_reason()));
  } else if (game.status() == v1::GAME_STATUS_DRAW) {
    text = absl::StrCat("Draw", EndText(game.end_reason()));
  } else if (game.status() == v1::GAME_STATUS_ABORTED) {
    text = absl::StrCat("Aborted", EndText(game.end_reason()));
  } else {
    text = NameText(game, game.next_player_id()) + " to move";
    if (game.has_deadline()) text += " by " + TimeText(game.deadline());
    // A deadline that has passed is that of an earlier version.
    if (const absl::Duration left = TurnLeft(game); left > absl::ZeroDuration())
      absl::StrAppend(&text, ", with ", DurationText(left), " left");
    if (game.clock_paused()) text += "; the clock is paused";
  }
  if (!game.next_game_id().empty())
    absl::StrAppend(&text, "; the next round is ",
                    Printable(game.next_game_id()));
  if (game.has_offer()) {
    absl::StrAppend(&text, "; ", NameText(game, game.offer().player_id()),
                    TermsText(game.offer()));
  }
  return text + ".";
}

std::string AllowancesText(const v1::Game& game) {
  std::string text;
  for (const v1::Player& player : game.players()) {
    std::vector<std::string> parts;
    if (player.has_time_left()) {
      parts.push_back(DurationText(DurationOf(player.time_left())) +
                      " in all at the last event");
    }
    if (game.illegal_move_limit() > 0) {
      parts.push_back(absl::StrCat(player.illegal_moves(), " of ",
                                   game.illegal_move_limit(),
                                   " illegal moves"));
    }
    if (!parts.empty() && !player.open() && !player.has_bot())
      absl::StrAppend(&text, NameText(player), ": ", absl::StrJoin(parts, "; "),
                      ".\n");
  }
  return text;
}

std::string TitleText(const v1::Game& game) {
  return absl::StrCat(
      Printable(game.game_id()), game.game_id().empty() ? "" : "  ",
      RulesText(RulesOf(game)), ": ",
      absl::StrJoin(game.players(), " vs ",
                    [](std::string* out, const v1::Player& player) {
                      *out += NameText(player);
                    }));
}

std::string EventText(const v1::Event& event, const v1::Game& game,
                      const Notation& notation) {
  return absl::StrCat(event.version(), ". ", DeedText(event, game, notation));
}

int Percent(double points) {
  return static_cast<int>(std::lround(100 * points));
}

std::string EvaluationText(const v1::Evaluation& evaluation,
                           const v1::Game& game, const Notation& notation) {
  const std::string cell =
      notation.Name(CellOf(evaluation.cell()), RulesOf(game));
  const std::string distance =
      evaluation.plies() <= 1
          ? ""
          : absl::StrCat(" in ", evaluation.plies(), " moves");
  switch (evaluation.outcome()) {
    case v1::OUTCOME_WIN:
      return absl::StrCat(cell, " wins", distance);
    case v1::OUTCOME_DRAW:
      return cell + " draws";
    case v1::OUTCOME_LOSS:
      return absl::StrCat(cell, " holds out longest, but loses", distance);
    default:
      if (!evaluation.has_estimate())
        return cell + " looks best, though nothing is proven";
      return absl::StrCat(cell, " looks best, with an estimated ",
                          Percent(evaluation.estimate()),
                          "% of the points, though nothing is proven");
  }
}

std::string NumberedColumnText(std::string_view typed, const v1::Game& game,
                               const Notation& notation) {
  const std::optional<Written> written = ParseWritten(typed);
  if (!game.rules().gravity() || notation.count_from || !written ||
      written->lettered || written->row) {
    return "";
  }
  return absl::StrCat("Numbers count from 0, so ", written->col, " is column ",
                      notation.ColumnLabel(written->col),
                      "; --count-from 1 numbers the columns from 1.");
}

ErrorText TextOf(const absl::Status& error) {
  // A game on a server is refused by the service, and a local one by the
  // referee.
  v1::Reason reason = client::ReasonOf(error);
  if (reason == v1::REASON_UNSPECIFIED &&
      !v1::Reason_Parse("REASON_" + ReasonOf(error), &reason))
    return {"", std::string(error.message())};
  const std::string name(absl::StripPrefix(v1::Reason_Name(reason), "REASON_"));
  const std::string_view words = OwnWords(reason, error);
  return {name, std::string(words.empty() ? absl::StripPrefix(error.message(),
                                                              name + ": ")
                                          : words)};
}

}  // namespace tictactoe::cli
