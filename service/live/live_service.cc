#include "service/live/live_service.h"

#include <future>

#include "absl/time/clock.h"
#include "service/live/removal/deletes.h"
#include "service/referee/refusal.h"

namespace tictactoe {

LiveService::LiveService(Store& store, Clock& clock, const Limits& limits)
    : uptime(store, clock, limits.reconnect_grace),
      access(store, clock),
      keeper(store, uptime, access, limits),
      lists(store, access),
      openings(store, access),
      analyses(limits),
      bot_turns(keeper, store, uptime, limits),
      deadlines(keeper, store, uptime),
      changes(store.notices(), keeper.registry(), access),
      feeds(store, changes, access),
      store_(store),
      clock_(clock),
      limits_(limits) {
  if (clock.manual()) time_thread_.emplace("manual-time", 1);
  keeper.AddListener(bot_turns);
  keeper.AddListener(deadlines);
  uptime.Listen([this](auto outages) { changes.HearOf(outages); });
  access.Listen([this] { changes.WakeAll(); });
  uptime.Tick();
  uptime.Join();
}

LiveService::~LiveService() {
  // Stop everything that calls the listeners before any listener is destroyed.
  Stop();
  const bool started = !chores_.empty();
  chores_.clear();
  uptime.Join();
  deadlines.Stop();
  bot_turns.Join();
  if (started) uptime.SignOff();
}

void LiveService::Start() {
  const auto every = [&](absl::Duration pause, const char* name, auto chore) {
    chores_.emplace_back(name, absl::ZeroDuration(), [=] {
      chore();
      return pause;
    });
  };
  every(kHeartbeatInterval, "heartbeats", [this] { uptime.Tick(); });
  deadlines.Start();
  every(absl::Milliseconds(500), "bot-adopter", [this] { bot_turns.Adopt(); });
  every(limits_.unload_after, "unloader",
        [this] { keeper.registry().UnloadIdle(); });
  if (store_.shared()) {
    every(absl::Milliseconds(250), "revocations",
          [this] { Wait(access.Refresh()).IgnoreError(); });
    // Number the feed steadily, so that no reader waits for a large backlog.
    every(absl::Seconds(1), "numberer",
          [this] { Wait(store_.NumberFeed()).IgnoreError(); });
  }
  every(absl::Seconds(1), "retention", [this] { Expire(); });
}

void LiveService::Expire() {
  const absl::Time now = uptime.Now();
  if (limits_.retention != absl::InfiniteDuration())
    ExpireGames(keeper, store_, now - limits_.retention, stopping_);
  for (bool more = limits_.event_retention != absl::InfiniteDuration();
       more && !stopping_;)
    more = Wait(store_.Forget(now - limits_.event_retention)).value_or(false);
}

Task<absl::Status> LiveService::AdvanceTime(absl::Duration time) {
  co_await time_thread_->Enter();
  // A thread that is running a coroutine cannot Wait for another.
  co_return std::async(std::launch::async, [&] {
    return StepThrough(time);
  }).get();
}

absl::Status LiveService::StepThrough(absl::Duration time) {
  constexpr absl::Time kYear9000 = absl::FromUnixSeconds(221'845'392'000);
  const absl::Time end = clock_.Now() + time;
  if (end > kYear9000)
    return InvalidField("duration", "would lead past the year 9000");
  while (!stopping_) {
    if (bot_turns.owes_people()) {
      absl::SleepFor(absl::Milliseconds(1));
      continue;
    }
    const std::vector<SortKey> next = Wait(store_.Due({}, 1)).value();
    if (next.empty() || next[0].time > end) {
      clock_.AtLeast(end);
      Expire();
      changes.WakeAll();  // Tokens may have expired.
      return absl::OkStatus();
    }
    clock_.AtLeast(next[0].time);
    // A game whose clock an overload has stopped is due again when that ends.
    const absl::Time again = Wait(keeper.CheckClock(next[0].game_id))
                                 .value_or(absl::InfiniteFuture());
    if (again != absl::InfiniteFuture()) clock_.AtLeast(again);
  }
  return ShuttingDown();
}

void LiveService::Stop() {
  stopping_ = true;
  changes.Stop();
  analyses.Stop();
  bot_turns.Stop();
  uptime.Stop();
}

}  // namespace tictactoe
