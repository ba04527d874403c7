#ifndef SERVICE_GRPC_CONNECTION_H_
#define SERVICE_GRPC_CONNECTION_H_

#include <grpc/event_engine/event_engine.h>

#include <memory>
#include <optional>

#include "service/grpc/stream_limiter.h"
#include "service/grpc/tls.h"

namespace tictactoe {

using EventEngine = grpc_event_engine::experimental::EventEngine;

// What gRPC reads and writes in place of an accepted socket: the same bytes,
// through `tls` if there is any, and past a StreamLimiter. What has been read
// is charged to `memory`.
std::unique_ptr<EventEngine::Endpoint> NewConnection(
    std::unique_ptr<EventEngine::Endpoint> socket,
    std::optional<TlsSession> tls,
    std::shared_ptr<StreamLimiter::Budget> budget,
    grpc_event_engine::experimental::MemoryAllocator memory);

}  // namespace tictactoe

#endif  // SERVICE_GRPC_CONNECTION_H_
