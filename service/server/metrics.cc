#include "service/server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <utility>

#include "prometheus/text_serializer.h"
#include "service/server/call_log.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {
namespace {

prometheus::Histogram::BucketBoundaries Seconds() {
  return {1e-4,  2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01,
          0.025, 0.05,   0.1,  0.25, 1,      2.5,  10};
}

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

std::string Metrics::Text(const std::vector<Gauge>& gauges) const {
  std::vector<prometheus::MetricFamily> families =
      families_->registry->Collect();
  for (const Gauge& gauge : gauges) {
    prometheus::ClientMetric metric;
    metric.gauge.value = gauge.read();
    families.push_back({"tictactoe_" + gauge.name,
                        gauge.help,
                        prometheus::MetricType::Gauge,
                        {metric}});
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace tictactoe
