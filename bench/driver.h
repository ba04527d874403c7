#ifndef BENCH_DRIVER_H_
#define BENCH_DRIVER_H_

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::bench {

// Makes calls over real gRPC in lanes, each of which waits for its last reply
// before its next call, and times them.
class Driver {
 public:
  using Stub = v1::GameService::Stub;

  struct Call {
    virtual ~Call() = default;
    virtual void Check() const = 0;

    grpc::ClientContext context;
    grpc::Status status;
    int64_t index = 0;
    std::chrono::steady_clock::time_point due;
  };

  // Starts the call with that index, through Start.
  using Script = std::function<void(int64_t index)>;

  // Lanes are spread over the servers, and stay with theirs unless they `hop`.
  Driver(const std::vector<std::string>& servers, bool hop);

  // Call `i` goes to lane `i % lanes`. With a rate, it is due at `i / rate`,
  // and its latency counts from then, however late it is sent. Returns the
  // latencies in microseconds, sorted.
  std::vector<double> Run(int64_t calls, int lanes, double rate,
                          const Script& script);

  // `check` is given the status and the response.
  template <typename Request, typename Response, typename Checker>
  void Start(int64_t index,
             std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (
                 Stub::*method)(grpc::ClientContext*, const Request&,
                                grpc::CompletionQueue*),
             const Request& request, Checker check,
             const std::string& token = "") {
    struct Typed final : Call {
      explicit Typed(Checker given) : checker(std::move(given)) {}
      void Check() const override { checker(status, response); }
      Checker checker;
      Response response;
    };
    auto* call = new Typed(std::move(check));
    call->index = index;
    call->due = DueTime(index);
    call->context.set_deadline(std::chrono::system_clock::now() + timeout_);
    if (!token.empty())
      call->context.AddMetadata("authorization", "Bearer " + token);
    Stub& stub =
        *stubs_[(index % lanes_ + (hop_ ? index / lanes_ : 0)) % stubs_.size()];
    (stub.*method)(&call->context, request, &queue_)
        ->Finish(&call->response, &call->status, static_cast<Call*>(call));
  }

  void set_timeout(std::chrono::seconds timeout) { timeout_ = timeout; }

 private:
  std::chrono::steady_clock::time_point DueTime(int64_t index) const;

  const bool hop_;
  std::vector<std::unique_ptr<Stub>> stubs_;
  grpc::CompletionQueue queue_;
  std::chrono::seconds timeout_{60};
  int lanes_ = 1;
  double rate_ = 0;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace tictactoe::bench

#endif  // BENCH_DRIVER_H_
