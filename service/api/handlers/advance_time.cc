#include "base/proto_time.h"
#include "service/api/handlers.h"
#include "service/referee/refusal.h"

namespace tictactoe {

Handlers::Answer Handlers::Handle(Context /*context*/,
                                  const v1::AdvanceTimeRequest& request,
                                  v1::AdvanceTimeResponse& /*response*/) {
  const absl::Duration time = DurationOf(request.duration());
  if (!request.has_duration() || time < absl::ZeroDuration() ||
      time > absl::Hours(100 * 366 * 24))
    co_return InvalidField("duration",
                           "is required, and must be from 0 to 100 years");
  co_return co_await live_.AdvanceTime(time);
}

}  // namespace tictactoe
