#include "service/grpc/stream_limiter.h"

#include <list>

#include "absl/strings/str_cat.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

std::string Frame(char type, char flags, int stream,
                  std::string_view payload = "") {
  std::string frame = {0, 0, static_cast<char>(payload.size()), type, flags};
  for (const int shift : {24, 16, 8, 0})
    frame += static_cast<char>(stream >> shift);
  return frame.append(payload);
}

const std::string kPreface(24, 'P');
const std::string kAck = Frame(4, 1, 0);

// Both ends of a connection, with a client that keeps to what it is told.
class Peer {
 public:
  explicit Peer(std::shared_ptr<StreamLimiter::Budget> budget)
      : limiter_(std::move(budget)) {
    FromClient(kPreface);
    ToClient(Frame(4, 0, 0));
  }

  std::string FromClient(std::string bytes) {
    limiter_.FromClient(bytes);
    return bytes;
  }
  void ToClient(std::string frames) {
    const size_t size = frames.size();
    limiter_.ToClient(frames);
    if (frames.size() == size) return;
    limit_ = 0;
    for (const uint8_t byte : frames.substr(size + 11))
      limit_ = limit_ << 8 | byte;
  }

  // Starts calls up to the limit, and returns how many are unanswered.
  int Flood() {
    for (; std::ssize(calls_) + watches_ < limit_; next_ += 2) {
      FromClient(Frame(1, 4, calls_.emplace_back(next_), "headers"));
    }
    return static_cast<int>(calls_.size());
  }
  void Answer(bool as_watch = false) {
    ToClient(Frame(1, as_watch ? 4 : 5, calls_.front()));
    calls_.pop_front();
    if (as_watch) ++watches_;
  }

 private:
  StreamLimiter limiter_;
  std::list<int> calls_;
  int watches_ = 0;
  int next_ = 1;
  int limit_ = 0;
};

class StreamLimiterTest : public testing::Test {
 protected:
  std::shared_ptr<StreamLimiter::Budget> budget_ =
      std::make_shared<StreamLimiter::Budget>(1000, 20'000);
};

TEST_F(StreamLimiterTest, WatchesDoNotCountAgainstCalls) {
  Peer peer(budget_);
  EXPECT_EQ(peer.Flood(), StreamLimiter::kFirstRoom);
  for (int watch = 0; watch < 10'000; ++watch) {
    ASSERT_THAT(peer.Flood(),
                testing::AllOf(testing::Gt(0), testing::Le(1000)));
    peer.Answer(/*as_watch=*/true);
  }
  EXPECT_GE(peer.Flood(), 750);
}

TEST_F(StreamLimiterTest, BusyConnectionsShareTheBudgetAndIdleOnesTakeNone) {
  std::list<Peer> idle;
  for (int i = 0; i < 500; ++i) idle.emplace_back(budget_);
  std::list<Peer> busy;
  for (const int count : {1, 4, 50}) {
    while (std::ssize(busy) < count) busy.emplace_back(budget_);
    for (int round = 0; round < 2000; ++round) {
      for (Peer& peer : busy) {
        peer.Flood();
        peer.Answer();
      }
    }
    for (Peer& peer : busy) EXPECT_NEAR(peer.Flood() * count, 1000, 250);
  }
  busy.clear();
  EXPECT_EQ(budget_->busy_connections, 0);
}

TEST_F(StreamLimiterTest, HidesOnlyTheAcknowledgementsOfItsOwnSettings) {
  // Its payload looks like an acknowledgement.
  const std::string data = Frame(0, 0, 1, kAck);
  const std::string sent = kAck + data + kAck + data + kAck;
  for (size_t cut = 0; cut <= sent.size(); ++cut) {
    Peer peer(budget_);
    peer.ToClient(Frame(4, 0, 0));
    const std::string first = peer.FromClient(sent.substr(0, cut));
    EXPECT_EQ(first + peer.FromClient(sent.substr(cut)),
              absl::StrCat(kAck, data, data, kAck))
        << cut;
  }
}

}  // namespace
}  // namespace tictactoe::test
