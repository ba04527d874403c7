#include "service/store/memory/lists.h"

#include <algorithm>

#include "absl/hash/hash.h"

namespace tictactoe::memory {

namespace {

uint64_t Scope(std::string_view player_id, std::string_view label,
               Phase phase) {
  return absl::HashOf(player_id, label, phase);
}

// The index is keyed by hashes, which can collide, so check each entry.
bool Matches(const Listing& listing, const ListQuery& query, Phase phase) {
  return listing.phase == phase &&
         (query.label.empty() || query.label == listing.label) &&
         (query.player_id.empty() ||
          std::ranges::count(listing.player_ids, query.player_id) > 0);
}

std::vector<Entry> EntriesOf(const Row& row) {
  std::vector<Entry> entries;
  entries.reserve(2 * row.listing.player_ids.size() + 2);
  row.listing.ForEachFilter([&](auto player_id, auto label) {
    entries.push_back(
        {Scope(player_id, label, row.listing.phase), row.create_time, &row});
  });
  return entries;
}

}  // namespace

void Lists::Put(Row& row, const Listing& listing) {
  if (row.log_end.version > 1) {
    for (const Entry& entry : EntriesOf(row)) listed_.erase(entry);
  }
  row.listing = listing;
  for (const Entry& entry : EntriesOf(row)) listed_.insert(entry);
}

void Lists::AddResult(Row& row, int64_t number) {
  row.result = number;
  results_[{"", row.result}] = &row;
  results_[{row.listing.label, row.result}] = &row;
}

void Lists::Remove(const Row& row) {
  for (const Entry& entry : EntriesOf(row)) listed_.erase(entry);
  results_.erase({"", row.result});
  results_.erase({row.listing.label, row.result});
}

StoredPage Lists::Page(const ListQuery& query) const {
  std::vector<Entry> merged;
  const Row probe = {query.after.game_id};
  for (const Phase phase : query.phases) {
    const Entry start = {Scope(query.player_id, query.label, phase),
                         Key(query.after.time), &probe};
    const auto take = [&](auto entry, const auto& end) {
      for (int room = query.limit + 1;
           room > 0 && entry != end && entry->scope == start.scope; ++entry) {
        if (!Matches(entry->row->listing, query, phase)) continue;
        merged.push_back({0, entry->time, entry->row});
        --room;
      }
    };
    if (query.newest_first) {
      take(std::reverse_iterator(listed_.lower_bound(start)), listed_.rend());
    } else {
      take(listed_.upper_bound(start), listed_.end());
    }
  }
  std::sort(merged.begin(), merged.end());
  if (query.newest_first) std::ranges::reverse(merged);
  StoredPage page;
  int64_t events = 0;
  for (const Entry& entry : merged) {
    page.more =
        std::ssize(page.games) == query.limit || events >= query.enough_events;
    if (page.more) break;
    page.games.push_back(entry.row->Copy());
    events += entry.row->log_end.version;
  }
  return page;
}

std::vector<StoredResult> Lists::Results(const FeedQuery& query) const {
  std::vector<StoredResult> results;
  int64_t events = 0;
  for (auto entry = results_.upper_bound({query.label, query.after.number});
       entry != results_.end() && entry->first.first == query.label &&
       std::ssize(results) < query.limit && events < query.enough_events;
       ++entry) {
    const Row& row = *entry->second;
    results.push_back({row.Copy(), {.number = row.result}});
    events += row.log_end.version;
  }
  return results;
}

}  // namespace tictactoe::memory
