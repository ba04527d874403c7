#include <openssl/crypto.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <thread>

#include "absl/log/log.h"
#include "base/logging.h"
#include "service/api/handlers.h"
#include "service/async/clock.h"
#include "service/grpc/server.h"
#include "service/server/call_log.h"
#include "service/server/flags.h"
#include "service/server/http_server.h"
#include "service/server/key_file.h"
#include "service/server/metrics.h"
#include "service/server/stores.h"

namespace tictactoe {
namespace {

std::vector<Metrics::Gauge> GaugesOf(LiveService& live, const Gate& gate,
                                     const Store& store) {
  return {{"live_games", "Games loaded in memory.",
           [&] { return live.keeper.registry().size(); }},
          {"watchers", "Open watches.", [&] { return gate.watchers(); }},
          {"waiting_moves", "Moves under way with wait_for_bots.",
           [&] { return gate.waiting_moves(); }},
          {"calls_in_flight", "Other calls under way.",
           [&] { return gate.calls(); }},
          {"queued_writes", "Writes waiting for their game or for the store.",
           [&] { return live.keeper.queued_writes(); }},
          {"searches", "Analyses running or waiting.",
           [&] { return live.analyses.size(); }},
          {"bot_turns", "Bots' turns running or waiting.",
           [&] { return live.bot_turns.size(); }},
          {"last_outage_timestamp_seconds", "When the last outage ended.",
           [&] { return absl::ToUnixSeconds(live.uptime.LastOutage()); }},
          {"last_loss_timestamp_seconds",
           "When the database was last found to have lost commits.",
           [&] { return absl::ToUnixSeconds(store.last_loss()); }},
          {"store_healthy", "1 while the store works.",
           [&] { return store.healthy() ? 1 : 0; }}};
}

HttpServer::Pages PagesOf(const Metrics& metrics,
                          std::vector<Metrics::Gauge> gauges,
                          const GrpcServer& server) {
  using Page = HttpServer::Page;
  return {{"/metrics",
           [&metrics, gauges = std::move(gauges)] {
             return Page{200, metrics.Text(gauges)};
           }},
          {"/health", [&server] {
             return server.serving() ? Page{200, "SERVING\n"}
                                     : Page{503, "NOT_SERVING\n"};
           }}};
}

CallObserver ObserverOfCalls(const Options& options, Metrics& metrics) {
  return [&](const EndedCall& call) {
    if (!options.metrics_listen.empty())
      metrics.CountCall(call.method.index(), call.status, call.took);
    if (options.log_calls) LogCall(call);
  };
}

// Must come before the first thread starts, since threads inherit the mask.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Opening a store can wait for a long migration. That is one transaction, so
// the process may simply end. This does so at a signal, until the thread is
// destroyed.
std::jthread ExitAtASignal(const sigset_t& signals) {
  return std::jthread([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const timespec pause = absl::ToTimespec(absl::Milliseconds(10));
      const int signal = sigtimedwait(&signals, nullptr, &pause);
      if (signal != SIGINT && signal != SIGTERM) continue;
      LOG(INFO) << "stopping before the store was open";
      _exit(EXIT_SUCCESS);
    }
  });
}

// Keeps the health service true to the store until it is time to stop: at
// Ctrl-C, at a second SIGTERM, or --drain_delay after the first.
void RunUntilStopped(const sigset_t& signals, const Options& options,
                     const Store& store, FileWatcher* key_watcher,
                     GrpcServer& server) {
  std::optional<absl::Time> drained;
  while (!drained || SteadyNow() < *drained) {
    const timespec pause = absl::ToTimespec(absl::Milliseconds(100));
    const int signal = sigtimedwait(&signals, nullptr, &pause);
    if (signal == SIGINT || (signal == SIGTERM && drained)) return;
    if (signal == SIGTERM) {
      LOG_IF(INFO, options.drain_delay > absl::ZeroDuration())
          << "draining for " << options.drain_delay;
      drained = SteadyNow() + options.drain_delay;
    }
    if (signal == SIGHUP && key_watcher != nullptr) key_watcher->ReadNow();
    server.SetServing(store.healthy() && !drained);
  }
}

absl::Status Serve(const Options& options) {
  const sigset_t signals = BlockSignals();
  ASSIGN_OR_RETURN(const ListenAddress address,
                   ListenAddress::Check(options.listen));
  if (!address.loopback && options.api_keys_file.empty() &&
      options.tls.client_ca.empty() && !options.allow_unauthenticated) {
    return absl::InvalidArgumentError(
        "anyone who can reach " + options.listen +
        " could play for any player: set --api_keys_file (or the variable "
        "TICTACTOE_API_KEYS_FILE) or --tls_client_ca_file, or pass "
        "--allow_unauthenticated if that is meant");
  }
  std::optional<KeyFile> key_file;
  if (!options.api_keys_file.empty()) {
    ASSIGN_OR_RETURN(key_file, KeyFile::Read(options.api_keys_file));
  }

  Metrics metrics;
  std::string where;
  std::jthread until_open = ExitAtASignal(signals);
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Store> store,
      OpenStore(options, std::bind_front(&Metrics::CountCommit, &metrics),
                where));
  until_open = {};
  if (options.manual_time) store->clock().MakeManual();
  LiveService live(*store, store->clock(), options.limits);
  live.keeper.AddListener(metrics);
  Gate gate(
      store->secret(), [&] { return store->clock().Now(); }, options.limits);
  std::unique_ptr<FileWatcher> key_watcher;
  if (key_file) {
    key_watcher = key_file->Watch([&](ApiKeys keys) {
      gate.SetKeys(std::move(keys));
      live.changes.WakeAll();  // Ends the watches of keys that were taken out.
    });
  }
  Handlers handlers(live, gate);

  std::optional<ListenAddress> http_address;
  if (!options.metrics_listen.empty()) {
    ASSIGN_OR_RETURN(http_address,
                     ListenAddress::Check(options.metrics_listen));
  }
  ASSIGN_OR_RETURN(
      const std::unique_ptr<GrpcServer> server,
      GrpcServer::Start(address, options.tls, options.limits, handlers,
                        ObserverOfCalls(options, metrics)));
  server->SetServing(store->healthy());
  std::unique_ptr<HttpServer> http;
  if (http_address) {
    ASSIGN_OR_RETURN(
        http, HttpServer::Start(
                  *http_address,
                  PagesOf(metrics, GaugesOf(live, gate, *store), *server)));
  }
  live.Start();
  LOG(INFO) << "games are kept in " << where;
  LOG_IF(INFO, http) << "metrics on http://" << http_address->host << ":"
                     << http->port() << "/metrics";
  std::cout << "listening on " << address.host << ":" << server->port() << '\n'
            << std::flush;

  RunUntilStopped(signals, options, *store, key_watcher.get(), *server);
  LOG(INFO) << "stopping";
  server->SetServing(false);
  live.Stop();
  // The destructors do the rest, in this order: calls, games, the store.
  return absl::OkStatus();
}

void PrepareProcess() {
  // The host's openssl.cnf was written for the host's OpenSSL, and can stop
  // ours from starting. OpenSSL must not clean up at exit, because gRPC's
  // threads outlive main.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT,
                      nullptr);
  // A closed pipe or a file at its size limit is an error to handle.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Each connection is a descriptor, and the usual soft limit is 1,024.
  if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

absl::Status Run(int argc, char** argv) {
  // Under `bazel run`, paths still mean what they meant in the user's shell.
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (folder != nullptr && chdir(folder) != 0)
    return absl::ErrnoToStatus(errno, folder);
  ASSIGN_OR_RETURN(const Options options, ParseOptions(argc, argv));
  StartLogging(/*as_json=*/options.log_format == "json");
  PrepareProcess();
  if (options.command == "backup") return RunBackup(options);
  if (options.command == "copy") return RunCopy(options);
  return Serve(options);
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) {
  const absl::Status status = tictactoe::Run(argc, argv);
  if (status.ok()) return EXIT_SUCCESS;
  std::cerr << "ERROR: " << status.message() << '\n';
  return EXIT_FAILURE;
}
