#include "service/store/memory/feed.h"

#include <algorithm>

namespace tictactoe::memory {
namespace {

constexpr size_t kBytesARun = 8192;

}  // namespace

int64_t Feed::Add(const Notice& entry, absl::Time time) {
  // A run expires as a whole, so it holds the entries of only one second.
  if (runs_.empty() || runs_.back().lines.size() >= kBytesARun ||
      absl::ToUnixSeconds(time) > absl::ToUnixSeconds(runs_.back().time)) {
    if (!runs_.empty()) runs_.back().lines.shrink_to_fit();
    runs_.emplace_back();
  }
  Run& run = runs_.back();
  AppendLine(entry, run.lines);
  run.end.number = ++last_;
  run.time = last_time_ = std::max(last_time_, time);
  if (last_ - forgotten_ > most_) ForgetOldest();
  return last_;
}

FeedPart Feed::Read(FeedPlace after, int most) const {
  FeedPart part = {Knows(after), forgotten_, {.number = last_}};
  int64_t reached = std::max(after.number, forgotten_);
  const int64_t enough = reached + most;
  auto run = std::ranges::partition_point(
      runs_, [&](const Run& one) { return one.end.number <= reached; });
  for (; run != runs_.end() && reached < enough; ++run) {
    part.runs.push_back({run->end, run->lines});
    reached = run->end.number;
  }
  return part;
}

void Feed::Forget(absl::Time cutoff) {
  while (!runs_.empty() && runs_.front().time < cutoff) ForgetOldest();
}

void Feed::ForgetOldest() {
  forgotten_ = runs_.front().end.number;
  runs_.pop_front();
}

}  // namespace tictactoe::memory
