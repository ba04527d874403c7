#include "tests/faults/feed_reader.h"

#include <algorithm>
#include <iostream>
#include <iterator>

#include "absl/log/check.h"
#include "tests/support/api.h"
#include "tests/support/seed.h"

namespace tictactoe::test {

FeedReader::FeedReader(const std::string& servers)
    : hasty_(Connect(servers, {.deadline = absl::Seconds(1), .retry = false})),
      patient_(Connect(servers, {.deadline = absl::Minutes(2)})),
      thread_([this](const std::stop_token& stop) { Read(stop); }) {}

void FeedReader::Read(const std::stop_token& stop) {
  Dice dice(99);
  v1::ListResultsRequest request = Text("wait { nanos: 200000000 }");
  for (int failures = 0; failures < 1000;) {
    const bool last = stop.stop_requested();
    request.set_page_size(dice.Between(1, 60));
    const auto page = hasty_.ListResults(request);
    if (!page.ok()) {
      CHECK(!absl::IsInvalidArgument(page.status())) << page.status();
      failures += last ? 1 : 0;
      absl::SleepFor(absl::Milliseconds(10));
      continue;
    }
    if (last && page->games().empty()) return;
    const std::vector<std::string> ids = IdsOf(*page);
    history_.pages.emplace_back(history_.handled.size(), ids);
    if (dice.OneIn(4)) continue;
    std::ranges::copy(ids, std::back_inserter(history_.handled));
    request.set_cursor(page->next_cursor());
  }
}

std::string FeedReader::Finish() {
  thread_.request_stop();
  thread_.join();
  for (v1::ListResultsRequest request;;) {
    const v1::ListResultsResponse page = patient_.ListResults(request).value();
    if (page.games().empty()) break;
    std::ranges::copy(IdsOf(page), std::back_inserter(history_.feed));
    request.set_cursor(page.next_cursor());
  }
  history_.final_games = ListedIds(patient_, Text("result_is_final: true"));
  std::cout << history_.feed.size() << " results, in " << history_.pages.size()
            << " pages\n";
  return FeedHasEveryFinalGameOnceInOneOrder(history_);
}

}  // namespace tictactoe::test
