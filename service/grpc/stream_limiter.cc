#include "service/grpc/stream_limiter.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace tictactoe {
namespace {

// RFC 9113, section 4.1.
struct FrameHeader {
  static constexpr size_t kBytes = 9;
  enum Type : uint8_t { kData = 0, kHeaders = 1, kReset = 3, kSettings = 4 };

  explicit FrameHeader(std::string_view bytes)
      : length(Number(bytes.substr(0, 3))),
        type(bytes[3]),
        first_flag((bytes[4] & 1) != 0),
        stream(Number(bytes.substr(5, 4)) & 0x7fff'ffff) {}

  static uint32_t Number(std::string_view bytes) {
    uint32_t number = 0;
    for (const uint8_t byte : bytes) number = number << 8 | byte;
    return number;
  }

  bool ends_stream() const {
    return first_flag && (type == kData || type == kHeaders);
  }
  bool acknowledges_settings() const { return first_flag && type == kSettings; }

  uint32_t length;
  uint8_t type;
  bool first_flag;
  uint32_t stream;
};

// A SETTINGS frame with SETTINGS_MAX_CONCURRENT_STREAMS.
std::string LimitFrame(int streams) {
  std::string frame("\0\0\6\4\0\0\0\0\0\0\3", 11);
  for (const int shift : {24, 16, 8, 0})
    frame += static_cast<char>(streams >> shift);
  return frame;
}

}  // namespace

StreamLimiter::~StreamLimiter() {
  if (busy_) --budget_->busy_connections;
}

void StreamLimiter::FromClient(std::string& bytes) {
  bytes.insert(0, std::exchange(held_, {}));
  size_t at = to_pass_;
  while (at + FrameHeader::kBytes <= bytes.size()) {
    const FrameHeader frame(std::string_view(bytes).substr(at));
    if (frame.type == FrameHeader::kHeaders && frame.stream > last_stream_) {
      open_[last_stream_ = frame.stream] = false;
    } else if (frame.type == FrameHeader::kReset) {
      Close(frame.stream);
    } else if (frame.acknowledges_settings() && frame.length == 0 &&
               !unacknowledged_.empty()) {
      const bool ours = unacknowledged_.front();
      unacknowledged_.pop_front();
      if (ours) {
        bytes.erase(at, FrameHeader::kBytes);
        continue;
      }
    }
    at += FrameHeader::kBytes + frame.length;
  }
  if (at < bytes.size()) {
    held_ = bytes.substr(at);
    bytes.resize(at);
  }
  to_pass_ = at - bytes.size();
}

void StreamLimiter::ToClient(std::string& frames) {
  // Before the answers count: they are what a busy connection is sent.
  const int wanted = unanswered();
  for (size_t at = 0; at + FrameHeader::kBytes <= frames.size();) {
    const FrameHeader frame(std::string_view(frames).substr(at));
    if (frame.type == FrameHeader::kReset || frame.ends_stream()) {
      Close(frame.stream);
    } else if (frame.type == FrameHeader::kHeaders) {
      const auto open = open_.find(frame.stream);
      if (open != open_.end() && !std::exchange(open->second, true))
        ++answered_;
    } else if (frame.type == FrameHeader::kSettings && !frame.first_flag) {
      unacknowledged_.push_back(false);
    }
    at += FrameHeader::kBytes + frame.length;
  }

  const bool busy = unanswered() >= kLeastShare / 2;
  if (std::exchange(busy_, busy) != busy)
    budget_->busy_connections += busy ? 1 : -1;
  const int share =
      std::max(kLeastShare,
               budget_->calls / std::max<int>(1, budget_->busy_connections));
  // Room grows with demand, or many connections could each send a whole share
  // at once. There is slack, so that the frame is rare.
  const int due = std::min(share, std::max(kFirstRoom, 2 * wanted));
  const int room = limit_ - answered_;
  const bool too_little = room < due - due / 4;
  const bool too_much = !told_ || (room > share + share / 4 && wanted > share);
  const int limit = std::min(answered_ + due, budget_->most_streams);
  if ((too_little || too_much) && limit != limit_) {
    frames += LimitFrame(limit_ = limit);
    unacknowledged_.push_back(true);
    told_ = true;
  }
}

void StreamLimiter::Close(uint32_t stream) {
  if (const auto open = open_.extract(stream); open && open.mapped())
    --answered_;
}

}  // namespace tictactoe
