// Carries out the plans of features.py in C++.
//
//   cpp_driver ADDRESS library|stub

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <ctime>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/log/check.h"
#include "client/client.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe {
namespace {

using google::protobuf::util::JsonStringToMessage;
using google::protobuf::util::MessageToJsonString;
using Plan = google::protobuf::Struct;
using Stub = v1::GameService::Stub;

template <typename Request, typename Call>
void Time(const Plan& plan, Call call) {
  std::vector<Request> requests;
  for (const auto& given : plan.fields().at("requests").list_value().values()) {
    std::string json;
    CHECK_OK(MessageToJsonString(given, &json));
    CHECK_OK(JsonStringToMessage(json, &requests.emplace_back()));
  }
  const std::clock_t before = std::clock();
  for (Request& request : requests) call(request);
  std::cout << "{\"cpu\": "
            << static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC
            << "}\n"
            << std::flush;
}

int MessagesOf(const Plan& plan) {
  return static_cast<int>(plan.fields().at("messages").number_value());
}

template <typename Request, typename Response>
void Unary(const Plan& plan, Stub& stub,
           grpc::Status (Stub::*rpc)(grpc::ClientContext*, const Request&,
                                     Response*)) {
  Time<Request>(plan, [&](Request& request) {
    if constexpr (std::is_same_v<Request, v1::BatchMoveRequest>) {
      for (v1::MoveRequest& move : *request.mutable_moves())
        move.set_request_id(client::NewRequestId());
    } else if constexpr (requires { request.request_id(); }) {
      request.set_request_id(client::NewRequestId());
    }
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() +
                         std::chrono::seconds(10));
    Response response;
    CHECK((stub.*rpc)(&context, request, &response).ok());
  });
}

template <typename Request, typename Response>
void Stream(const Plan& plan, Stub& stub,
            std::unique_ptr<grpc::ClientReader<Response>> (Stub::*rpc)(
                grpc::ClientContext*, const Request&)) {
  Time<Request>(plan, [&](const Request& request) {
    grpc::ClientContext context;
    const auto stream = (stub.*rpc)(&context, request);
    Response message;
    for (int left = MessagesOf(plan); left > 0; --left)
      CHECK(stream->Read(&message));
    context.TryCancel();
    stream->Finish();
  });
}

void Run(const Plan& plan, Stub& stub) {
  const std::string& method = plan.fields().at("method").string_value();
#define UNARY(Name) \
  if (method == #Name) Unary(plan, stub, &Stub::Name);
#define STREAM(Name) \
  if (method == #Name) Stream(plan, stub, &Stub::Name);
#include "tictactoe/v1/rpcs.inc"
}

#undef UNARY
#undef STREAM

void Run(const Plan& plan, const client::Client& client) {
  const std::string& method = plan.fields().at("method").string_value();
#define UNARY(Name)                                    \
  if (method == #Name)                                 \
    Time<v1::Name##Request>(plan, [&](auto& request) { \
      CHECK_OK(client.Name(std::move(request)));       \
    });
#define STREAM(Name)                                                           \
  if (method == #Name)                                                         \
    Time<v1::Name##Request>(plan, [&](auto& request) {                         \
      int left = MessagesOf(plan);                                             \
      CHECK_OK(client.Name(request, [&](const auto&) { return --left > 0; })); \
    });
#include "tictactoe/v1/rpcs.inc"
}

void Serve(const std::string& address, bool is_library) {
  const auto client = client::Client::Create({.server = address});
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  Stub stub(grpc::CreateCustomChannel(
      address, grpc::InsecureChannelCredentials(), arguments));
  for (std::string line; std::getline(std::cin, line);) {
    Plan plan;
    CHECK_OK(JsonStringToMessage(line, &plan));
    is_library ? Run(plan, client.value()) : Run(plan, stub);
  }
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) {
  CHECK_EQ(argc, 3);
  tictactoe::Serve(argv[1], argv[2] == std::string_view("library"));
}
