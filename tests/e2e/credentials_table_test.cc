// Every RPC with every kind of credential, inside and outside its scope. The
// table of what is allowed is the one in docs/credentials.md.

#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "grpcpp/create_channel.h"
#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::test {
namespace {

// A request is about this match and its first round, or this player and label.
struct Subject {
  std::string match_id;
  std::string player_id;
  std::string label;
};

template <typename Request>
Request RequestAbout(const Subject& subject) {
  Request request;
  if constexpr (requires { request.game_id(); })
    request.set_game_id(subject.match_id + ":1");
  if constexpr (requires { request.match_id(); })
    request.set_match_id(subject.match_id);
  if constexpr (requires { request.player_id(); })
    request.set_player_id(subject.player_id);
  if constexpr (requires { request.label(); }) request.set_label(subject.label);
  if constexpr (requires { request.offer_version(); })
    request.set_offer_version(1);
  if constexpr (requires { request.col(); }) request.set_col(0);
  return request;
}

using Stub = v1::GameService::Stub;
using Rpc =
    std::function<grpc::Status(Stub&, grpc::ClientContext&, const Subject&)>;

template <typename Response>
grpc::Status Glance(grpc::ClientContext& context,
                    grpc::ClientReader<Response>& stream) {
  if (Response first; stream.Read(&first)) context.TryCancel();
  return stream.Finish();
}

#define UNARY(Name)                                                       \
  {#Name,                                                                 \
   [](Stub& stub, grpc::ClientContext& context, const Subject& subject) { \
     v1::Name##Response response;                                         \
     return stub.Name(&context, RequestAbout<v1::Name##Request>(subject), \
                      &response);                                         \
   }},
#define STREAM(Name)                                                      \
  {#Name,                                                                 \
   [](Stub& stub, grpc::ClientContext& context, const Subject& subject) { \
     return Glance(                                                       \
         context,                                                         \
         *stub.Name(&context, RequestAbout<v1::Name##Request>(subject))); \
   }},
std::map<std::string, Rpc> AllRpcs() {
  return {
#include "tictactoe/v1/rpcs.inc"
  };
}
#undef UNARY
#undef STREAM

// The cells of the manual's row for that RPC, after the first.
std::vector<std::string> RowOf(const std::string& rpc) {
  const std::string page = ReadFile("docs/credentials.md");
  for (const std::string_view line : absl::StrSplit(page, '\n')) {
    std::vector<std::string> cells =
        absl::StrSplit(line, '|', absl::SkipEmpty());
    if (line.starts_with("|") && absl::StrContains(cells[0], "`" + rpc + "`"))
      return {cells.begin() + 1, cells.end()};
  }
  return {};
}

struct Kind {
  int column;
  std::string scope;  // Of GetSeatToken. "game" and "match" are the subject's.
  bool spectator = false;
};

class CredentialsTableTest : public testing::TestWithParam<std::string> {
 protected:
  static std::string KeyFile() {
    std::string path = TempPath("keys");
    WriteFile(path,
              "backend key-that-may-write\nstatistics key-that-may-only-read "
              "read-only\n");
    return path;
  }

  Subject Create(const std::string& player_id, const std::string& label) {
    Subject subject = {client::NewRequestId(), player_id, label};
    EXPECT_OK(backend_.CreateMatch(Text("match_id: '", subject.match_id,
                                        "' rounds: 3 label: '", label,
                                        "' players: [{ player_id: '", player_id,
                                        "' }, { player_id: 'bob' }]")));
    return subject;
  }

  std::string TokenFor(const Kind& kind, const Subject& subject) {
    v1::GetSeatTokenRequest request =
        Text("ttl { seconds: 600 } ",
             kind.spectator ? "spectator: true" : "player_id: 'ann'");
    if (kind.scope == "game") request.set_game_id(subject.match_id + ":1");
    if (kind.scope == "match") request.set_match_id(subject.match_id);
    if (kind.scope == "label") request.set_label(subject.label);
    request.set_all_games(kind.scope == "all");
    return backend_.GetSeatToken(request).value().seat_token();
  }

  // The whole refusal if it is one of the credential, and otherwise "admitted".
  std::string Try(const Rpc& rpc, const std::string& credential,
                  const Subject& subject) {
    grpc::ClientContext context;
    if (!credential.empty())
      context.AddMetadata("authorization", "Bearer " + credential);
    const grpc::Status status = rpc(*stub_, context, subject);
    const bool refused = status.error_code() == grpc::PERMISSION_DENIED ||
                         status.error_code() == grpc::UNAUTHENTICATED;
    return refused ? status.error_message() + status.error_details()
                   : "admitted";
  }

  void CheckToken(const std::string& name, const Rpc& rpc, const Kind& kind,
                  bool allowed) {
    SCOPED_TRACE(kind.scope + (kind.spectator ? " spectator" : " player"));
    const Subject own = Create("ann", "cup");
    const std::string token = TokenFor(kind, own);
    const std::string missing = Try(rpc, token, {"missing", "cat", "none"});
    EXPECT_THAT(missing, testing::StartsWith("WRONG_SEAT"));
    EXPECT_EQ(Try(rpc, token, theirs_), missing);
    const bool is_list = name.starts_with("List") || name == "WatchGames";
    if (!is_list) {
      // In another's game the token's own player is asked about, too.
      const std::string as_self = Try(rpc, token, {"missing", "ann", "none"});
      EXPECT_THAT(as_self, testing::StartsWith("WRONG_SEAT"));
      EXPECT_EQ(Try(rpc, token, {theirs_.match_id, "ann", "other"}), as_self);
      if (!kind.spectator)
        EXPECT_EQ(Try(rpc, token, {theirs_in_cup_.match_id, "ann", "cup"}),
                  as_self);
    }
    if (kind.scope != "all")
      EXPECT_THAT(Try(rpc, token, own_elsewhere_),
                  testing::StartsWith("WRONG_SEAT"));
    const bool inside = name != "GetMatch" || kind.scope != "game";
    EXPECT_THAT(
        Try(rpc, token, own),
        testing::StartsWith(allowed && inside ? "admitted" : "WRONG_SEAT"));
  }

  Server server_{
      {"--store=" + NewStore(GetParam()), "--api_keys_file=" + KeyFile()}};
  const client::Client backend_ =
      Connect(server_.address(), {.credential = "key-that-may-write"});
  const std::unique_ptr<Stub> stub_ =
      v1::GameService::NewStub(grpc::CreateChannel(
          server_.address(), grpc::InsecureChannelCredentials()));
  const Subject theirs_ = Create("cat", "other");
  const Subject theirs_in_cup_ = Create("cat", "cup");
  const Subject own_elsewhere_ = Create("ann", "other");
};

TEST_P(CredentialsTableTest, EveryRpcDoesWhatTheManualSays) {
  const std::vector<Kind> kinds = {
      {1, "game"},       {1, "match"},       {2, "label"},      {2, "all"},
      {3, "game", true}, {3, "match", true}, {4, "label", true}};
  for (const auto& [name, rpc] : AllRpcs()) {
    SCOPED_TRACE(name);
    const std::vector<std::string> row = RowOf(name);
    ASSERT_EQ(row.size(), 5) << "docs/credentials.md needs a row for it";
    const Subject subject = Create("ann", "cup");
    for (const char* unknown : {"", "no-such-key"})
      EXPECT_THAT(Try(rpc, unknown, subject),
                  testing::StartsWith("BAD_CREDENTIALS"));
    EXPECT_THAT(
        Try(rpc, "key-that-may-only-read", subject),
        testing::StartsWith(row[0] == " Yes " ? "admitted" : "READ_ONLY"));
    EXPECT_EQ(Try(rpc, "key-that-may-write", subject), "admitted");
    for (const Kind& kind : kinds)
      CheckToken(name, rpc, kind, row[kind.column] == " Yes ");
  }
}

INSTANTIATE_TEST_SUITE_P(All, CredentialsTableTest,
                         testing::Values("memory", "postgres"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tictactoe::test
