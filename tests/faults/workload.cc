#include "tests/faults/workload.h"

#include <algorithm>
#include <future>
#include <iostream>

#include "absl/log/check.h"
#include "absl/time/clock.h"
#include "client/refusal.h"
#include "tests/support/process.h"

namespace tictactoe::test {
namespace {

constexpr int kTables = 4;
constexpr int kVersionsAGame = 60;
constexpr absl::Duration kPatience = absl::Minutes(2);

// The call may or may not have had its effect.
bool IsOpenEnded(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

// Calls until there is an answer. Beside a frozen server the library holds some
// calls back.
template <typename Call>
auto Insist(Call call) {
  auto answer = call();
  const auto answered = [&] {
    return !IsOpenEnded(answer.status()) &&
           !absl::IsResourceExhausted(answer.status());
  };
  CHECK(Eventually(
      [&] {
        if (!answered()) answer = call();
        return answered();
      },
      kPatience))
      << answer.status();
  return answer;
}

std::string ActionOf(const v1::Event& event) {
  if (event.has_created()) return "create";
  if (event.has_ruled()) return "rule";
  if (event.has_joined()) return event.player_id() + " joins";
  if (event.has_left()) return event.player_id() + " leaves";
  if (event.has_rejected()) return event.player_id() + " fouls";
  if (event.has_undone()) return event.player_id() + " undoes";
  if (event.has_resigned()) return event.player_id() + " resigns";
  return absl::StrCat(event.player_id(), " plays ", event.moved().row(), ",",
                      event.moved().col());
}

// Without the deadline, which an outage moves within a version.
std::string StateOf(v1::Game game) {
  game.clear_deadline();
  return game.SerializeAsString();
}

}  // namespace

Workload::Workload(const std::string& servers)
    : hasty_(Connect(servers,
                     {.deadline = absl::Milliseconds(500), .retry = false})),
      patient_(Connect(servers, {.deadline = kPatience})),
      results_(servers, FeedReader::Feed::kResults),
      events_(servers, FeedReader::Feed::kEvents) {
  for (int number = 1; number <= kTables; ++number) {
    threads_.emplace_back([this, number] { PlayGames(number); });
  }
  threads_.emplace_back([this] { PlayMatches(); });
  threads_.emplace_back([this] { AskForQuickMatches(); });
}

void Workload::AwaitWrites(int count) {
  CHECK(Eventually(
      [&, wanted = acknowledged_ + count] { return acknowledged_ >= wanted; },
      kPatience));
}

void Workload::Saw(PlayedGame& played, const v1::Game& game, int64_t asked) {
  const int64_t answered = ++clock_;
  const std::scoped_lock lock(mu_);
  played.history.sightings.push_back(
      {game.version(), StateOf(game), asked, answered, game.result_is_final()});
}

template <typename Call>
absl::StatusOr<v1::Game> Workload::Write(PlayedGame& played,
                                         const std::string& action, Call call) {
  const std::string request =
      absl::StrCat("game_id: '", played.game_id, "' request_id: '",
                   client::NewRequestId(), "' ");
  bool in_doubt = false;
  int64_t asked = 0;
  const auto reply = Insist([&] {
    asked = ++clock_;
    auto answer = call(request);
    in_doubt |= IsOpenEnded(answer.status());
    return answer;
  });
  if (reply.ok()) {
    Saw(played, reply->game(), asked);
    ++acknowledged_;
    if (reply->repeated()) ++repeated_;
  }
  const std::scoped_lock lock(mu_);
  played.history.writes.push_back(
      {action, reply.ok(), in_doubt,
       reply.ok() && !reply->repeated() ? reply->game().version() : 0});
  // An illegal move is refused, and yet it is an event.
  if (client::FactOf(reply.status(), "illegal_moves_left"))
    played.history.writes.push_back(
        {action.substr(0, 1) + " fouls", true, in_doubt});
  if (!reply.ok()) return reply.status();
  return reply->game();
}

void Workload::PlayGames(int number) {
  std::array<Dice, 2> dice = {Dice(2 * number), Dice(2 * number + 1)};
  for (int game = 0; !stopping_; ++game) {
    std::unique_lock lock(mu_);
    PlayedGame& played =
        played_games_.emplace_back(absl::StrCat("played", number, "-", game));
    lock.unlock();
    CHECK_OK(Write(played, "create", [&](const std::string& request) {
      return hasty_.CreateGame(
          Text(request, "players: [{ open: true }, { open: true }] ",
               "rules { rows: 4 win_length: 3 } undo_window { seconds: 86400 } "
               "illegal_move_limit: 50"));
    }));
    const std::jthread x([&] { PlaySeat(played, "X", dice[0]); });
    const std::jthread o([&] { PlaySeat(played, "O", dice[1]); });
    CHECK_OK(patient_.WatchGame(
        Text("game_id: '", played.game_id, "' after_version: 0"),
        [&](const v1::WatchGameResponse& message) {
          Saw(played, message.game(), /*asked=*/0);
          played.history.watched.push_back(message.event().version());
          return true;
        }));
  }
}

// Plays out of turn too, so that the two seats race.
void Workload::PlaySeat(PlayedGame& played, const std::string& player_id,
                        Dice& dice) {
  const std::string player = "player_id: '" + player_id + "' ";
  while (true) {
    int64_t asked = 0;
    const auto state = Insist([&] {
      asked = ++clock_;
      return hasty_.GetState(
          Text("game_id: '", played.game_id, "' include_legal_moves: true"));
    });
    CHECK_OK(state) << played.game_id;
    Saw(played, state->game(), asked);
    if (state->game().result_is_final()) return;

    if (dice.OneIn(150)) {
      const std::array<std::string, 3> rulings = {"abort: true", "draw: true",
                                                  "winner_id: 'X'"};
      const std::string ruling = dice.Pick(rulings);
      Write(played, "rule", [&](const std::string& request) {
        return hasty_.EndGame(Text(request, ruling));
      }).IgnoreError();
    } else if (state->game().status() == v1::GAME_STATUS_WAITING) {
      WaitInLobby(played, state->game(), player_id, dice);
    } else if (state->legal_moves().empty() || dice.OneIn(4)) {
      Write(played, player_id + " undoes", [&](const std::string& request) {
        return hasty_.Undo(Text(request, player));
      }).IgnoreError();
    } else if (stopping_ || state->game().version() > kVersionsAGame) {
      Write(played, player_id + " resigns", [&](const std::string& request) {
        return hasty_.Resign(Text(request, player));
      }).IgnoreError();
    } else {
      v1::Cell cell = dice.Pick(state->legal_moves());
      if (dice.OneIn(8)) cell.set_row(9);
      Write(played,
            absl::StrCat(player_id, " plays ", cell.row(), ",", cell.col()),
            [&](const std::string& request) {
              return hasty_.Move(Text(request, player, "row: ", cell.row(),
                                      " col: ", cell.col()));
            })
          .IgnoreError();
    }
  }
}

void Workload::WaitInLobby(PlayedGame& played, const v1::Game& game,
                           const std::string& player_id, Dice& dice) {
  const std::string player = "player_id: '" + player_id + "' ";
  if (std::ranges::count(game.players(), player_id, &v1::Player::player_id) ==
      0) {
    Write(played, player_id + " joins", [&](const std::string& request) {
      return hasty_.JoinGame(Text(request, player));
    }).IgnoreError();
  } else if (dice.OneIn(2)) {
    Write(played, player_id + " leaves", [&](const std::string& request) {
      return hasty_.LeaveGame(Text(request, player));
    }).IgnoreError();
  }
}

void Workload::PlayMatches() {
  while (!stopping_) {
    const std::string id =
        match_ids_.emplace_back(absl::StrCat("match", match_ids_.size()));
    CHECK_OK(patient_.CreateMatch(
        Text("match_id: '", id, "' rounds: 20",
             " players { bot { level: BOT_LEVEL_RANDOM } }",
             " players { bot { level: BOT_LEVEL_RANDOM } }")));
    for (std::string round = id + ":1"; !round.empty();) {
      round = FinalGame(patient_, round).value().next_game_id();
    }
  }
}

// Each request is sent twice at once.
void Workload::AskForQuickMatches() {
  while (!stopping_) {
    const v1::JoinOrCreateGameRequest request = Text(
        "label: 'quick' request_id: 'r' player_id: 'p", quick_players_++, "'");
    const auto ask = [&] {
      return Insist([&] { return hasty_.JoinOrCreateGame(request); })
          .value()
          .game()
          .uid();
    };
    auto twin = std::async(std::launch::async, ask);
    CHECK_EQ(ask(), twin.get());
    absl::SleepFor(absl::Milliseconds(20));
  }
}

std::string Workload::JudgeQuickMatches() const {
  const auto games = std::ssize(ListedIds(patient_, Text("label: 'quick'")));
  if (games == (quick_players_ + 1) / 2) return "";
  return absl::StrCat(quick_players_, " players of quick match are in ", games,
                      " games");
}

std::string Workload::Judge(PlayedGame& played) const {
  History& history = played.history;
  CHECK_OK(patient_.WatchGame(
      Text("game_id: '", played.game_id, "' after_version: 0"),
      [&](const v1::WatchGameResponse& message) {
        history.log.push_back({ActionOf(message.event())});
        return true;
      }));
  for (int version = 0; History::Entry& entry : history.log) {
    entry.state = StateOf(patient_
                              .GetState(Text("game_id: '", played.game_id,
                                             "' at_version: ", ++version))
                              .value()
                              .game());
  }
  return KeepsEveryAcknowledgedWriteOnce(history) +
         EachVersionNamesOneState(history) + NoReadGoesBackInTime(history) +
         AFinalResultNeverChanges(history) +
         WatcherSeesEachVersionOnceInOrder(history);
}

std::string Workload::JudgeMatch(const std::string& match_id) const {
  const v1::Match match =
      patient_.GetMatch(Text("match_id: '", match_id, "'")).value().match();
  double points = 0;
  for (const std::string& round : match.game_ids()) {
    const std::string winner = FinalGame(patient_, round).value().winner_id();
    if (winner == match.scores(0).player_id()) points += 1;
    if (winner.empty()) points += 0.5;
  }
  const bool adds_up =
      points == match.scores(0).points() &&
      points + match.scores(1).points() == match.game_ids_size();
  return adds_up ? "" : "its score is not that of its rounds";
}

std::string Workload::Finish() {
  stopping_ = true;
  threads_.clear();
  std::cout << played_games_.size() << " games, " << match_ids_.size()
            << " matches, " << acknowledged_
            << " acknowledged writes, of which " << repeated_
            << " by a retry that found them stored\n";
  for (PlayedGame& played : played_games_) {
    if (const std::string broken = Judge(played); !broken.empty())
      return played.game_id + ": " + broken;
  }
  for (const std::string& id : match_ids_) {
    if (const std::string broken = JudgeMatch(id); !broken.empty())
      return absl::StrCat(id, ": ", broken);
  }
  return JudgeQuickMatches() + results_.Finish() + events_.Finish();
}

}  // namespace tictactoe::test
