#include "service/api/handlers.h"

namespace tictactoe {

Handlers::Answer Handlers::Handle(Context /*context*/,
                                  const v1::ListEventsRequest& /*request*/,
                                  v1::ListEventsResponse& /*response*/) {
  co_return absl::UnimplementedError("the feed of events is not built yet");
}

}  // namespace tictactoe
