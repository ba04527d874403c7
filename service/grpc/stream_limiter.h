#ifndef SERVICE_GRPC_STREAM_LIMITER_H_
#define SERVICE_GRPC_STREAM_LIMITER_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"

namespace tictactoe {

// Keeps overload at the client. gRPC spends half a move's CPU on a call before
// we could refuse it, and its own limit on a connection's streams is one fixed
// number, which must be large enough for thousands of watches.
//
// So this reads one connection's HTTP/2 frame headers, and keeps telling the
// client a limit of its own: the streams that have had their response headers,
// as watches have, and a share of the calls that the server takes at once.
// For one thread at a time.
class StreamLimiter {
 public:
  // What all connections share.
  struct Budget {
    const int calls;         // Without response headers, over all connections.
    const int most_streams;  // gRPC's own limit on one connection.
    std::atomic<int> busy_connections = 0;
  };

  // Every connection may have so many calls, however many others are busy.
  static constexpr int kLeastShare = 8;

  // What a new connection starts with, if its share allows.
  static constexpr int kFirstRoom = 128;

  explicit StreamLimiter(std::shared_ptr<Budget> budget)
      : budget_(std::move(budget)), limit_(budget_->most_streams) {}
  StreamLimiter(const StreamLimiter&) = delete;
  ~StreamLimiter();

  // Takes out the client's acknowledgements of our settings, which gRPC would
  // not expect, and keeps back a frame's header that is not whole yet.
  void FromClient(std::string& bytes);

  // `frames` are whole. Adds a new limit to them if one is due.
  void ToClient(std::string& frames);

 private:
  void Close(uint32_t stream);
  int unanswered() const { return static_cast<int>(open_.size()) - answered_; }

  const std::shared_ptr<Budget> budget_;
  absl::flat_hash_map<uint32_t, bool> open_;  // Whether each has been answered.
  int answered_ = 0;
  uint32_t last_stream_ = 0;
  bool busy_ = false;
  int limit_;  // As the client was last told.
  bool told_ = false;
  std::deque<bool> unacknowledged_;  // Settings; true for ours.
  std::string held_;
  size_t to_pass_ = 24;  // Before the next header. At first, the preface.
};

}  // namespace tictactoe

#endif  // SERVICE_GRPC_STREAM_LIMITER_H_
