#include "service/server/flags.h"

#include <algorithm>
#include <vector>

#include "base/status_macros.h"
#include "service/async/cpu.h"
#include "service/live/time/outages.h"
#include "service/server/flag_set.h"

namespace tictactoe {
namespace {

constexpr char kUsage[] =
    R"(The referee for tic-tac-toe and its relatives, as a gRPC service.

  server [FLAGS]                                       serve
  server backup --store=sqlite:PATH --to=FILE          also while it is served
  server copy --store=sqlite:PATH --to=postgresql://…  move to PostgreSQL

A flag can also come from the environment, as TICTACTOE_LISTEN for --listen. The
command line and --flagfile override the environment, and the last value wins.)";

void AddOptions(FlagSet& flags, Options& to) {
  flags.Add("listen", to.listen, "HOST:PORT to serve on; port 0 picks one");
  flags.Add("store", to.store,
            "memory, sqlite:PATH or postgresql://...; by default SQLite in "
            "$XDG_STATE_HOME/tictactoe/games.db");
  flags.Add("to", to.to,
            "The new file for backup; the postgresql:// URL for copy");
  flags.Add("api_keys_file", to.api_keys_file,
            "Require a key from this file, which has \"name key\" or \"name "
            "key read-only\" on each line");
  flags.Add("tls_cert_file", to.tls.cert,
            "Serve TLS with this PEM certificate chain");
  flags.Add("tls_key_file", to.tls.key, "The certificate's PEM key");
  flags.Add("tls_client_ca_file", to.tls.client_ca,
            "Require client certificates from this PEM authority");
  flags.Add("allow_unauthenticated", to.allow_unauthenticated,
            "Listen beyond loopback without API keys or client certificates");
  flags.Add(
      "drain_delay", to.drain_delay,
      "After SIGTERM, keep serving this long while health says NOT_SERVING");
  flags.Add("metrics_listen", to.metrics_listen,
            "HOST:PORT to serve Prometheus' /metrics on, and /health");
  flags.Add("log_format", to.log_format, "text or json");
  flags.Add("log_calls", to.log_calls, "Log a line for every call");
  flags.Add("manual_time", to.manual_time,
            "For your tests: time moves only by TestService.AdvanceTime, and "
            "nothing is deleted "
            "unless a retention is given. It needs --store=memory");
  flags.Add("max_games", to.max_games,
            "Games that the memory store holds before it refuses new ones");
}

void AddLimits(FlagSet& flags, Limits& to) {
  constexpr absl::Duration kMoment = absl::Nanoseconds(1);
  flags.Add("retention", to.retention,
            "Delete games untouched for this long, such as 30d; 0 is never. "
            "For the memory store the default is 24h");
  flags.Add(
      "event_retention", to.event_retention,
      "Keep the feed of events, and the request ids of deleted games, for "
      "this long; 0 is for ever. For the memory store the default is 24h");
  flags.Add("max_connection_age", to.max_connection_age,
            "Have a client connect afresh after about this long, so that it "
            "finds new servers; 0 is never");
  flags.Add(
      "reconnect_grace", to.reconnect_grace,
      "The longest that clocks stand still after an outage, while clients "
      "reconnect; 0 gives them no time",
      absl::ZeroDuration(), kLongestGrace);
  flags.Add("max_loaded_games", to.max_loaded_games,
            "Idle games kept loaded in front of the store. For the memory "
            "store, from which loading is cheap, the default is 4096",
            /*least=*/0);
  flags.Add("unload_after", to.unload_after,
            "Unload a game after it was idle for one to two times this long",
            kMoment);
  flags.Add("max_queued_writes", to.max_queued_writes,
            "Writes that may wait for the store");
  flags.Add("max_events_per_game", to.max_events_per_game,
            "Events after which a game refuses undos, offers and leaving");
  flags.Add("max_calls", to.max_calls,
            "Calls under way, apart from those that wait");
  flags.Add("max_watchers", to.max_watchers, "Open watches");
  flags.Add("max_waiting_moves", to.max_waiting_moves,
            "Moves under way with wait_for_bots");
  flags.Add(
      "max_calls_per_seat", to.max_calls_per_seat,
      "Calls under way with all the tokens of one player, and as many watches");
  flags.Add("max_streams_per_connection", to.max_streams_per_connection,
            "Calls and watches on one connection, beyond which a client queues "
            "them; 0 leaves room for all that the other caps allow",
            /*least=*/0);
  flags.Add("max_searches", to.max_searches, "Analyses running or waiting");
  flags.Add("search_threads", to.search_threads,
            "Searches that run at once for BEST bots, and as many for analyses",
            /*least=*/1, /*most=*/1024);
  flags.Add("bot_think_time", to.bot_think_time,
            "How long a BEST bot may think; less while people queue for it",
            kMoment);
  flags.Add("max_analysis_time", to.max_analysis_time,
            "The cap on Analyze's time_limit", kMoment);
}

// What one flag's type and range cannot say.
absl::Status Check(const Options& options) {
  if (options.command.empty() != options.to.empty()) {
    return absl::InvalidArgumentError(
        "backup and copy need --to, and only they take it");
  }
  if (options.manual_time && options.store != "memory")
    return absl::InvalidArgumentError("--manual_time needs --store=memory");
  if (options.log_format != "text" && options.log_format != "json")
    return absl::InvalidArgumentError("--log_format must be text or json");
  if (options.tls.cert.empty() != options.tls.key.empty() ||
      (options.tls.cert.empty() && !options.tls.client_ca.empty())) {
    return absl::InvalidArgumentError(
        "TLS needs both --tls_cert_file and --tls_key_file");
  }
  if (const absl::Duration age = options.limits.max_connection_age;
      age != absl::ZeroDuration() &&
      (age < absl::Seconds(1) || age > absl::Hours(480))) {
    return absl::InvalidArgumentError(
        "--max_connection_age must be 0, or 1s to 480h");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Options> ParseOptions(int argc, char** argv) {
  Options options;
  Limits& limits = options.limits;
  limits.search_threads = std::max(1, UsableCores() / 2);
  limits.retention = absl::ZeroDuration();  // As a flag, never is 0.
  FlagSet flags(kUsage);
  AddOptions(flags, options);
  AddLimits(flags, limits);
  ASSIGN_OR_RETURN(const std::vector<std::string> words,
                   flags.Parse(argc, argv));

  if (words.size() == 1 && (words[0] == "backup" || words[0] == "copy")) {
    options.command = words[0];
  } else if (!words.empty()) {
    // The word is not quoted: it may be a URL with a password.
    return absl::InvalidArgumentError(
        "the only commands are backup and copy; see --help");
  }
  if (options.store == "memory") {
    const absl::Duration usual = absl::Hours(options.manual_time ? 0 : 24);
    if (!flags.Given("retention")) limits.retention = usual;
    if (!flags.Given("event_retention")) limits.event_retention = usual;
    if (!flags.Given("max_loaded_games")) limits.max_loaded_games = 4096;
  }
  for (absl::Duration* time : {&limits.retention, &limits.event_retention}) {
    if (*time == absl::ZeroDuration()) *time = absl::InfiniteDuration();
  }
  RETURN_IF_ERROR(Check(options));
  return options;
}

}  // namespace tictactoe
