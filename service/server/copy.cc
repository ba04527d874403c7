#include "service/server/copy.h"

#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/live/game_log.h"

namespace tictactoe {
namespace {

// Games of one page are copied side by side, and so share their commits.
constexpr int kPage = 500;

Task<absl::Status> CopyGame(const StoredGame& stored, LogEnd copied,
                            Store& to) {
  CO_ASSIGN_OR_RETURN(const GameLog log, GameLog::Replay(stored));
  if (copied.version > 0 && copied.uid != stored.log_end.uid) {
    co_return absl::AlreadyExistsError("another game there has its id");
  }
  for (int64_t version = copied.version + 1; version <= stored.log_end.version;
       ++version) {
    CO_RETURN_IF_ERROR(co_await to.Append(log.WriteFor(version), nullptr));
  }
  co_return absl::OkStatus();
}

Task<> Keep(Task<absl::Status> task, absl::Status& result) {
  result = co_await task;
}

}  // namespace

absl::Status CopyGames(Store& from, Store& to,
                       absl::FunctionRef<void(int64_t games)> progress) {
  int64_t done = 0;
  int64_t left_out = 0;
  for (ListQuery query = {.limit = kPage};;) {
    ASSIGN_OR_RETURN(const std::vector<StoredGame> page,
                     Wait(from.List(query)));
    if (page.empty()) break;
    query.after = page.back().key;

    std::vector<std::string> game_ids(page.size());
    std::ranges::transform(page, game_ids.begin(), [](const StoredGame& game) {
      return game.key.game_id;
    });
    ASSIGN_OR_RETURN(const std::vector<LogEnd> log_ends,
                     Wait(to.LogEnds(game_ids)));
    std::vector<absl::Status> results(page.size());
    std::vector<Task<>> copies;
    copies.reserve(page.size());
    for (size_t i = 0; i < page.size(); ++i) {
      copies.push_back(Keep(CopyGame(page[i], log_ends[i], to), results[i]));
    }
    Wait(WhenAll(std::move(copies)));

    for (size_t i = 0; i < page.size(); ++i) {
      if (absl::IsUnavailable(results[i])) return results[i];
      ++(results[i].ok() ? done : left_out);
      LOG_IF(ERROR, !results[i].ok())
          << "game " << game_ids[i]
          << " was not copied: " << results[i].message();
    }
    progress(done);
  }
  if (left_out == 0) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(left_out, " games were not copied"));
}

}  // namespace tictactoe
