#ifndef SERVICE_GRPC_SERVICE_H_
#define SERVICE_GRPC_SERVICE_H_

#include <memory>

#include "service/api/handlers.h"
#include "service/grpc/server.h"

namespace grpc {
class Service;
}

namespace tictactoe {

// GameService on gRPC's callback API: carries each call to the handlers, and
// their answer back.
std::unique_ptr<grpc::Service> NewGrpcService(Handlers& handlers,
                                              CallObserver observer);

// TestService likewise. Its calls are neither logged nor counted.
std::unique_ptr<grpc::Service> NewTestService(Handlers& handlers);

}  // namespace tictactoe

#endif  // SERVICE_GRPC_SERVICE_H_
