#include "base/text_file.h"
#include "service/api/auth/api_keys.h"
#include "service/api/auth/seat_token.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

using testing::HasSubstr;

absl::StatusOr<ApiKeys> Parse(std::string_view text) {
  return ApiKeys::Parse(DecodeLines(text).value());
}

TEST(ApiKeysTest, ReadsCommentsAndEveryLineEnding) {
  const auto keys =
      Parse("\xEF\xBB\xBFweb k#1 # ours\r\n\r\n# none\r  chat\tk2\nweb k3");
  ASSERT_OK(keys);
  EXPECT_EQ(keys->Find("k#1")->name, "web");
  EXPECT_EQ(keys->Find("k2")->name, "chat");
  EXPECT_EQ(keys->Find("k3")->name, "web");
  EXPECT_EQ(keys->Find("k"), nullptr);
  EXPECT_EQ(keys->Find(""), nullptr);
}

TEST(ApiKeysTest, ABadFileNamesTheLineAndNotTheKey) {
  for (const char* text :
       {"a b\nsecret", "a b\nc secret more", "a secret\nb secret",
        "a b\nsecret read-only", "a b\nc secret readonly", "a b\nc secreté"}) {
    EXPECT_THAT(
        Said(Parse(text)),
        testing::AllOf(HasSubstr("line 2"), testing::Not(HasSubstr("secret"))));
  }
}

TEST(SeatTokenTest, ReadsBackOnlyWhenUnchangedAndUnderItsSecret) {
  const Grant plain = {Scope::kMatch, UidOf("uid"), "final", "Ann Lee"};
  EXPECT_EQ(ReadSeatToken(SignSeatToken(plain, "secret"), "secret"), plain);
  const Grant wide = {
      Scope::kLabel, {}, "spring cup", "Ann Lee", absl::FromUnixSeconds(9),
      1000};
  EXPECT_EQ(ReadSeatToken(SignSeatToken(wide, "secret"), "secret"), wide);
  const Grant grant = {Scope::kMatch,
                       UidOf("u\tid"),
                       "final",
                       "",
                       absl::FromUnixSeconds(9),
                       1,
                       2,
                       -3};
  const std::string token = SignSeatToken(grant, "secret");
  EXPECT_EQ(ReadSeatToken(token, "secret"), grant);
  EXPECT_FALSE(ReadSeatToken(token, "another"));
  for (size_t at = 0; at < token.size(); ++at) {
    std::string changed = token;
    changed[at] = changed[at] == 'A' ? 'B' : 'A';
    EXPECT_FALSE(ReadSeatToken(changed, "secret")) << at;
    EXPECT_FALSE(ReadSeatToken(token.substr(0, at), "secret")) << at;
  }
}

}  // namespace
}  // namespace tictactoe::test
