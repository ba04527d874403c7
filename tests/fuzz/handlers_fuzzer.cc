// Sends the handlers a run of requests that parse. Nothing may crash or fail a
// check, every error has a documented reason, and every stored game replays.

#include <fuzzer/FuzzedDataProvider.h>

#include "absl/log/check.h"
#include "service/api/handlers.h"
#include "service/referee/refusal.h"
#include "service/store/memory/store.h"

namespace tictactoe {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Mostly small values and a few names, so that requests meet each other's
// games.
int64_t Number(FuzzedDataProvider& data) {
  const int byte = data.ConsumeIntegral<uint8_t>();
  return byte < 240 ? byte % 6
                    : data.ConsumeIntegral<int64_t>() >> (byte - 240) * 4;
}

std::string Name(FuzzedDataProvider& data, std::string_view field) {
  if (data.ConsumeIntegral<uint8_t>() >= 250) {
    std::string text = data.ConsumeRandomLengthString(140);
    for (char& c : text) c &= 0x7f;
    return text;
  }
  if (field == "player_id")
    return data.PickValueInArray({"X", "O", "bot2", "ann"});
  return data.PickValueInArray({"g", "m", "m:1", "m:2"});
}

void Fill(FuzzedDataProvider& data, Message& message) {
  const auto* reflection = message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const bool usual =
        field->name() == "game_id" || field->name() == "player_id";
    if (data.ConsumeBool() == usual) continue;
    if (field->is_map()) {
      Fill(data, *reflection->AddMessage(&message, field));
    } else if (field->is_repeated()) {
      for (int count = data.ConsumeIntegralInRange(1, 9); count > 0; --count) {
        Fill(data, *reflection->AddMessage(&message, field));
      }
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      Fill(data, *reflection->MutableMessage(&message, field));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      reflection->SetString(&message, field, Name(data, field->name()));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_BOOL) {
      reflection->SetBool(&message, field, true);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
      reflection->SetInt64(&message, field, Number(data));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT32) {
      reflection->SetInt32(&message, field, static_cast<int32_t>(Number(data)));
    } else {
      reflection->SetEnumValue(&message, field,
                               static_cast<int32_t>(Number(data)));
    }
  }
}

// A watch's reader that takes one message and leaves.
template <typename Response>
struct Glance final : Stream<Response> {
  void Open() override {}
  Task<bool> Send(std::unique_ptr<Response> /*message*/) override {
    co_return false;
  }
};

template <typename Request, typename Response>
void Send(FuzzedDataProvider& data, Handlers& handlers) {
  Request request;
  Fill(data, request);
  Call call;
  Response response;
  absl::Status status;
  TaskGroup group;
  group.Spawn([](Task<absl::Status> answer, absl::Status& kept) -> Task<> {
    kept = co_await answer;
  }(handlers.Serve(call, request, response), status));
  // With nothing to tell, a watch would wait for ever.
  if (!std::is_base_of_v<Message, Response> || requires { request.wait(); })
    call.caller.Leave();
  group.Join();
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  CHECK(status.ok() || absl::IsCancelled(status) ||
        v1::Reason_Parse(absl::StrCat("REASON_", ReasonOf(status)), &reason))
      << status;
  CHECK_LT(status.message().size(), 2000);
}

#define UNARY(Name) Send<v1::Name##Request, v1::Name##Response>,
#define STREAM(Name) Send<v1::Name##Request, Glance<v1::Name##Response>>,
constexpr std::array kRpcs = {
#include "tictactoe/v1/rpcs.inc"
};
#undef UNARY
#undef STREAM

void Run(FuzzedDataProvider& data) {
  std::atomic<int64_t> millis = 1'800'000'000'000;
  const std::unique_ptr<Store> store = NewMemoryStore(20);
  const Limits limits = {.max_loaded_games = data.ConsumeBool() ? 0 : 1000,
                         .max_events_per_game = 30,
                         .bot_think_time = absl::Milliseconds(1),
                         .max_analysis_time = absl::Milliseconds(1),
                         .retention = absl::Seconds(100)};
  Clock clock([&] { return absl::FromUnixMillis(millis); });
  LiveService live(*store, clock, limits);
  Gate gate(store->secret(), [&] { return live.uptime.Now(); }, limits);
  Handlers handlers(live, gate);
  while (data.remaining_bytes() > 0) {
    data.PickValueInArray(kRpcs)(data, handlers);
    const int pause = data.ConsumeIntegral<uint8_t>();
    // Mostly with heartbeats, and now and then as an outage.
    const int64_t step = pause % 4 == 0 ? 60'000 : 500;
    for (int64_t left = (pause - 200) * 1000; left > 0; left -= step) {
      millis += step;
      live.uptime.Tick();
    }
    if (pause % 8 == 7) live.deadlines.Sweep();
    if (pause == 255) live.Expire();
  }
  const auto games = Wait(store->List({.limit = 20}));
  for (const StoredGame& game : games->games) CHECK_OK(GameLog::Replay(game));
}

}  // namespace
}  // namespace tictactoe

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  FuzzedDataProvider data(bytes, size);
  tictactoe::Run(data);
  return 0;
}
