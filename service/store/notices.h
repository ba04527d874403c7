#ifndef SERVICE_STORE_NOTICES_H_
#define SERVICE_STORE_NOTICES_H_

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "service/async/clock.h"
#include "service/async/mutex.h"
#include "service/store/write.h"

namespace tictactoe {

// Says that something has been stored. Its views are valid only while the
// listener is being called.
struct Notice {
  enum class Kind : char {
    kAppended = 'a',
    kDeleted = 'd',
    kRevoked = 'r',
    // A shared store sends this at once for this server's own append. A
    // kAppended for the same append follows, in order with other servers'.
    kAppendedHere = 'h',
    kInterrupted = 'i',  // Notices have stopped coming.
    kGap = 'g',          // They come again, and some may have been lost.
  };
  Kind kind;
  std::string_view game_id;
  LogEnd log_end;
  const Listing* listing = nullptr;  // If the append had one.
  std::string_view label;            // For an append or a deletion.
};

Notice NoticeOf(const Write& write);

// An entry of the feed of events is a notice without its listing, so it names
// no player. It is stored as a line, with tabs between the kind, the game's id,
// its uid, the version and the label.
void AppendLine(const Notice& notice, std::string& lines);
// Takes one line without its end. The notice refers to it.
std::optional<Notice> ParseLine(std::string_view line);

// How a store tells of its changes, whichever server made them: each once, soon
// after its commit, and in order for each game. Thread-safe.
class Notices {
 public:
  using Listener = std::function<void(const Notice&)>;

  // Notices are sent only while at least one of these exists. The listener then
  // hears of everything that is stored after it was created.
  class Interest {
   public:
    explicit Interest(Notices& notices) : notices_(notices) {
      ++notices_.interests_;
    }
    Interest(const Interest&) = delete;
    ~Interest() { --notices_.interests_; }

   private:
    Notices& notices_;
  };

  // Replaces the listener, which must not block.
  void Listen(Listener listener) {
    MutexLock lock(mu_);
    listener_ = std::move(listener);
  }

  bool wanted() const { return interests_ > 0; }

  // Whether a change would soon be told of. A shared store must keep saying so.
  bool flowing() const {
    return absl::ToUnixMicros(SteadyNow()) < flows_until_;
  }
  void FlowFor(absl::Duration time) {
    flows_until_ = absl::ToUnixMicros(SteadyNow() + time);
  }

  // How many there have been, whether or not they were wanted.
  int64_t gaps() const { return gaps_; }

  void Tell(const Notice& notice) {
    if (notice.kind == Notice::Kind::kGap) ++gaps_;
    if (!wanted()) return;
    MutexLock lock(mu_);
    if (listener_) listener_(notice);
  }

 private:
  std::atomic<int> interests_ = 0;
  std::atomic<int64_t> gaps_ = 0;
  std::atomic<int64_t> flows_until_ = INT64_MAX;
  Mutex mu_;
  Listener listener_ ABSL_GUARDED_BY(mu_);
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_NOTICES_H_
