#ifndef SERVICE_LIVE_LIMITS_H_
#define SERVICE_LIVE_LIMITS_H_

#include "absl/time/time.h"

namespace tictactoe {

// Each is the flag of the same name; service/server/flags.cc says what they
// mean.
struct Limits {
  int max_loaded_games = 50'000;
  int max_queued_writes = 16'384;
  int max_events_per_game = 50'000;
  int max_calls = 2048;
  int max_calls_per_seat = 16;
  int max_watchers = 20'000;
  int max_waiting_moves = 10'000;
  int max_streams_per_connection = 0;
  int max_searches = 8;
  int search_threads = 1;
  absl::Duration bot_think_time = absl::Seconds(1);
  absl::Duration max_analysis_time = absl::Seconds(30);
  absl::Duration max_connection_age = absl::ZeroDuration();
  absl::Duration reconnect_grace = absl::Seconds(150);
  absl::Duration unload_after = absl::Minutes(5);
  absl::Duration retention = absl::InfiniteDuration();
  absl::Duration event_retention = absl::Hours(30 * 24);
};

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LIMITS_H_
