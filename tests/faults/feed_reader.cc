#include "tests/faults/feed_reader.h"

#include <algorithm>
#include <iostream>
#include <iterator>

#include "absl/log/check.h"
#include "base/status_macros.h"
#include "tests/support/api.h"
#include "tests/support/seed.h"

namespace tictactoe::test {

FeedReader::FeedReader(const std::string& servers, Feed feed)
    : feed_(feed),
      hasty_(Connect(servers, {.deadline = absl::Seconds(1), .retry = false})),
      patient_(Connect(servers, {.deadline = absl::Minutes(2)})),
      thread_([this](const std::stop_token& stop) { Read(stop); }) {}

absl::StatusOr<FeedReader::Page> FeedReader::ReadPage(
    const client::Client& client, const std::string& fields) const {
  if (feed_ == Feed::kResults) {
    ASSIGN_OR_RETURN(const auto results, client.ListResults(Text(fields)));
    return Page{IdsOf(results), results.next_cursor()};
  }
  ASSIGN_OR_RETURN(const auto events, client.ListEvents(Text(fields)));
  Page page = {.next_cursor = events.next_cursor()};
  for (const v1::GameEvent& entry : events.events())
    page.entries.push_back(
        absl::StrCat(entry.game().game_id(), " ", entry.event().version()));
  return page;
}

void FeedReader::Read(const std::stop_token& stop) {
  Dice dice(99);
  std::string cursor;
  for (int failures = 0; failures < 1000;) {
    const bool last = stop.stop_requested();
    const int size = dice.Between(1, feed_ == Feed::kResults ? 60 : 600);
    const auto page = ReadPage(
        hasty_, absl::StrCat("wait { nanos: 200000000 } page_size: ", size,
                             " cursor: '", cursor, "'"));
    if (!page.ok()) {
      CHECK(!absl::IsInvalidArgument(page.status())) << page.status();
      failures += last ? 1 : 0;
      absl::SleepFor(absl::Milliseconds(10));
      continue;
    }
    if (last && page->entries.empty()) return;
    history_.pages.emplace_back(history_.handled.size(), page->entries);
    if (dice.OneIn(4)) continue;
    std::ranges::copy(page->entries, std::back_inserter(history_.handled));
    cursor = page->next_cursor;
  }
}

std::vector<std::string> FeedReader::Expected() const {
  if (feed_ == Feed::kResults)
    return ListedIds(patient_, Text("result_is_final: true"));
  std::vector<std::string> entries;
  const v1::ListGamesResponse all = Listed(patient_, {});
  for (const v1::Game& game : all.games()) {
    for (int64_t version = 1; version <= game.version(); ++version)
      entries.push_back(absl::StrCat(game.game_id(), " ", version));
  }
  return entries;
}

std::string FeedReader::Finish() {
  thread_.request_stop();
  thread_.join();
  for (std::string cursor;;) {
    const Page page = ReadPage(patient_, "cursor: '" + cursor + "'").value();
    if (page.entries.empty()) break;
    std::ranges::copy(page.entries, std::back_inserter(history_.feed));
    cursor = page.next_cursor;
  }
  history_.expected = Expected();
  std::cout << history_.feed.size() << " entries, in " << history_.pages.size()
            << " pages\n";
  return FeedHasEveryEntryOnceInOneOrder(history_);
}

}  // namespace tictactoe::test
