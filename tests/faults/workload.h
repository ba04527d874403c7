#ifndef TESTS_FAULTS_WORKLOAD_H_
#define TESTS_FAULTS_WORKLOAD_H_

#include <atomic>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/faults/feed_reader.h"
#include "tests/faults/history.h"
#include "tests/support/api.h"
#include "tests/support/seed.h"

namespace tictactoe::test {

// Callers that play game after game, and record what they see. At each played
// two players join, leave, move, undo, read and retry at once while a watcher
// follows and the backend may rule; two bots play match after match; players
// ask for quick matches; and readers follow the two feeds.
class Workload {
 public:
  // `servers` is a gRPC target.
  explicit Workload(const std::string& servers);
  ~Workload() { stopping_ = true; }

  // Returns once `count` more writes have been acknowledged.
  void AwaitWrites(int count);

  // How many writes were settled by a retry that found them stored.
  int repeated() const { return repeated_; }

  // Ends the games, reads them back and judges each history. Returns what was
  // broken, or nothing.
  std::string Finish();

 private:
  struct PlayedGame {
    std::string game_id;
    History history;
  };

  void PlayGames(int number);
  void PlaySeat(PlayedGame& played, const std::string& player_id, Dice& dice);
  void WaitInLobby(PlayedGame& played, const v1::Game& game,
                   const std::string& player_id, Dice& dice);
  void PlayMatches();
  void AskForQuickMatches();
  template <typename Call>
  absl::StatusOr<v1::Game> Write(PlayedGame& played, const std::string& action,
                                 Call call);
  void Saw(PlayedGame& played, const v1::Game& game, int64_t asked);
  std::string Judge(PlayedGame& played) const;
  std::string JudgeMatch(const std::string& match_id) const;
  std::string JudgeQuickMatches() const;

  const client::Client hasty_;    // Makes one attempt.
  const client::Client patient_;  // Retries and resumes.
  std::atomic<bool> stopping_ = false;
  std::atomic<int64_t> clock_ = 0;
  std::atomic<int> acknowledged_ = 0;
  std::atomic<int> repeated_ = 0;
  std::mutex mu_;  // For the played_games and their histories.
  std::list<PlayedGame> played_games_;
  std::vector<std::string> match_ids_;
  int quick_players_ = 0;
  FeedReader results_;
  FeedReader events_;
  std::vector<std::jthread> threads_;
};

}  // namespace tictactoe::test

#endif  // TESTS_FAULTS_WORKLOAD_H_
