#include "service/grpc/connection.h"

#include <grpc/event_engine/slice_buffer.h>

#include <string>
#include <utility>

#include "service/async/mutex.h"

namespace tictactoe {
namespace {

using grpc_event_engine::experimental::GetDefaultEventEngine;
using grpc_event_engine::experimental::MemoryAllocator;
using grpc_event_engine::experimental::Slice;
using grpc_event_engine::experimental::SliceBuffer;
using Endpoint = EventEngine::Endpoint;
using Callback = absl::AnyInvocable<void(absl::Status)>;

std::string Take(SliceBuffer& buffer) {
  std::string bytes(buffer.Length(), '\0');
  buffer.MoveFirstNBytesIntoBuffer(bytes.size(), bytes.data());
  return bytes;
}

// As an Endpoint does, Read and Write return true if they are done at once, and
// otherwise call back later. A pending one keeps this alive.
class Wire : public std::enable_shared_from_this<Wire> {
 public:
  Wire(std::unique_ptr<Endpoint> socket, std::optional<TlsSession> tls,
       std::shared_ptr<StreamLimiter::Budget> budget, MemoryAllocator memory)
      : socket_(std::move(socket)),
        tls_(std::move(tls)),
        shaking_hands_(tls_.has_value()),
        limiter_(std::move(budget)),
        memory_(std::move(memory)) {}

  bool Read(Callback on_read, SliceBuffer& buffer) {
    MutexLock lock(mu_);
    on_read_ = std::move(on_read);
    reading_ = &buffer;
    return Receive();
  }

  bool Write(Callback on_written, SliceBuffer& data) {
    std::string bytes = Take(data);
    MutexLock lock(mu_);
    limiter_.ToClient(bytes);
    if (tls_) {
      tls_->Encrypt(bytes);
      // gRPC would not close a connection while a write waited for a handshake.
      if (shaking_hands_) return true;
      bytes = tls_->TakeOutput();
    }
    data.Append(Slice::FromCopiedString(std::move(bytes)));
    return socket_->Write(std::move(on_written), &data, {});
  }

  // Fails what is pending.
  void Close() {
    std::unique_ptr<Endpoint> socket;  // Closed after the lock is released.
    MutexLock lock(mu_);
    socket.swap(socket_);
    failure_ = absl::UnavailableError("the connection is closed");
  }

 private:
  // Goes on until there are bytes for gRPC, or the socket has to be waited for.
  bool Receive() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    do {
      std::string bytes = Take(from_socket_);
      if (tls_ && failure_.ok())
        failure_ = tls_->Decrypt(std::exchange(bytes, {}), plain_);
      if (shaking_hands_ && socket_ != nullptr && !SendHandshake())
        return false;
      if (tls_) bytes = std::exchange(plain_, {});
      limiter_.FromClient(bytes);
      if (!bytes.empty()) {
        grpc_slice slice = memory_.MakeSlice(bytes.size());
        bytes.copy(reinterpret_cast<char*>(GRPC_SLICE_START_PTR(slice)),
                   bytes.size());
        reading_->Clear();
        reading_->Append(Slice(slice));
        return true;
      }
      if (!failure_.ok()) {
        GetDefaultEventEngine()->Run(
            [go_on = GoOn(), failure = failure_]() mutable { go_on(failure); });
        return false;
      }
    } while (socket_->Read(GoOn(), &from_socket_, {}));
    return false;
  }

  // False while the socket is busy with it.
  bool SendHandshake() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mu_) {
    if (std::string bytes = tls_->TakeOutput(); !bytes.empty()) {
      to_socket_.Clear();
      to_socket_.Append(Slice::FromCopiedString(std::move(bytes)));
      if (!socket_->Write(GoOn(), &to_socket_, {})) return false;
    }
    shaking_hands_ = !tls_->established();
    return true;
  }

  // Takes a read up again after a wait.
  Callback GoOn() {
    return [self = shared_from_this()](absl::Status status) {
      Callback on_read;
      {
        MutexLock lock(self->mu_);
        if (status.ok() && !self->Receive()) return;
        on_read = std::move(self->on_read_);
      }
      on_read(std::move(status));
    };
  }

  Mutex mu_;
  std::unique_ptr<Endpoint> socket_ ABSL_GUARDED_BY(mu_);
  std::optional<TlsSession> tls_ ABSL_GUARDED_BY(mu_);
  bool shaking_hands_ ABSL_GUARDED_BY(mu_);
  StreamLimiter limiter_ ABSL_GUARDED_BY(mu_);
  MemoryAllocator memory_;
  absl::Status failure_ ABSL_GUARDED_BY(mu_);
  Callback on_read_ ABSL_GUARDED_BY(mu_);
  SliceBuffer* reading_ ABSL_GUARDED_BY(mu_) = nullptr;
  std::string plain_ ABSL_GUARDED_BY(mu_);
  SliceBuffer from_socket_;
  SliceBuffer to_socket_;
};

class Connection final : public Endpoint {
 public:
  Connection(const Endpoint& socket, std::shared_ptr<Wire> wire)
      : peer_(socket.GetPeerAddress()),
        local_(socket.GetLocalAddress()),
        wire_(std::move(wire)) {}
  ~Connection() override { wire_->Close(); }

  bool Read(Callback on_read, SliceBuffer* buffer, ReadArgs /*args*/) override {
    return wire_->Read(std::move(on_read), *buffer);
  }
  bool Write(Callback on_written, SliceBuffer* data,
             WriteArgs /*args*/) override {
    return wire_->Write(std::move(on_written), *data);
  }
  const EventEngine::ResolvedAddress& GetPeerAddress() const override {
    return peer_;
  }
  const EventEngine::ResolvedAddress& GetLocalAddress() const override {
    return local_;
  }
  std::shared_ptr<TelemetryInfo> GetTelemetryInfo() const override {
    return nullptr;
  }

 private:
  const EventEngine::ResolvedAddress peer_;
  const EventEngine::ResolvedAddress local_;
  const std::shared_ptr<Wire> wire_;
};

}  // namespace

std::unique_ptr<Endpoint> NewConnection(
    std::unique_ptr<Endpoint> socket, std::optional<TlsSession> tls,
    std::shared_ptr<StreamLimiter::Budget> budget, MemoryAllocator memory) {
  const Endpoint& addresses = *socket;
  return std::make_unique<Connection>(
      addresses, std::make_shared<Wire>(std::move(socket), std::move(tls),
                                        std::move(budget), std::move(memory)));
}

}  // namespace tictactoe
