#include "service/grpc/engine.h"

#include <utility>

namespace tictactoe {
namespace {

using grpc_event_engine::experimental::CreateEventEngine;
using grpc_event_engine::experimental::EndpointConfig;
using grpc_event_engine::experimental::MemoryAllocator;
using grpc_event_engine::experimental::MemoryAllocatorFactory;

class Engine final : public EventEngine {
 public:
  Engine(std::shared_ptr<TlsServer> tls,
         std::shared_ptr<StreamLimiter::Budget> budget)
      : tls_(std::move(tls)), budget_(std::move(budget)) {}

  absl::StatusOr<std::unique_ptr<Listener>> CreateListener(
      Listener::AcceptCallback on_accept,
      absl::AnyInvocable<void(absl::Status)> on_shutdown,
      const EndpointConfig& config,
      std::unique_ptr<MemoryAllocatorFactory> allocators) override {
    // The listener owns the factory, and accepts nothing once it has gone.
    auto wrap =
        [this, &factory = *allocators, on_accept = std::move(on_accept)](
            std::unique_ptr<Endpoint> socket, MemoryAllocator memory) mutable {
          on_accept(NewConnection(
                        std::move(socket),
                        tls_ ? std::optional(tls_->NewSession()) : std::nullopt,
                        budget_, factory.CreateMemoryAllocator("connection")),
                    std::move(memory));
        };
    return real_->CreateListener(std::move(wrap), std::move(on_shutdown),
                                 config, std::move(allocators));
  }

  ConnectionHandle Connect(OnConnectCallback on_connect,
                           const ResolvedAddress& address,
                           const EndpointConfig& config, MemoryAllocator memory,
                           Duration timeout) override {
    return real_->Connect(std::move(on_connect), address, config,
                          std::move(memory), timeout);
  }
  bool CancelConnect(ConnectionHandle handle) override {
    return real_->CancelConnect(handle);
  }
  bool IsWorkerThread() override { return real_->IsWorkerThread(); }
  absl::StatusOr<std::unique_ptr<DNSResolver>> GetDNSResolver(
      const DNSResolver::ResolverOptions& options) override {
    return real_->GetDNSResolver(options);
  }
  void Run(Closure* closure) override { real_->Run(closure); }
  void Run(absl::AnyInvocable<void()> closure) override {
    real_->Run(std::move(closure));
  }
  TaskHandle RunAfter(Duration when, Closure* closure) override {
    return real_->RunAfter(when, closure);
  }
  TaskHandle RunAfter(Duration when,
                      absl::AnyInvocable<void()> closure) override {
    return real_->RunAfter(when, std::move(closure));
  }
  bool Cancel(TaskHandle handle) override { return real_->Cancel(handle); }

 private:
  const std::shared_ptr<TlsServer> tls_;
  const std::shared_ptr<StreamLimiter::Budget> budget_;
  const std::shared_ptr<EventEngine> real_ = CreateEventEngine();
};

}  // namespace

std::shared_ptr<EventEngine> NewEngine(
    std::shared_ptr<TlsServer> tls,
    std::shared_ptr<StreamLimiter::Budget> budget) {
  return std::make_shared<Engine>(std::move(tls), std::move(budget));
}

}  // namespace tictactoe
