#include <sys/eventfd.h>
#include <unistd.h>

#include <mutex>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "client/cli/convert.h"
#include "client/cli/fetch.h"
#include "client/cli/history.h"
#include "client/cli/local_game.h"
#include "client/cli/send.h"
#include "client/cli/venue.h"

namespace tictactoe::cli {
namespace {

class RemoteVenue final : public Venue {
 public:
  RemoteVenue(client::Client client, v1::Game game)
      : client_(std::move(client)),
        game_id_(game.game_id()),
        uid_(game.uid()),
        game_(std::move(game)),
        watcher_([this, version = game_->version()](
                     const std::stop_token& stop) { Follow(version, stop); }) {}

  ~RemoteVenue() override {
    watcher_ = {};
    close(changes_);
  }

  absl::StatusOr<v1::Game> Look() override {
    eventfd_t count = 0;
    eventfd_read(changes_, &count);
    const std::scoped_lock lock(mu_);
    return game_;
  }

  int changes() const override { return changes_; }

  Notes NotesOn(const v1::Game& game) override {
    return FetchNotes(client_, game);
  }

  absl::Status Do(const std::string& player_id, const Action& action) override {
    ASSIGN_OR_RETURN(const v1::Game game,
                     Send(client_, game_id_, player_id, action));
    Update(game);
    return absl::OkStatus();
  }

  // The server cannot be asked without undoing, so ask about a copy.
  bool MayUndo(const std::string& player_id) override {
    const absl::StatusOr<LocalGame> copy = Copy();
    return copy.ok() && copy->Allows(player_id, action::Undo());
  }

  absl::StatusOr<v1::AnalyzeResponse> Hint() override {
    return client_.Analyze(About<v1::AnalyzeRequest>(game_id_));
  }

  absl::StatusOr<GameFile> File() override {
    ASSIGN_OR_RETURN(const auto history, FetchHistory(client_, game_id_));
    return FileOf(history);
  }

 private:
  absl::StatusOr<LocalGame> Copy() const {
    ASSIGN_OR_RETURN(const auto history, FetchHistory(client_, game_id_));
    const GameFile file = FileOf(history);
    v1::CreateGameRequest setup = SetupOf(file);
    *setup.mutable_players() = history.game().players();
    setup.set_undo_policy(history.game().undo_policy());
    return LocalGame::Replay(setup, file);
  }

  void Follow(int64_t after_version, const std::stop_token& stop) {
    auto request = About<v1::WatchGameRequest>(game_id_);
    request.set_after_version(after_version);
    request.set_uid(uid_);
    request.set_report_deadlines(true);
    const auto on_message = [&](const v1::WatchGameResponse& message) {
      Update(message.game());
      return true;
    };
    const absl::Status ended = client_.WatchGame(request, on_message, stop);
    if (!ended.ok()) Update(ended);
  }

  // Replies and the watch race, so the later game wins.
  void Update(absl::StatusOr<v1::Game> game) {
    const std::scoped_lock lock(mu_);
    if (!game_.ok() || (game.ok() && Recency(*game) <= Recency(*game_))) return;
    game_ = std::move(game);
    eventfd_write(changes_, 1);
  }

  const client::Client client_;
  const std::string game_id_;
  const std::string uid_;
  const int changes_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
  std::mutex mu_;
  absl::StatusOr<v1::Game> game_;
  std::jthread watcher_;
};

}  // namespace

std::unique_ptr<Venue> NewRemoteVenue(client::Client client, v1::Game game) {
  return std::make_unique<RemoteVenue>(std::move(client), std::move(game));
}

}  // namespace tictactoe::cli
