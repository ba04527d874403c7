// Makes calls with the C++ library. ../driver.py describes the input and the
// output.

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>

#include "absl/log/check.h"
#include "absl/strings/strip.h"
#include "client/client.h"
#include "google/protobuf/util/json_util.h"

namespace tictactoe {
namespace {

using google::protobuf::Message;

// One line of the input.
struct Call {
  std::string number, method, json;

  template <typename Request>
  Request Parse() const {
    Request request;
    CHECK_OK(google::protobuf::util::JsonStringToMessage(json, &request));
    return request;
  }

  void Say(std::string_view kind, const Message& message) const {
    std::string text;
    CHECK_OK(google::protobuf::util::MessageToJsonString(message, &text));
    static std::mutex mu;
    const std::scoped_lock lock(mu);
    std::cout << number << ' ' << kind << ' ' << text << '\n' << std::flush;
  }

  void End(const absl::Status& status) const {
    v1::Refusal refusal;
    refusal.set_code(status.raw_code());
    refusal.set_message(status.message());
    if (const v1::Reason reason = client::ReasonOf(status))
      refusal.set_reason(absl::StripPrefix(v1::Reason_Name(reason), "REASON_"));
    for (const char* name : {"next_player_id", "version"}) {
      if (const auto fact = client::FactOf(status, name))
        (*refusal.mutable_facts())[name] = *fact;
    }
    Say("end", refusal);
  }

  template <typename Response>
  void End(const absl::StatusOr<Response>& reply) const {
    if (reply.ok()) Say("message", *reply);
    End(reply.status());
  }
};

void Make(const client::Client& client, const Call& call) {
  const auto say = [&](const Message& message) {
    call.Say("message", message);
    return true;
  };
#define UNARY(Name)         \
  if (call.method == #Name) \
    call.End(client.Name(call.Parse<v1::Name##Request>()));
#define STREAM(Name)        \
  if (call.method == #Name) \
    call.End(client.Name(call.Parse<v1::Name##Request>(), say));
#include "tictactoe/v1/rpcs.inc"
  if (call.method == "FollowResults")
    call.End(client.FollowResults(call.Parse<v1::ListResultsRequest>(), say));
  if (call.method == "FollowEvents")
    call.End(client.FollowEvents(call.Parse<v1::ListEventsRequest>(), say));
}

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void Serve() {
  const auto client = client::Client::Create(
      {.server = Setting("SERVER"),
       .credential = Setting("TOKEN"),
       .ca_file = Setting("CA_FILE"),
       .cert_file = Setting("CERT_FILE"),
       .key_file = Setting("KEY_FILE"),
       .deadline = absl::Seconds(std::stoi(Setting("TIMEOUT")))});
  CHECK_OK(client.status());
  std::cout << "ready\n" << std::flush;
  // Reading must not flush the output, which the calls' threads are writing.
  std::cin.tie(nullptr);
  for (Call call;
       std::getline(std::cin >> call.number >> call.method, call.json);) {
    std::thread(Make, *client, call).detach();
  }
}

}  // namespace
}  // namespace tictactoe

int main() {
  tictactoe::Serve();
  // Watches may still be running.
  std::_Exit(EXIT_SUCCESS);
}
