#ifndef TESTS_SIMULATION_SCENARIO_H_
#define TESTS_SIMULATION_SCENARIO_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "tests/support/seed.h"

namespace tictactoe::test {

enum class StoreCall : uint8_t { kAppend, kLoad, kDue, kBeat };

// Something that is wrong from `start` to `end`. An unset field means "all".
struct Fault {
  enum class Kind : uint8_t {
    kKill,
    kFreeze,
    kSlow,        // The store's answers take `amount` longer.
    kFail,        // Calls to the store fail after `amount`.
    kLoseAnswer,  // They are carried out, and then fail after `amount`.
    kClockStep,   // At `start`, the clock that the service starts from or
                  // follows is moved by `amount`.
  };

  bool On(int which) const { return server.value_or(which) == which; }
  bool Overlaps(absl::Time from, absl::Time to) const {
    return start <= to && from < end;
  }
  bool fails_calls() const {
    return kind == Kind::kFail || kind == Kind::kLoseAnswer;
  }
  // Whether the servers that it is on can report nothing meanwhile.
  bool silences() const {
    return kind == Kind::kKill || kind == Kind::kFreeze ||
           (fails_calls() && !game &&
            call.value_or(StoreCall::kBeat) == StoreCall::kBeat);
  }

  Kind kind = Kind::kKill;
  absl::Time start;
  absl::Time end;
  absl::Duration amount;
  std::optional<int> server;
  std::optional<StoreCall> call;
  std::optional<std::string> game;
  bool shows_in_health = false;
};

// The service of one simulated history, and all that goes wrong with it.
struct Scenario {
  static constexpr int kGames = 6;
  static std::string GameId(int number);

  static Scenario Random(Dice& dice);

  // The fault of that kind that the server has at that time, or null.
  const Fault* Find(Fault::Kind kind, int server, absl::Time time) const;
  bool AnyRunning(absl::Time time) const;
  // How long the server has been silent at that time.
  absl::Duration SilentFor(int server, absl::Time time) const;
  bool Has(Fault::Kind kind) const;
  // The sum of the clock steps so far.
  absl::Duration ClockError(absl::Time time) const;
  // The longest that a call to the store can take and succeed.
  absl::Duration SlowestCall() const;

  std::string Describe() const;

  bool shared = false;
  int servers = 1;
  absl::Duration round_trip;
  int max_queued_writes = 0;
  std::vector<Fault> faults;
};

// From `low` to `high` milliseconds.
inline absl::Duration Millis(Dice& dice, int low, int high) {
  return absl::Milliseconds(dice.Between(low, high));
}

}  // namespace tictactoe::test

#endif  // TESTS_SIMULATION_SCENARIO_H_
