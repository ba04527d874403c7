#include "service/live/following/event_page.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// Each of these takes some milliseconds.
constexpr int kMostEntriesPassed = 20'000;
constexpr int64_t kMostEventsReplayed = 50'000;

}  // namespace

Task<absl::Status> EventPage::Choose(Store& store) {
  for (int most = query_.limit;; most *= 4) {
    const absl::StatusOr<FeedPart> part =
        co_await store.ReadFeed(query_.after.value_or(FeedPlace()), most);
    if (!part.ok()) co_return StoreFailure(part.status());
    if (!part->knows_place) co_return CursorIsAhead();
    if (query_.after && query_.after->number < part->forgotten) {
      co_return Refuse(reason::kCursorExpired,
                       "events that follow the cursor are no longer kept "
                       "(--event_retention)");
    }
    for (const FeedRun& run : part->runs) CO_RETURN_IF_ERROR(Take(run));
    newest_ = part->newest;
    caught_up_ = part->runs.empty() || end().number >= newest_.number;
    if (caught_up_ || full() || 4 * most > kMostEntriesPassed)
      co_return absl::OkStatus();
  }
}

bool EventPage::full() const {
  return std::ssize(entries_) >= query_.limit ||
         events_to_replay_ >= kMostEventsReplayed;
}

absl::Status EventPage::Take(const FeedRun& run) {
  FeedPlace place = run.end;
  place.number -= std::ranges::count(run.lines, '\n');
  for (const std::string_view line :
       absl::StrSplit(run.lines, '\n', absl::SkipEmpty())) {
    if (full()) break;
    if (++place.number <= query_.after.value_or(FeedPlace()).number) continue;
    query_.after = place;
    // The label ends the line, so most of the others need not be parsed.
    if (!line.ends_with(query_.label)) continue;
    const std::optional<Notice> notice = ParseLine(line);
    if (!notice)
      return StoreFailure(absl::DataLossError("an entry of the feed"));
    if (query_.label.empty() || notice->label == query_.label)
      Add(*notice, place);
  }
  return absl::OkStatus();
}

void EventPage::Add(const Notice& notice, FeedPlace place) {
  const Entry& entry = entries_.emplace_back(
      place, GameAt{std::string(notice.game_id), notice.log_end},
      std::string(notice.label), notice.kind == Notice::Kind::kDeleted);
  if (entry.deleted) return;
  const auto [known, is_new] =
      index_of_.try_emplace(notice.log_end.uid, wanted_.size());
  if (is_new) wanted_.push_back({entry.game.game_id});
  LogEnd& last = wanted_[known->second].log_end;
  events_to_replay_ += notice.log_end.version - last.version;
  last = notice.log_end;
}

Task<absl::Status> EventPage::Load(Store& store) {
  if (wanted_.empty()) co_return absl::OkStatus();
  absl::StatusOr<std::vector<StoredGame>> games =
      co_await store.LoadAll(wanted_);
  if (!games.ok()) co_return StoreFailure(games.status());
  games_ = *std::move(games);
  std::erase_if(entries_, [&](const Entry& entry) {
    return !entry.deleted &&
           games_[index_of_.at(entry.game.log_end.uid)].log_end.version == 0;
  });
  co_return absl::OkStatus();
}

absl::Status EventPage::Replay(
    absl::FunctionRef<void(size_t, const Event&, const GameState&)> visit) {
  std::vector<std::vector<size_t>> indexes_by_game(games_.size());
  for (size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (!entry.deleted)
      indexes_by_game[index_of_.at(entry.game.log_end.uid)].push_back(index);
  }
  size_t readable = entries_.size();
  for (size_t game = 0; game < games_.size(); ++game) {
    std::span<const size_t> left = indexes_by_game[game];
    if (left.empty()) continue;
    const absl::Status replayed = VisitEvents(
        games_[game], wanted_[game].log_end.version,
        [&](const Event& event, const GameState& state) {
          if (entries_[left.front()].game.log_end.version != state.version)
            return;
          visit(left.front(), event, state);
          left = left.subspan(1);
        });
    if (left.empty()) continue;
    if (left.front() == 0) {
      return StoreFailure(replayed.ok()
                              ? absl::DataLossError("the order of the feed")
                              : replayed);
    }
    readable = std::min(readable, left.front());
  }
  if (readable == entries_.size()) return absl::OkStatus();
  entries_.resize(readable);
  query_.after = entries_.back().place;
  caught_up_ = false;
  return absl::OkStatus();
}

}  // namespace tictactoe
