#include "tests/simulation/history.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "tests/simulation/timeline.h"

namespace tictactoe::test {
namespace {

using absl::Seconds;
using enum Fault::Kind;
using Spans = std::vector<std::pair<absl::Time, absl::Time>>;

// How much of the time from `from` to `to` lies outside the spans.
absl::Duration Outside(Spans spans, absl::Time from, absl::Time to) {
  std::ranges::sort(spans);
  absl::Duration outside;
  for (const auto& [start, end] : spans) {
    outside += std::max(std::min(start, to) - from, absl::ZeroDuration());
    from = std::max(from, end);
  }
  return outside + std::max(to - from, absl::ZeroDuration());
}

// The turn that was lost on time, which is how every game here ends. It counts
// from the last adjustment of the clock, if it had one.
struct LastTurn {
  static std::optional<LastTurn> Of(const GameHistory& game) {
    if (game.steps.empty() || !game.steps.back().after.over())
      return std::nullopt;
    const GameHistory::Step& first =
        game.steps[game.steps.end()[-2].after.acted_version - 1];
    return LastTurn{first, *first.after.Deadline() - first.event.time,
                    game.steps.back().stored,
                    first.after.game.move_count() + 1U};
  }

  const GameHistory::Step& first;
  absl::Duration allowed;
  absl::Time lost;
  size_t number;  // In GameHistory::wanted.
};

absl::Duration LatenessBound(const Scenario& scenario) {
  return Seconds(2) + 12 * scenario.SlowestCall();
}

bool TakesAServerDown(const Fault& fault) {
  return fault.silences() || fault.shows_in_health;
}

// When the game was created, or its last pause ended.
absl::Time RunsSince(const GameHistory& game) {
  size_t step = game.steps.size() - 1;
  while (step > 0 && !game.steps[step - 1].after.clock.paused()) --step;
  return game.steps[step].stored;
}

// When a timeout may be held up. Being slow, being flooded and another game's
// trouble are no excuse.
Spans Excuses(const Scenario& scenario, const GameHistory& game,
              bool with_grace) {
  // A grace lasts as long as the failure, which several faults can make up.
  absl::Time first_down = absl::InfiniteFuture();
  for (const Fault& fault : scenario.faults) {
    if (TakesAServerDown(fault)) first_down = std::min(first_down, fault.start);
  }
  absl::Time first_failed = first_down;
  for (const GameHistory::Attempt& attempt : game.attempts) {
    if (attempt.failed) first_failed = std::min(first_failed, attempt.sent);
  }
  // A clock that was set forward makes an outage look longer.
  const absl::Duration longest =
      scenario.Has(kClockStep) ? Seconds(150) : absl::ZeroDuration();
  const auto after_grace = [&](absl::Time first, absl::Time end) {
    return with_grace ? end + std::max(end - first + Seconds(3), longest) : end;
  };
  Spans spans;
  for (const Fault& fault : scenario.faults) {
    if (fault.kind == kSlow ||
        fault.game.value_or(game.game_id) != game.game_id)
      continue;
    // Calls under way have to end, and the servers have to meet again.
    const absl::Duration to_meet = Seconds(4) + 5 * scenario.SlowestCall();
    const absl::Time start =
        fault.start - Seconds(1) - 2 * scenario.SlowestCall();
    spans.emplace_back(start, fault.end + to_meet);
    if (fault.kind == kClockStep && fault.amount > Seconds(0) &&
        scenario.shared && with_grace)
      spans.emplace_back(start, fault.end + to_meet + Seconds(15));
    if (!TakesAServerDown(fault)) continue;
    spans.emplace_back(start, after_grace(first_down, fault.end + to_meet));
    if (!scenario.shared) continue;
    // While no clock runs, the store is quiet, and a silence may go unnoticed
    // for up to 10 s.
    const absl::Time missed =
        std::clamp(RunsSince(game), fault.start, fault.start + Seconds(10));
    spans.emplace_back(
        start, missed + to_meet + (with_grace ? Seconds(15) : Seconds(0)));
  }
  for (const GameHistory::Attempt& attempt : game.attempts) {
    if (attempt.failed)
      spans.emplace_back(attempt.sent,
                         after_grace(first_failed, attempt.ended));
  }
  return spans;
}

absl::Duration AddedTime(const GameHistory::Step& step) {
  const auto* adjusted = std::get_if<event::ClockAdjusted>(&step.event.change);
  return adjusted != nullptr ? adjusted->time : absl::ZeroDuration();
}

// What the player to move had left just after the step.
absl::Duration TurnLeft(const GameHistory::Step& step) {
  GameClock clock = step.after.clock;
  clock.Resume(step.event.time);
  return *clock.Deadline() - step.event.time;
}

}  // namespace

std::string CheckAdjustments(const GameHistory& game) {
  for (size_t i = 1; i < game.steps.size(); ++i) {
    const GameHistory::Step& before = game.steps[i - 1];
    const GameHistory::Step& step = game.steps[i];
    const bool paused = before.after.clock.paused();
    if (!std::holds_alternative<event::ClockAdjusted>(step.event.change)) {
      if (paused)
        return absl::StrCat("version ", i + 1, " came during a pause");
      continue;
    }
    const absl::Duration used =
        TurnLeft(before) + AddedTime(step) - TurnLeft(step);
    const absl::Duration most =
        paused ? absl::ZeroDuration() : step.event.time - before.event.time;
    if (used < absl::ZeroDuration() || used > most)
      return absl::StrCat("version ", i + 1, " cost the player ", used);
  }
  return "";
}

std::string CheckTimeUsed(const GameHistory& game) {
  std::array<absl::Duration, 2> spent;
  for (const GameHistory::Step& step : game.steps) {
    const GameState& state = step.after;
    if (AddedTime(step) > absl::ZeroDuration()) {
      const auto& added = std::get<event::ClockAdjusted>(step.event.change);
      spent.at(state.SeatOf(added.player_id)->index()) -= added.time;
    }
    const auto* moved = std::get_if<event::Moved>(&step.event.change);
    if (moved == nullptr) continue;
    const Seat seat = *step.event.seat;
    spent.at(seat.index()) += moved->time_used.value();
    const auto left = state.clock.TimeLeft(seat, step.event.time);
    if (*moved->time_used < absl::ZeroDuration() ||
        (left &&
         *left + spent.at(seat.index()) != state.settings().clock.total))
      return absl::StrCat("version ", state.version, " used ",
                          *moved->time_used);
  }
  return "";
}

std::string CheckFairness(const Scenario& scenario, const GameHistory& game) {
  for (size_t i = 1; i < game.steps.size(); ++i) {
    for (const Seat seat : game.steps[i].after.seats()) {
      const auto left = [&](const GameHistory::Step& step) {
        return step.after.clock.TimeLeft(seat, step.event.time);
      };
      if (left(game.steps[i]) >
          left(game.steps[i - 1]).value_or(absl::ZeroDuration()) +
              AddedTime(game.steps[i]))
        return absl::StrCat("version ", i + 1, " added to a player's time");
    }
  }
  const std::optional<LastTurn> turn = LastTurn::Of(game);
  if (!turn) return "";
  // A clock that is started by a slow write starts when that write is answered.
  const bool slow = AddedTime(turn->first) == absl::ZeroDuration() &&
                    turn->first.answered - turn->first.arrived > Seconds(1.01);
  const absl::Time began = slow ? turn->first.answered : turn->first.arrived;
  const bool moved = turn->number < game.wanted.size() &&
                     game.wanted[turn->number] < turn->lost;

  // Each end of an outage is known only to within a heartbeat.
  absl::Duration margin = absl::Milliseconds(10);
  Spans down;
  for (const Fault& fault : scenario.faults) {
    if (fault.kind == kClockStep)
      margin += Seconds(0.5) + scenario.SlowestCall();
    if (!fault.silences() || !fault.Overlaps(turn->first.arrived, turn->lost))
      continue;
    margin += Seconds(1) + scenario.SlowestCall();
    if (!fault.server) down.emplace_back(fault.start, fault.end);
  }
  const absl::Duration left =
      turn->allowed -
      Outside(down, began, moved ? game.wanted[turn->number] : turn->lost);
  if (left <= margin) return "";
  return absl::StrCat(moved ? "moved" : "lost", " with ", left, " left");
}

std::string CheckTimeoutFires(const Scenario& scenario,
                              const GameHistory& game) {
  const std::optional<LastTurn> turn = LastTurn::Of(game);
  if (!turn) return "it never ended";
  const int64_t events = std::ssize(game.steps) - turn->first.after.version;
  const int64_t refusals =
      scenario.max_queued_writes < 10
          ? std::ranges::count(game.attempts, true,
                               &GameHistory::Attempt::failed)
          : 0;
  if (events > 2 + 2 * std::ssize(scenario.faults) + refusals)
    return absl::StrCat("its last turn took ", events, " events");
  const absl::Duration late =
      Outside(Excuses(scenario, game, /*with_grace=*/true),
              std::max(turn->first.answered, turn->first.stored), turn->lost) -
      turn->allowed;
  return late <= LatenessBound(scenario) ? ""
                                         : absl::StrCat("lost ", late, " late");
}

std::string CheckDeadlineIsTrue(const Scenario& scenario,
                                const GameHistory& game) {
  const std::optional<LastTurn> turn = LastTurn::Of(game);
  if (!turn) return "";
  // By then every server has heard of every outage.
  const absl::Duration to_hear = Seconds(1) + 3 * scenario.SlowestCall();
  absl::Time calm = turn->first.answered + to_hear;
  for (const auto& [start, end] :
       Excuses(scenario, game, /*with_grace=*/false)) {
    if (start < turn->lost) calm = std::max(calm, end + to_hear);
  }
  for (const GameHistory::Sight& sight : game.sights) {
    if (sight.time < calm || sight.acted_version != turn->first.after.version)
      continue;
    const absl::Duration late = turn->lost - (sight.time + sight.left);
    const absl::Duration overdue = std::max(-sight.left, absl::ZeroDuration());
    const absl::Duration skew = scenario.Has(kClockStep)
                                    ? Seconds(1) + scenario.SlowestCall()
                                    : absl::Milliseconds(10);
    if (late < -skew || late - overdue > LatenessBound(scenario))
      return absl::StrCat("at ", sight.time - Timeline::kStart, " it showed ",
                          sight.left, " left, which was wrong by ", late);
  }
  return "";
}

}  // namespace tictactoe::test
