// The container image, run from its own files by container.py.

#include <filesystem>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"

namespace tictactoe::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr char kImage[] = "packaging/tictactoe-image.tar";
constexpr char kKey[] = "0123456789abcdef";

Arguments Joined(Arguments first, const Arguments& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

Arguments Container(const Arguments& words) {
  return Joined({"python", "tests/interop/container.py"}, words);
}

// Where the image is unpacked, once for all the tests.
const std::string& Folder() {
  static const std::string kFolder = [] {
    const std::string folder = TempPath("image");
    const Finished load = RunToEnd(Container({"load", kImage, folder}));
    CHECK_EQ(load.code, 0) << load.err;
    return folder;
  }();
  return kFolder;
}

// The image's entry point, with an API key. `words` are as for container.py.
class Running {
 public:
  explicit Running(const Arguments& words = {"--"}) {
    fs::create_directory(secrets_);
    WriteFile(keys(), absl::StrCat("test ", kKey));
    process_.emplace(Container(
        Joined({"run", Folder(), "--ro-bind", secrets_, "/secrets", "--setenv",
                "TICTACTOE_API_KEYS_FILE", "/secrets/keys"},
               words)));
    CHECK(Eventually(
        [&] { return !process_->Running() || out().ends_with('\n'); }));
    CHECK(process_->Running()) << err();
    const pid_t outer = process_->pid();
    pid_ = absl::StripAsciiWhitespace(
        ReadFile(absl::StrCat("/proc/", outer, "/task/", outer, "/children")));
  }

  Finished Exec(const Arguments& command, std::string_view input = "") const {
    return RunToEnd(Container(Joined({"exec", Folder(), pid_}, command)),
                    input);
  }
  int Stop() {
    kill(std::stoi(pid_), SIGTERM);
    return process_->Wait();
  }
  std::string keys() const { return secrets_ + "/keys"; }
  std::string out() const { return process_->out(); }
  std::string err() const { return process_->err(); }

 private:
  const std::string secrets_ = TempPath("secrets");
  std::optional<Process> process_;
  std::string pid_;
};

TEST(ImageTest, IsSmallAndCarriesItsVersionAndLicences) {
  EXPECT_LT(fs::file_size(kImage), 50'000'000);
  const std::vector<std::string> version = absl::StrSplit(
      RunToEnd(Container({"run", Folder(), "--", "--version"})).out,
      absl::ByAnyChar(" \n"));
  const std::string config = ReadFile(Folder() + "/config.json");
  EXPECT_THAT(config, HasSubstr(R"(image.version": ")" + version.at(1) + '"'));
  EXPECT_THAT(config, HasSubstr(R"("User": "65534:65534")"));
  EXPECT_THAT(config, HasSubstr(R"("ExposedPorts": {"50051/tcp")"));

  const std::string listing = ReadFile(Folder() + "/listing");
  EXPECT_THAT(listing, HasSubstr("usr/local/share/tictactoe/LICENSE"));
  for (const char* part :
       {"sysroot", "ca-certificates", "libgrpc", "cli11", "cpp-httplib"})
    EXPECT_THAT(listing, ContainsRegex(absl::StrCat(part, "[^/]*/LICENSE")));
}

// container.py gives every file to the container's user, so look at the layer.
TEST(ImageTest, ItsUserCanReadEverythingAndOwnsOnlyTheVolume) {
  for (const std::string_view line : absl::StrSplit(
           ReadFile(Folder() + "/listing"), '\n', absl::SkipEmpty())) {
    EXPECT_THAT(std::string(line),
                ContainsRegex("^(.rwxr-xr-x|-rw-r--r--) 0/0 |"
                              "^drwxrwxrwt 0/0 .* tmp/$|"
                              "^drwxr-xr-x 65534/65534 .* data/$"));
    EXPECT_EQ(line.ends_with(" data/"), absl::StrContains(line, "65534/"));
  }
}

TEST(ImageTest, WithoutCredentialsItSaysWhatToSet) {
  const Finished run = RunToEnd(Container({"run", Folder(), "--"}));
  EXPECT_EQ(run.code, 1);
  EXPECT_THAT(run.err, HasSubstr("--api_keys_file"));
  EXPECT_THAT(run.err, HasSubstr("TICTACTOE_API_KEYS_FILE"));
}

TEST(ImageTest, AGameIsThereAfterARestartAndInABackup) {
  Running first;
  EXPECT_EQ(first.out(), "listening on 0.0.0.0:50051\n");
  ASSERT_EQ(first.Exec({"ttt", "--token", kKey, "new", "g"}).err, "");
  for (const char* cell : {"a1", "a2", "b1", "b2", "c1"})
    ASSERT_EQ(first.Exec({"ttt", "--token", kKey, "move", "g", cell}).err, "");
  EXPECT_EQ(first.Exec({"tictactoe-server", "backup", "--to=monday.db"}).err,
            "");
  EXPECT_THAT(first.Exec({"tictactoe-server", "backup", "--to=/tmp/x.db"}).err,
              HasSubstr("/tmp/x.db"))
      << "only the volume is writable";
  EXPECT_EQ(first.Stop(), 0);

  for (const Arguments& words :
       {Arguments{"--"}, {"--", "--store=sqlite:/data/monday.db"}}) {
    Running again(words);
    EXPECT_THAT(again.Exec({"ttt", "--token", kKey, "show", "g"}).out,
                HasSubstr("X wins."));
    EXPECT_EQ(again.Stop(), 0);
  }
}

TEST(ImageTest, AKeyThatIsReplacedInTheMountedFolderStopsWorking) {
  Running server;
  ASSERT_EQ(server.Exec({"ttt", "--token", kKey, "list"}).code, 0);
  ASSERT_EQ(RunToEnd({"sed", "-i", "s/0123/3210/", server.keys()}).code, 0);
  EXPECT_TRUE(Eventually([&] {
    return absl::StrContains(server.Exec({"ttt", "--token", kKey, "list"}).err,
                             "BAD_CREDENTIALS");
  }));
  EXPECT_EQ(server.Stop(), 0);
}

TEST(ImageTest, TheLogSaysThatAKeyFileMountedAloneWasReplaced) {
  const std::string keys = TempPath("keys");
  WriteFile(keys, absl::StrCat("test ", kKey));
  Running server({"--ro-bind", keys, "/keys", "--", "--api_keys_file=/keys"});
  ASSERT_EQ(RunToEnd({"sed", "-i", "s/0123/3210/", keys}).code, 0);
  EXPECT_TRUE(Eventually(
      [&] { return absl::StrContains(server.err(), "mount its folder"); }));
  EXPECT_EQ(server.Stop(), 0);
}

TEST(ImageTest, StartsWithTheFlagsAndMountsOfEachKubernetesManifest) {
  for (const char* name : {"sqlite", "postgres"}) {
    const std::string manifest = ReadFile(absl::StrCat(
        Folder(), "/root/usr/local/share/tictactoe/kubernetes/", name, ".yml"));
    Arguments words = {"--"};
    for (std::string_view line : absl::StrSplit(manifest, '\n')) {
      line = absl::StripAsciiWhitespace(line);
      if (line.starts_with("- --")) words.emplace_back(line.substr(2));
    }
    EXPECT_THAT(words, testing::Contains("--api_keys_file=/secrets/keys"));
    EXPECT_THAT(manifest, HasSubstr("mountPath: /secrets,"));
    Running server(words);
    EXPECT_EQ(server.out(), "listening on 0.0.0.0:50051\n");
    EXPECT_THAT(server.err(), HasSubstr("metrics on http://0.0.0.0:9090/"));
    // Without its secret for TICTACTOE_STORE, postgres.yml uses this file too.
    EXPECT_THAT(server.err(), HasSubstr("games are kept in /data/"));
    EXPECT_THAT(manifest, testing::AnyOf(HasSubstr("mountPath: /data "),
                                         HasSubstr("name: TICTACTOE_STORE")));
    EXPECT_EQ(server.Stop(), 0);
  }
}

// After a delete, a stop rewrites the store. Beyond what its cache holds,
// SQLite needs a temporary file for that.
TEST(ImageTest, ALargeStoreIsRewrittenWithNothingButTheVolumeToWriteIn) {
  const Arguments words = {"--", "--store=sqlite:/data/large.db"};
  ASSERT_EQ(Running(words).Stop(), 0);
  ASSERT_EQ(RunToEnd({"python", "-c", R"(
import sqlite3, sys
sqlite3.connect(sys.argv[1]).executescript('CREATE TABLE ballast AS SELECT zeroblob(40000000)')
)",
                      Folder() + "/data/large.db"})
                .err,
            "");
  Running server(words);
  for (const char* command : {"new", "delete"})
    ASSERT_EQ(server.Exec({"ttt", "--token", kKey, command, "g"}).err, "");
  EXPECT_EQ(server.Stop(), 0);
  EXPECT_THAT(server.err(), Not(HasSubstr("could not rewrite")));
}

TEST(ImageTest, ReachesPostgresByNameAndChecksItsCertificate) {
  const std::string cert = TempPath("db.crt");
  const std::string key = TempPath("db.key");
  ASSERT_EQ(RunToEnd({"openssl", "req", "-x509", "-newkey", "ed25519", "-noenc",
                      "-subj", "/CN=db", "-out", cert, "-keyout", key})
                .code,
            0);
  const Postgres postgres;
  postgres.Query("CREATE USER nobody SUPERUSER");
  postgres.Set("ssl_cert_file", cert);
  postgres.Set("ssl_key_file", key);
  postgres.Set("ssl", "on");
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  const Arguments flags = {
      "--share-net", "--", "--listen=" + address,
      absl::StrCat("--store=postgresql://db:", postgres.port(),
                   "/postgres?sslmode=verify-full&sslrootcert=system")};

  EXPECT_THAT(RunToEnd(Container(Joined({"run", Folder()}, flags))).err,
              HasSubstr("certificate verify failed"));
  EXPECT_THAT(ReadFile(Folder() + "/root/etc/ssl/cert.pem"),
              HasSubstr("BEGIN CERTIFICATE"));
  Running server(Joined({"--ro-bind", cert, "/etc/ssl/cert.pem"}, flags));
  EXPECT_EQ(
      server.Exec({"ttt", "--server", address, "--token", kKey, "new", "g"})
          .err,
      "");
  EXPECT_EQ(postgres.Query("SELECT game_id FROM tictactoe.games"), "g");
  EXPECT_EQ(server.Stop(), 0);
}

}  // namespace
}  // namespace tictactoe::test
