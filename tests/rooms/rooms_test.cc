// Holds every #include to the arrows of docs/design.md. Bazel's visibility
// cannot: a file may include whatever its dependencies depend on.

#include <filesystem>
#include <map>
#include <regex>
#include <set>

#include "base/text_file.h"
#include "tests/support/expect.h"

namespace tictactoe::test {
namespace {

const std::string kLive =
    "THREADS|base/|engine/|service/(async|referee)/|service/store/"
    "(store|heartbeat).h";
const std::string kKeeper = R"(|service/live/(log/)?\w+\.h)";

// What each folder may include beside its own files, as patterns. A folder that
// is not listed belongs to the one above it.
const std::map<std::string, std::string> kRooms = {
    {"base/", "unicode/|openssl/"},
    {"engine/", ""},
    {"engine/bot/", "engine/"},
    {"service/async/", "THREADS"},
    {"service/referee/", "base/status_macros.h|engine/"},
    {"service/store/",
     "THREADS|base/|service/async/|service/referee/"
     "(uid|listing).h|sqlite3.h|libpq"},
    {"service/live/", kLive + "|service/live/(log/|time/uptime.h)"},
    {"service/live/log/", kLive},
    {"service/live/quick_match/", kLive + kKeeper},
    {"service/live/removal/", kLive + kKeeper},
    {"service/live/bots/", kLive + kKeeper},
    {"service/live/following/", kLive + kKeeper},
    {"service/live/time/", kLive + kKeeper},
    {"service/live/live_service", kLive + "|service/live/"},
    {"service/api/",
     "THREADS|base/|engine/|service/(async|live|referee)/|PROTOBUF|openssl/"},
    {"service/grpc/",
     "THREADS|base/|service/(api|async)/|service/live/limits.h|service/referee/"
     "refusal.h|PROTOBUF|GRPC|openssl/"},
    {"service/server/",
     "THREADS|base/|service/|PROTOBUF|prometheus/|httplib.h|CLI/|openssl/"
     "crypto.h"},
    {"client/", "THREADS|base/|PROTOBUF|GRPC"},
    {"client/cli/records/", "base/|engine/|re2/"},
    {"client/cli/",
     "THREADS|base/|engine/|client/|PROTOBUF|CLI/|histedit.h|openssl/"
     "crypto.h|service/referee/"
     "|service/api/(parse_settings|render).h"}};

// Any file may include these, apart from what stands for THREADS.
const std::regex kCommon(
    R"([a-z_]+$|absl/|(sys/\w+|netinet/in|arpa/inet|fcntl|netdb|poll|pthread|sched|unistd)\.h)");
const std::regex kThreads(
    "(atomic|condition_variable|coroutine|mutex|shared_mutex|thread)$|absl/"
    "synchronization/");

std::string RoomOf(const std::string& path) {
  std::string room;
  for (const auto& [folder, allowed] : kRooms) {
    if (path.starts_with(folder)) room = folder;
  }
  return room;
}

bool MayInclude(const std::string& file, const std::string& header) {
  const auto starts = [](const std::string& name, const std::regex& pattern) {
    return std::regex_search(name, pattern,
                             std::regex_constants::match_continuous);
  };
  std::string kind = header;
  if (header.starts_with("tictactoe/") || header.starts_with("google/"))
    kind = "PROTOBUF";
  if (header.starts_with("grpc") || header.ends_with(".grpc.pb.h"))
    kind = "GRPC";
  if (starts(header, kThreads)) kind = "THREADS";
  if (RoomOf(header) == RoomOf(file)) return true;
  if (starts(header, kCommon) && !starts(header, kThreads)) return true;
  const std::string& allowed = kRooms.at(RoomOf(file));
  return !allowed.empty() && starts(kind, std::regex(allowed));
}

TEST(RoomsTest, TheRulesRefuseWhatTheDesignForbids) {
  for (const char* header : {"service/store/store.h", "service/async/task.h",
                             "mutex", "coroutine", "tictactoe/v1/game.pb.h"}) {
    EXPECT_FALSE(MayInclude("service/referee/referee.cc", header)) << header;
  }
  EXPECT_FALSE(MayInclude("service/api/handlers.cc", "service/store/store.h"));
  EXPECT_FALSE(MayInclude("service/api/handlers.cc", "grpcpp/grpcpp.h"));
  EXPECT_FALSE(
      MayInclude("service/live/keeper.cc", "service/store/sqlite/store.h"));
  for (const char* file :
       {"service/live/keeper.cc", "service/live/bots/bot_turns.cc"})
    EXPECT_FALSE(MayInclude(file, "service/live/following/watch.h")) << file;
  EXPECT_FALSE(MayInclude("engine/game.cc", "engine/bot/bot.h"));
}

TEST(RoomsTest, EveryIncludeFollowsTheArrows) {
  const std::regex include(R"(#include [<"](.*)[>"].*)");
  std::set<std::string> seen;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(".")) {
    const std::string file = entry.path().string().substr(2);
    if (!file.ends_with(".cc") && !file.ends_with(".h")) continue;
    ASSERT_NE(RoomOf(file), "") << file << " is in no room";
    seen.insert(RoomOf(file));
    const std::vector<std::string> lines = ReadLines(file).value();
    for (const std::string& line : lines) {
      if (std::smatch match; std::regex_match(line, match, include)) {
        EXPECT_TRUE(MayInclude(file, match[1])) << file << ": " << line;
      }
    }
  }
  EXPECT_EQ(seen.size(), kRooms.size());
}

}  // namespace
}  // namespace tictactoe::test
