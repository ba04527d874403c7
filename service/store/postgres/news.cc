#include "service/store/postgres/news.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tictactoe {
namespace {

// A payload is the sender and the ids, with spaces between, in under 8,000
// bytes.
constexpr size_t kFullPayload = 7'800;

// Each notification wakes a backend for every server, so not too often.
constexpr absl::Duration kPause = absl::Milliseconds(8);

}  // namespace

void News::Tell(std::string_view game_id) {
  MutexLock lock(mu_);
  if (untold_.empty())
    ticker_.TickWithin(std::min(kPause, sent_ + kPause - absl::Now()));
  untold_.emplace(game_id);
}

void News::Send() {
  absl::flat_hash_set<std::string> game_ids;
  {
    MutexLock lock(mu_);
    game_ids.swap(untold_);
    sent_ = absl::Now();
  }
  for (auto id = game_ids.begin(); id != game_ids.end();) {
    std::string payload = sender_;
    for (; id != game_ids.end() && payload.size() < kFullPayload; ++id)
      absl::StrAppend(&payload, " ", *id);
    notify_(payload);
  }
}

void News::Hear(std::string_view payload) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(payload, absl::MaxSplits(' ', 1));
  MutexLock lock(listener_mu_);
  if (parts.first == sender_ || !listener_) return;
  for (const std::string_view game_id : absl::StrSplit(parts.second, ' '))
    listener_(game_id);
}

void News::Listen(const Store::Listener& listener) {
  MutexLock lock(listener_mu_);
  listener_ = listener;
}

}  // namespace tictactoe
