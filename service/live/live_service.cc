#include "service/live/live_service.h"

#include "service/live/removal/deletes.h"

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
      limits_(limits) {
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

void LiveService::Stop() {
  stopping_ = true;
  changes.Stop();
  analyses.Stop();
  bot_turns.Stop();
  uptime.Stop();
}

}  // namespace tictactoe
