#ifndef SERVICE_SERVER_METRICS_H_
#define SERVICE_SERVER_METRICS_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace tictactoe {

// The server's Prometheus metrics. Labels are only ever names of ours, so their
// number is bounded. Thread-safe.
class Metrics {
 public:
  struct Gauge {
    std::string name;
    std::string help;
    std::function<int()> read;
  };

  Metrics();
  ~Metrics();

  // `method` is the RPC's index in the service.
  void CountCall(int method, const absl::Status& status, absl::Duration took);
  void CountCommit(int writes, absl::Duration took);

  // In Prometheus' text format, with the gauges as they are now.
  std::string Text(const std::vector<Gauge>& gauges) const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace tictactoe

#endif  // SERVICE_SERVER_METRICS_H_
