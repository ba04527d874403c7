#include "service/store/memory/claims.h"

#include <algorithm>

namespace tictactoe::memory {

std::string_view Claims::HolderOf(const std::string& claim) const {
  const auto holder = holders_.find(claim);
  if (holder == holders_.end()) return "";
  return holder->second == nullptr ? kDeletedGame : holder->second->game_id;
}

bool Claims::Allow(const Write& write) const {
  const auto taken = [&](const std::string& name) {
    return holders_.contains(name);
  };
  return std::ranges::none_of(write.claims, taken) &&
         std::ranges::none_of(write.needs_free, taken);
}

void Claims::Apply(const Write& write, const Row& row) {
  for (const std::string& claim : write.claims) {
    holders_[claim] = &row;
    held_[&row].push_back(claim);
  }
  if (!write.gives_up.empty() && std::erase(held_[&row], write.gives_up) > 0)
    holders_.erase(write.gives_up);
}

void Claims::Remove(const Row& row) {
  if (const auto held = held_.extract(&row)) {
    for (const std::string& claim : held.mapped()) holders_.erase(claim);
  }
}

void Claims::Leave(const std::string& claim, absl::Time time) {
  if (holders_.emplace(claim, nullptr).second) left_.emplace_back(time, claim);
  if (std::ssize(left_) > most_left_) ForgetOldest();
}

void Claims::Forget(absl::Time cutoff) {
  while (!left_.empty() && left_.front().first < cutoff) ForgetOldest();
}

void Claims::ForgetOldest() {
  holders_.erase(left_.front().second);
  left_.pop_front();
}

}  // namespace tictactoe::memory
