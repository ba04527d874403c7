#include "tests/simulation/scenario.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "tests/simulation/timeline.h"

namespace tictactoe::test {
namespace {

using enum Fault::Kind;

Fault RandomFault(Dice& dice, int servers) {
  Fault fault = {
      .kind = dice.Pick(std::array{kKill, kKill, kFreeze, kSlow, kSlow, kFail,
                                   kFail, kFail, kLoseAnswer, kClockStep}),
      .start = Timeline::kStart + Millis(dice, 500, 15'000)};
  fault.end = fault.start + Millis(dice, 100, dice.OneIn(2) ? 2000 : 20'000);
  if (fault.kind == kClockStep) {
    fault.end = fault.start + absl::Milliseconds(1);
    fault.amount = absl::Seconds(dice.Pick(std::array{-3600, -40, 40, 3600}));
    return fault;
  }
  if (servers > 1 && dice.OneIn(2)) fault.server = dice.Between(0, servers - 1);
  if (fault.kind == kKill || fault.kind == kFreeze) return fault;
  if (!dice.OneIn(3)) fault.call = static_cast<StoreCall>(dice.Between(0, 3));
  if (fault.kind == kSlow) {
    fault.amount = Millis(dice, 100, 1500);
    return fault;
  }
  fault.amount = dice.OneIn(2) ? absl::ZeroDuration() : Millis(dice, 1, 3000);
  if (dice.OneIn(4)) {
    fault.game = Scenario::GameId(dice.Between(0, Scenario::kGames - 1));
  } else {
    fault.shows_in_health = dice.OneIn(3);
  }
  return fault;
}

}  // namespace

std::string Scenario::GameId(int number) { return absl::StrCat("g", number); }

Scenario Scenario::Random(Dice& dice) {
  Scenario scenario = {.shared = !dice.OneIn(4)};
  scenario.servers = scenario.shared ? dice.Between(1, 3) : 1;
  scenario.round_trip =
      absl::Milliseconds(dice.Pick(std::array{2, 2, 40, 300, 700}));
  scenario.max_queued_writes = dice.OneIn(5) ? 3 : 1000;
  scenario.faults.resize(dice.Between(0, 3));
  for (Fault& fault : scenario.faults)
    fault = RandomFault(dice, scenario.servers);
  return scenario;
}

const Fault* Scenario::Find(Fault::Kind kind, int server,
                            absl::Time time) const {
  const auto found = std::ranges::find_if(faults, [&](const Fault& fault) {
    return fault.kind == kind && fault.On(server) && fault.Overlaps(time, time);
  });
  return found == faults.end() ? nullptr : &*found;
}

bool Scenario::AnyRunning(absl::Time time) const {
  for (int server = 0; server < servers; ++server) {
    if (Find(kKill, server, time) == nullptr) return true;
  }
  return false;
}

absl::Duration Scenario::SilentFor(int server, absl::Time time) const {
  for (const Fault& fault : faults) {
    if (fault.silences() && fault.On(server) && fault.start < time &&
        time <= fault.end)
      return time - fault.start + SilentFor(server, fault.start);
  }
  return absl::ZeroDuration();
}

bool Scenario::Has(Fault::Kind kind) const {
  return std::ranges::count(faults, kind, &Fault::kind) > 0;
}

absl::Duration Scenario::ClockError(absl::Time time) const {
  absl::Duration error;
  for (const Fault& fault : faults) {
    if (fault.kind == kClockStep && fault.start <= time) error += fault.amount;
  }
  return error;
}

absl::Duration Scenario::SlowestCall() const {
  absl::Duration delay;
  for (const Fault& fault : faults) {
    if (fault.kind == kSlow) delay = std::max(delay, fault.amount);
  }
  return round_trip + delay;
}

std::string Scenario::Describe() const {
  constexpr std::array kKinds = {"kill", "freeze",       "slow",
                                 "fail", "lose answers", "clock step"};
  constexpr std::array kCalls = {"appends", "loads", "due times", "heartbeats"};
  std::string text = absl::StrCat(
      servers, shared ? " on a shared store" : " on its own store", ", ",
      round_trip, " away, with a queue of ", max_queued_writes, "\n");
  for (const Fault& fault : faults) {
    absl::StrAppend(
        &text, fault.start - Timeline::kStart, " to ",
        fault.end - Timeline::kStart, ": ",
        kKinds.at(static_cast<int>(fault.kind)), " ", fault.amount,
        fault.server ? absl::StrCat(", server ", *fault.server) : "",
        fault.call
            ? absl::StrCat(", ", kCalls.at(static_cast<int>(*fault.call)))
            : "",
        fault.game ? ", " + *fault.game : "",
        fault.shows_in_health ? ", unhealthy\n" : "\n");
  }
  return text;
}

}  // namespace tictactoe::test
