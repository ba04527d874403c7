#ifndef SERVICE_LIVE_KEEPER_H_
#define SERVICE_LIVE_KEEPER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/random.h"
#include "service/async/quota.h"
#include "service/live/access.h"
#include "service/live/caller.h"
#include "service/live/limits.h"
#include "service/live/registry.h"
#include "service/live/time/uptime.h"
#include "service/referee/command.h"
#include "service/store/store.h"

namespace tictactoe {

inline Uid NewUid() { return UidOf(RandomBytes(sizeof(Uid))); }

// For those who follow games by themselves: bots, deadlines and metrics. It is
// called under the game's lock, so it must neither block nor call the keeper.
class GameListener {
 public:
  virtual ~GameListener() = default;

  // `state` is stored. `on_duty` means that this server made the change or
  // found the game due, and so must play its bots and watch its deadline.
  virtual void OnState(const GameState& state, bool on_duty) = 0;
  virtual void OnDeleted(std::string_view /*game_id*/) {}
  // This server has stored the last event that led to `state`. `given_back` is
  // the time that the game was not charged because of outages.
  virtual void OnEvent(const GameState& /*state*/,
                       absl::Duration /*given_back*/) {}
  // This server has stored the effect of a deadline, `delay` after it passed.
  virtual void OnDeadline(absl::Duration /*delay*/) {}
};

// Carries out every command and read: it locks the game, loads it, decides and
// stores. Since reads take the lock too, nobody sees a change before it is
// stored. Thread-safe. Every error is a refusal, or CANCELLED if the caller has
// gone, or ABORTED if a write of quick match has lost a race.
class GameKeeper {
 public:
  struct Written {
    LockedGame game;
    int64_t version;  // Of the command's own event.
    bool repeated;
  };

  // Offers the move that follows in a batch. It is given the game after a move
  // that is not stored yet, and how many of its offers were taken before that.
  // After a lost race, the count starts again.
  using NextMove =
      absl::FunctionRef<std::optional<Command>(const GameLog&, int taken)>;
  static std::optional<Command> NoNextMove(const GameLog&, int) { return {}; }

  GameKeeper(Store& store, Uptime& uptime, Access& access,
             const Limits& limits);

  // Before any other call.
  void AddListener(GameListener& listener) { listeners_.push_back(&listener); }

  Task<absl::StatusOr<Written>> Create(GameSetup setup,
                                       std::string_view request_id,
                                       const Caller& caller);
  // For quick match: creates the game with `joins`, which fill it, or stores
  // nothing. The game's id is new.
  Task<absl::StatusOr<LockedGame>> CreateFull(GameSetup setup,
                                              std::string_view request_id,
                                              std::span<const Command> joins);
  // The command is judged at the time of this call, however long it then waits.
  // In a game without a clock, a move may share its commit with those of
  // `next`, up to the first that is not a new and legal move.
  Task<absl::StatusOr<Written>> Write(std::string_view game_id,
                                      const Command& command,
                                      const Caller& caller,
                                      NextMove next = &NoNextMove);

  enum class Freshness : uint8_t {
    kCurrent,  // Never older than anything that any server showed before.
    kHeard,    // Has what notices have told of.
    kCached,   // May lag behind other servers' writes.
  };
  Task<absl::StatusOr<LockedGame>> Read(
      std::string_view game_id, const Caller& caller,
      Freshness freshness = Freshness::kCurrent);
  // The match's last round.
  Task<absl::StatusOr<LockedGame>> ReadMatch(std::string_view match_id,
                                             const Caller& caller);

  // As Store::Load, for a game that is about to be deleted.
  Task<absl::StatusOr<StoredGame>> Inspect(std::string_view game_id) {
    return store_.Load(game_id, {});
  }

  // As Store::Holders.
  Task<absl::StatusOr<std::vector<std::string>>> Holders(
      std::span<const std::string> claims);

  // Records the timeout, if the game's clock has run out, or its new deadline
  // if an outage has moved it. Tells the listeners that they are on duty.
  // Returns when to ask again, which is never if the game's due time in the
  // store is right.
  Task<absl::StatusOr<absl::Time>> CheckClock(std::string game_id);

  // Notes an outage for a game whose write was refused because of overload.
  Task<> TurnedAway(std::string_view game_id, const Caller& caller);

  // As Store::Delete. Returns whether anything was deleted. `key_name` is for
  // the log.
  Task<absl::StatusOr<bool>> Delete(Deletion deletion,
                                    std::string_view key_name = {});

  // As Store::Revoke. False if the game was not as expected: read it again.
  Task<absl::StatusOr<bool>> Revoke(Revoking revoking);

  // As Store::Confirm. Call it before telling a retry that its first attempt
  // was stored.
  Task<absl::Status> Confirm();

  Access& access() { return access_; }
  GameRegistry& registry() { return registry_; }
  int queued_writes() const { return writes_.used(); }

 private:
  struct Done {
    int64_t version;
    bool repeated;
  };
  // After kLostRace the game has been dropped, so the caller loads it and tries
  // again.
  enum class Outcome : uint8_t { kStored, kLostRace };
  // The command seems late, but the next heartbeat may reveal an outage or a
  // move on another server.
  struct TooSoon {};

  bool IsCurrent(const LockedGame& game) const {
    return !store_.shared() || game.current();
  }
  Task<absl::StatusOr<std::variant<Done, TooSoon>>> Execute(
      LockedGame& game, const Command& command, absl::Time arrival,
      const Caller& caller, NextMove next);
  // Refuses a late copy of the request that created a game which was deleted.
  Task<absl::Status> CheckNotSpent(const Event& creation);
  Task<absl::Status> RecordTimeout(LockedGame& game, Allowance clock);
  Task<absl::Status> Open(LockedGame& game, const Caller& caller,
                          Freshness freshness);
  Task<absl::Status> Load(LockedGame& game, const Caller& caller);
  Task<absl::Status> Fetch(LockedGame& game);
  Task<absl::StatusOr<Outcome>> Record(LockedGame& game, const Event& event,
                                       absl::Duration given_back,
                                       const Caller& caller,
                                       NextMove next = &NoNextMove);
  // Adds moves to the log, and their writes to `write`. Keep the slots until
  // that is stored.
  std::vector<Quota::Slot> PlayOn(GameLog& log, const Caller& caller,
                                  NextMove next, tictactoe::Write& write);
  tictactoe::Write LastWrite(const GameLog& log) const;
  Task<absl::StatusOr<Outcome>> Commit(LockedGame& game,
                                       tictactoe::Write write);
  absl::Status QueueFull() const;
  void Announce(const GameState& state, bool on_duty);

  Store& store_;
  Uptime& uptime_;
  Access& access_;
  const int64_t max_events_;
  Quota writes_;
  // For the moves that share a commit, so that they cannot hold up other games.
  Quota followers_{1000};
  GameRegistry registry_;
  std::vector<GameListener*> listeners_;
};

// VERSION_NOT_REACHED if the game has no such version yet.
absl::Status CheckVersionReached(const GameState& state, int64_t version);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_KEEPER_H_
