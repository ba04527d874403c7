#ifndef TESTS_FAULTS_FEED_READER_H_
#define TESTS_FAULTS_FEED_READER_H_

#include <string>
#include <thread>
#include <vector>

#include "client/client.h"
#include "tests/faults/history.h"

namespace tictactoe::test {

// Follows the feed of results or of events, each page through the next server.
// It often crashes between getting a page and storing its cursor.
class FeedReader {
 public:
  enum class Feed : uint8_t { kResults, kEvents };

  // `servers` is a gRPC target.
  FeedReader(const std::string& servers, Feed feed);

  // Once no more games end: catches up, and returns what was broken, or
  // nothing.
  std::string Finish();

 private:
  struct Page {
    std::vector<std::string> entries;
    std::string next_cursor;
  };

  absl::StatusOr<Page> ReadPage(const client::Client& client,
                                const std::string& fields) const;
  void Read(const std::stop_token& stop);
  // The entries that the games call for, each game's in their order.
  std::vector<std::string> Expected() const;

  const Feed feed_;
  const client::Client hasty_;
  const client::Client patient_;
  FeedHistory history_;
  std::jthread thread_;
};

}  // namespace tictactoe::test

#endif  // TESTS_FAULTS_FEED_READER_H_
