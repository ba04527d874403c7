#ifndef TESTS_FAULTS_FEED_READER_H_
#define TESTS_FAULTS_FEED_READER_H_

#include <string>
#include <thread>

#include "client/client.h"
#include "tests/faults/history.h"

namespace tictactoe::test {

// Follows the feed of results, each page through the next server. It often
// crashes between getting a page and storing its cursor.
class FeedReader {
 public:
  // `servers` is a gRPC target.
  explicit FeedReader(const std::string& servers);

  // Once no more games end: catches up, and returns what was broken, or
  // nothing.
  std::string Finish();

 private:
  void Read(const std::stop_token& stop);

  const client::Client hasty_;
  const client::Client patient_;
  FeedHistory history_;
  std::jthread thread_;
};

}  // namespace tictactoe::test

#endif  // TESTS_FAULTS_FEED_READER_H_
