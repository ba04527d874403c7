#include "service/server/copy.h"

#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "service/live/log/game_log.h"
#include "service/referee/match.h"

namespace tictactoe {
namespace {

// Games of one page are copied side by side, and so share their commits.
constexpr int kPage = 500;

// No server has this id, so the first one to start adopts the bots' turns.
constexpr ServerId kNoServer = 0;

Task<absl::Status> CopyGame(const StoredGame& stored, Store& to) {
  CO_ASSIGN_OR_RETURN(const GameLog log, GameLog::Replay(stored));
  const auto there = co_await to.Load(stored.key.game_id, stored.log_end);
  if (!there.ok() && !absl::IsNotFound(there.status()))
    co_return there.status();
  const LogEnd copied = there.ok() ? there->log_end : LogEnd();
  if (copied.version > 0 && copied.uid != stored.log_end.uid) {
    co_return absl::AlreadyExistsError("another game there has its id");
  }
  for (int64_t version = copied.version + 1; version <= stored.log_end.version;
       ++version) {
    Write write = log.WriteFor(version, kNoServer);
    write.revocation_bytes = 0;
    write.copied = true;
    CO_RETURN_IF_ERROR(co_await to.Append(write));
  }
  co_return absl::OkStatus();
}

// Copy the last heartbeat too, so that the downtime counts as an outage.
absl::Status CopyOutages(Store& from, Store& to) {
  const ServerId id = RandomId();
  Heartbeat beat = {.server = id, .bot_host = id};
  ASSIGN_OR_RETURN(HeartbeatAnswer source, Wait(from.Beat(beat)));
  ServerReport& last = beat.report;
  for (const ServerReport& server : source.servers)
    last.up_until = std::max(last.up_until, server.up_until);
  last.time = last.settled = last.up_until;
  last.stopped = true;
  beat.outages = std::move(source.outages);
  return Wait(to.Beat(beat)).status();
}

}  // namespace

absl::Status CopyGames(Store& from, Store& to,
                       absl::FunctionRef<void(int64_t games)> progress) {
  int64_t done = 0;
  int64_t left_out = 0;
  // These go last, since a round is copied as if its match had none.
  std::vector<Revoking> revocations;
  for (ListQuery query = {.limit = kPage};;) {
    ASSIGN_OR_RETURN(const StoredPage listed, Wait(from.List(query)));
    const std::vector<StoredGame>& page = listed.games;
    if (page.empty()) break;
    query.after = page.back().key;

    std::vector<Task<absl::Status>> copies;
    copies.reserve(page.size());
    for (const StoredGame& game : page) copies.push_back(CopyGame(game, to));
    const std::vector<absl::Status> results = Wait(WhenAll(std::move(copies)));

    for (size_t i = 0; i < page.size(); ++i) {
      if (absl::IsUnavailable(results[i])) return results[i];
      ++(results[i].ok() ? done : left_out);
      LOG_IF(ERROR, !results[i].ok())
          << "game " << page[i].key.game_id
          << " was not copied: " << results[i].message();
      const StoredGame& game = page[i];
      if (results[i].ok() && !game.revocations.empty()) {
        revocations.push_back({FamilyOf(game.key.game_id),
                               {game.key.game_id, game.log_end},
                               0,
                               game.revocations});
      }
    }
    progress(done);
  }
  for (const Revoking& all : revocations)
    RETURN_IF_ERROR(Wait(to.Revoke(all)).status());
  RETURN_IF_ERROR(CopyOutages(from, to));
  if (left_out == 0) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(left_out, " games were not copied"));
}

}  // namespace tictactoe
