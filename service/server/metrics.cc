#include "service/server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <exception>
#include <utility>

#include "absl/strings/str_replace.h"
#include "service/server/call_log.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {
namespace {

prometheus::Histogram::BucketBoundaries Seconds() {
  return {1e-4,  2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01,
          0.025, 0.05,   0.1,  0.25, 1,      2.5,  10};
}

class Gauges final : public prometheus::Collectable {
 public:
  explicit Gauges(std::vector<Metrics::Gauge> gauges)
      : gauges_(std::move(gauges)) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families;
    for (const Metrics::Gauge& gauge : gauges_) {
      prometheus::ClientMetric metric;
      metric.gauge.value = gauge.read();
      families.push_back({"tictactoe_" + gauge.name,
                          gauge.help,
                          prometheus::MetricType::Gauge,
                          {metric}});
    }
    return families;
  }

 private:
  std::vector<Metrics::Gauge> gauges_;
};

}  // namespace

struct Metrics::Families {
  struct Method {
    std::string name;
    prometheus::Counter& successes;
    prometheus::Histogram& seconds;
  };

  prometheus::Family<prometheus::Histogram>& Histograms(
      const std::string& name, const std::string& help) const {
    return prometheus::BuildHistogram()
        .Name("tictactoe_" + name)
        .Help(help)
        .Register(*registry);
  }

  std::shared_ptr<prometheus::Registry> registry =
      std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& calls =
      prometheus::BuildCounter()
          .Name("tictactoe_calls_total")
          .Help("Calls that have ended.")
          .Register(*registry);
  prometheus::Family<prometheus::Histogram>& call_seconds =
      Histograms("call_seconds", "Time from a call's arrival to its end.");
  prometheus::Histogram& commit_seconds =
      Histograms("commit_seconds", "Time that a group commit took.")
          .Add({}, Seconds());
  prometheus::Histogram& commit_writes =
      Histograms("commit_writes", "Writes in a group commit.")
          .Add({}, prometheus::Histogram::BucketBoundaries{
                       1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096});
  std::vector<Method> methods;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {
  const auto* service = v1::MoveRequest::descriptor()->file()->service(0);
  for (int method = 0; method < service->method_count(); ++method) {
    const std::string name(service->method(method)->name());
    families_->methods.push_back(
        {name, families_->calls.Add({{"method", name}, {"reason", "OK"}}),
         families_->call_seconds.Add({{"method", name}}, Seconds())});
  }
}

Metrics::~Metrics() = default;

void Metrics::CountCall(int method, const absl::Status& status,
                        absl::Duration took) {
  const Families::Method& counted = families_->methods[method];
  counted.seconds.Observe(absl::ToDoubleSeconds(took));
  if (status.ok()) {
    counted.successes.Increment();
    return;
  }

  families_->calls
      .Add({{"method", counted.name}, {"reason", OutcomeOf(status)}})
      .Increment();
}

void Metrics::CountCommit(int writes, absl::Duration took) {
  families_->commit_writes.Observe(writes);
  families_->commit_seconds.Observe(absl::ToDoubleSeconds(took));
}

absl::StatusOr<Metrics::Endpoint> Metrics::Serve(const std::string& address,
                                                 std::vector<Gauge> gauges) {
  struct Server {
    std::shared_ptr<Gauges> gauges;
    prometheus::Exposer exposer;
  };
  // The library reports a port in use only by throwing.
  try {
    const std::shared_ptr<Server> server(
        new Server{std::make_shared<Gauges>(std::move(gauges)),
                   prometheus::Exposer(absl::StrReplaceAll(
                       address, {{"localhost:", "127.0.0.1:"}}))});
    server->exposer.RegisterCollectable(families_->registry);
    server->exposer.RegisterCollectable(server->gauges);
    return Endpoint{server->exposer.GetListeningPorts().front(), server};
  } catch (const std::exception&) {
    return absl::UnavailableError(
        "cannot serve metrics on " + address +
        ": the address is in use, or not this machine's");
  }
}

}  // namespace tictactoe
