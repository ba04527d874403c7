#include "service/live/time/outages.h"

#include <algorithm>

namespace tictactoe {
namespace {

// Grace is for players who met the failure.
absl::Duration GraceIn(const GameState& state, const Outage& outage) {
  // The store may forget an outage during a pause, so a grace cannot outlast
  // one.
  if (state.resumed > outage.end) return absl::ZeroDuration();
  // A failed write says nothing about the turns that began after it.
  if (!outage.game_id.empty())
    return state.turn_began <= outage.end ? outage.grace : absl::ZeroDuration();
  // One player may be back and move while the other is still away, so this
  // covers the whole game, and the later rounds of a match.
  if (state.setup->round && state.setup->round->number > 1) return outage.grace;
  if (state.create_time > outage.end) return absl::ZeroDuration();
  return GraceAfter(outage.end - state.create_time, outage.grace);
}

// When the game's clock runs again after the outage.
absl::Time EndIn(const GameState& state, const Outage& outage) {
  if (outage.game_id != Outage::kSilentServer)
    return outage.end + GraceIn(state, outage);
  return std::min(outage.end,
                  std::max({outage.start, state.turn_began, state.resumed}) +
                      kLongestSilence);
}

}  // namespace

bool Outages::Add(const Outage& outage) {
  Extent& extent = outages_[{outage.game_id, outage.start}];
  const Extent longer = {std::max(extent.end, outage.end),
                         std::max(extent.grace, outage.grace)};
  return std::exchange(extent, longer) != longer;
}

void Outages::Remove(const Outage& outage) {
  const auto found = outages_.find({outage.game_id, outage.start});
  if (found != outages_.end() && found->second.end <= outage.end)
    outages_.erase(found);
}

void Outages::Find(std::string_view game_id, absl::Time from,
                   std::vector<Outage>& found) const {
  if (outages_.empty()) return;
  for (auto entry = std::reverse_iterator(outages_.lower_bound(
           {std::string(game_id), absl::InfiniteFuture()}));
       entry != outages_.rend() && entry->first.first == game_id; ++entry) {
    const auto& [key, extent] = *entry;
    if (extent.end + extent.grace >= from) {
      found.push_back({key.first, key.second, extent.end, extent.grace});
    } else if (extent.end + kLongestGrace < from) {
      break;  // A service may have had thousands.
    }
  }
}

std::vector<Outage> Outages::All() const {
  std::vector<Outage> all;
  all.reserve(outages_.size());
  for (const auto& [key, extent] : outages_)
    all.push_back({key.first, key.second, extent.end, extent.grace});
  return all;
}

Allowance AllowanceFor(const GameState& state, absl::Time at,
                       std::vector<Outage> outages) {
  std::ranges::sort(outages, {}, &Outage::start);
  Allowance allowance = {
      .deadline = state.Deadline().value_or(absl::InfiniteFuture()),
      .turn_left = state.clock.TurnLeft(),
      .resumes = at};
  absl::Time counted = state.update_time;
  for (const Outage& outage : outages) {
    const absl::Time start = std::max(outage.start, counted);
    const absl::Time end = EndIn(state, outage);
    // An outage does not bring back a clock that has already run out.
    if (start >= allowance.deadline) break;
    if (end <= start) continue;
    if (allowance.turn_left) allowance.turn_left = allowance.deadline - start;
    allowance.deadline += end - start;
    allowance.given_back += std::clamp(at, start, end) - start;
    if (start <= allowance.resumes)
      allowance.resumes = std::max(allowance.resumes, end);
    counted = end;
  }
  return allowance;
}

}  // namespace tictactoe
