#ifndef SERVICE_GRPC_ENGINE_H_
#define SERVICE_GRPC_ENGINE_H_

#include <memory>

#include "service/grpc/connection.h"

namespace tictactoe {

// gRPC's own EventEngine, except that each socket that it accepts goes through
// NewConnection. `tls` may be null.
std::shared_ptr<EventEngine> NewEngine(
    std::shared_ptr<TlsServer> tls,
    std::shared_ptr<StreamLimiter::Budget> budget);

}  // namespace tictactoe

#endif  // SERVICE_GRPC_ENGINE_H_
