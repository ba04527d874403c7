#ifndef SERVICE_LIVE_TIME_UPTIME_H_
#define SERVICE_LIVE_TIME_UPTIME_H_

#include <atomic>
#include <coroutine>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "service/live/time/horizon.h"
#include "service/live/time/outages.h"
#include "service/store/store.h"

namespace tictactoe {

inline constexpr absl::Duration kHeartbeatInterval = absl::Milliseconds(200);

// Finds the outages, and shares them with other servers through heartbeats in
// the store. docs/clocks.md gives the rules. Thread-safe.
//
// A server is up while it runs, its store is healthy and its heartbeats are
// stored, however slowly. When it comes up it has a gap to account for: the
// time since any server was last up. The gap becomes an outage of every game,
// unless it turns out that another server was up meanwhile.
//
// One server of several that is not up is silent. Nobody knows whose calls and
// watches it holds, so that is an outage of every game too, but a short one.
// The others find it by the missing heartbeats, and the server itself reports
// it if it comes back sooner.
class Uptime {
 public:
  // Lives from a write's arrival to its answer. Meanwhile no server records a
  // timeout of that game for a deadline after the arrival.
  class Arrival {
   public:
    Arrival(Uptime& uptime, std::string_view game_id);
    Arrival(const Arrival&) = delete;
    ~Arrival();

    absl::Time time() const { return place_->arrival; }

   private:
    friend class Uptime;
    struct Entry {
      std::string_view game_id;
      absl::Time arrival;
    };

    Uptime& uptime_;
    std::list<Entry>::iterator place_;
  };

  struct Reading : Allowance {
    // No outage that began before this is missing from the allowance, and no
    // write that arrived before this is still under way on another server.
    absl::Time known_until;
  };

  Uptime(Store& store, Clock& clock, absl::Duration reconnect_grace);

  // Before the first Tick. `listener` hears of outages that are new or have
  // grown, once they are stored. It must not block.
  void Listen(std::function<void(std::span<const Outage>)> listener) {
    listener_ = std::move(listener);
  }

  // Call it every kHeartbeatInterval: a longer pause counts as a freeze. It
  // begins a heartbeat unless one is under way, and does not wait for it.
  void Tick();
  // Blocks until no heartbeat is under way.
  void Join() { heartbeats_.Join(); }
  // Ends when the next heartbeat has been answered, or has failed.
  Task<absl::Status> NextHeartbeat();
  // Fails those waits, now and from now on.
  void Stop();
  // After the last call and the last Tick: tells the other servers that this
  // one has not fallen silent. Blocks.
  void SignOff();

  absl::Time Now() const { return clock_.Now(); }
  // Fails if every heartbeat since the start has failed. The first one that is
  // answered may move the time forward, and use up a clock that began before.
  absl::Status CheckTimeIsKnown();

  // As AllowanceFor, with the outages known so far.
  Reading Read(const GameState& state, absl::Time at);
  // The game's clock as players should see it, if it has a deadline.
  std::optional<Allowance> ClockOf(const GameState& state);
  // True while a gap is not accounted for. No timeout is recorded meanwhile.
  bool InGap();
  // When the last known outage of all games ended. The epoch if there is none.
  absl::Time LastOutage();

  // The service has just failed a write that arrived at that time.
  void WriteFailed(std::string_view game_id, absl::Time arrival);
  // `state` has just been stored. If that took long and it started a clock,
  // the player is not charged for the wait.
  void Stored(const GameState& state);

  ServerId bot_host() const { return bot_host_; }
  // Takes a new host id, so that the old id's bot turns are adopted afresh.
  void ChangeBotHost();

 private:
  Task<> Beat(Heartbeat beat);
  Heartbeat Compose(absl::Time now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  // Returns the outages that are new.
  std::vector<Outage> KeepOutages(const Heartbeat& beat,
                                  const HeartbeatAnswer& answer)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Learn(const Heartbeat& beat, HeartbeatAnswer answer)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  bool LearnOfOthers(HeartbeatAnswer answer, absl::Time sent)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  // Returns the time, having looked whether this server is still up.
  absl::Time Observe() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  bool has_gap() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    return covered_ < up_since_;
  }
  Outage Gap() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  void AddFailure(std::string_view game_id, absl::Time start, absl::Time end)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void AddSilence(absl::Time start, absl::Time end)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);
  void Find(std::string_view game_id, absl::Time from,
            std::vector<Outage>& found) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_);

  Store& store_;
  Clock& clock_;
  const absl::Duration reconnect_grace_;
  const absl::Duration failover_;
  std::function<void(std::span<const Outage>)> listener_;
  const ServerId id_;
  std::atomic<ServerId> bot_host_;

  Mutex mu_;
  std::list<Arrival::Entry> arrivals_ ABSL_GUARDED_BY(mu_);  // Oldest first.
  Outages stored_ ABSL_GUARDED_BY(mu_);
  Outages unreported_ ABSL_GUARDED_BY(mu_);
  absl::Time last_outage_ ABSL_GUARDED_BY(mu_);
  Horizon horizon_ ABSL_GUARDED_BY(mu_){absl::InfinitePast()};

  absl::Time observed_ ABSL_GUARDED_BY(mu_);
  absl::Duration clock_offset_ ABSL_GUARDED_BY(mu_);  // As last observed.
  absl::Duration jumped_ ABSL_GUARDED_BY(mu_);  // Forward, within the gap.
  absl::Time up_since_ ABSL_GUARDED_BY(mu_);
  absl::Time up_until_ ABSL_GUARDED_BY(mu_);  // As last reported.
  // At every moment before this, a server was up or an outage is known.
  absl::Time covered_ ABSL_GUARDED_BY(mu_);
  bool just_started_ ABSL_GUARDED_BY(mu_) = true;
  bool another_is_up_ ABSL_GUARDED_BY(mu_) = false;
  int answers_in_a_row_ ABSL_GUARDED_BY(mu_) = 0;
  // Since when the other servers have had a reason to report at every tick.
  std::optional<absl::Time> awaited_since_ ABSL_GUARDED_BY(mu_);
  // Until when a quiet store may leave this server's heartbeats unstored.
  absl::Time routine_until_ ABSL_GUARDED_BY(mu_);
  bool signing_off_ ABSL_GUARDED_BY(mu_) = false;

  bool beating_ ABSL_GUARDED_BY(mu_) = false;
  absl::Time answered_ ABSL_GUARDED_BY(mu_);  // The last heartbeat's time.
  absl::Time read_all_ ABSL_GUARDED_BY(mu_);  // When all outages were read.
  bool stopping_ ABSL_GUARDED_BY(mu_) = false;
  std::vector<std::coroutine_handle<>> waiters_ ABSL_GUARDED_BY(mu_);
  absl::Status outcome_ ABSL_GUARDED_BY(mu_);  // Of the last heartbeat.
  TaskGroup heartbeats_;
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_TIME_UPTIME_H_
