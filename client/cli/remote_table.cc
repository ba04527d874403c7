#include <sys/eventfd.h>
#include <unistd.h>

#include <mutex>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "client/cli/convert.h"
#include "client/cli/table.h"

namespace tictactoe::cli {
namespace {

class RemoteTable final : public Table {
 public:
  RemoteTable(client::Client client, v1::Game game)
      : client_(std::move(client)),
        game_id_(game.game_id()),
        game_(std::move(game)),
        watcher_([this, version = game_->version()](
                     const std::stop_token& stop) { Follow(version, stop); }) {}

  ~RemoteTable() override {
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

  absl::Status Move(const std::string& player_id, Spot spot) override {
    auto request = By<v1::MoveRequest>(game_id_, player_id);
    SetSpot(spot, request);
    return Note(client_.Move(request));
  }

  absl::Status Undo(const std::string& player_id) override {
    return Note(client_.Undo(By<v1::UndoRequest>(game_id_, player_id)));
  }

  absl::Status Resign(const std::string& player_id) override {
    return Note(client_.Resign(By<v1::ResignRequest>(game_id_, player_id)));
  }

  absl::Status Answer(const std::string& player_id, int64_t offer_version,
                      bool accept) override {
    if (offer_version == 0)
      return absl::FailedPreconditionError("no offer is open");
    auto request = By<v1::AnswerOfferRequest>(game_id_, player_id);
    request.set_offer_version(offer_version);
    request.set_accept(accept);
    return Note(client_.AnswerOffer(request));
  }

  absl::StatusOr<v1::Evaluation> Hint() override {
    ASSIGN_OR_RETURN(const auto analysis,
                     client_.Analyze(About<v1::AnalyzeRequest>(game_id_)));
    return analysis.evaluation();
  }

 private:
  void Follow(int64_t after_version, const std::stop_token& stop) {
    auto request = About<v1::WatchGameRequest>(game_id_);
    request.set_after_version(after_version);
    const auto on_message = [&](const v1::WatchGameResponse& message) {
      Update(message.game());
      return true;
    };
    const absl::Status ended = client_.WatchGame(request, on_message, stop);
    if (!ended.ok()) Update(ended);
  }

  template <typename Response>
  absl::Status Note(const absl::StatusOr<Response>& response) {
    if (response.ok()) Update(response->game());
    return response.status();
  }

  // Replies and the watch race, so the later version wins.
  void Update(absl::StatusOr<v1::Game> game) {
    const std::scoped_lock lock(mu_);
    if (!game_.ok() || (game.ok() && game->version() <= game_->version()))
      return;
    game_ = std::move(game);
    eventfd_write(changes_, 1);
  }

  const client::Client client_;
  const std::string game_id_;
  const int changes_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
  std::mutex mu_;
  absl::StatusOr<v1::Game> game_;
  std::jthread watcher_;
};

}  // namespace

std::unique_ptr<Table> NewRemoteTable(client::Client client, v1::Game game) {
  return std::make_unique<RemoteTable>(std::move(client), std::move(game));
}

}  // namespace tictactoe::cli
