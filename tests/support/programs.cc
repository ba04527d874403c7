#include "tests/support/programs.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tictactoe::test {

Server::Server(Arguments flags, std::string binary)
    : command_(std::move(flags)),
      address_(absl::StrCat("127.0.0.1:", FreePort())) {
  command_.insert(command_.begin(),
                  {std::move(binary), "--listen=" + address_});
  Start();
}

Server::~Server() {
  // It may have been killed on purpose, but must not have failed by itself.
  const int code = process_->Stop();
  CHECK(code == 0 || code == 128 + SIGKILL) << code << "\n" << process_->err();
}

void Server::Start() {
  process_.emplace(command_);
  CHECK(Eventually(
      [&] { return !process_->Running() || process_->out().ends_with('\n'); }));
  CHECK_EQ(process_->out(), "listening on " + address_ + "\n")
      << process_->err();
}

bool IsServing(const Server& server, const std::string& service) {
  return absl::StrContains(
      RunToEnd({"grpcurl", "-plaintext", "-d",
                R"({"service":")" + service + R"("})", server.address(),
                "grpc.health.v1.Health/Check"})
          .out,
      "\"SERVING\"");
}

void Postgres::Crash() {
  if (process_) process_->Stop(SIGQUIT);
}

void Postgres::Start() {
  Launch({"tools/postgres", folder_, absl::StrCat(port_)});
}

void Postgres::StartAfresh(const Postgres& primary) {
  std::filesystem::remove_all(folder_);
  Launch({"tools/postgres", folder_, absl::StrCat(port_),
          absl::StrCat(primary.port_)});
}

void Postgres::Launch(const Arguments& command) {
  process_.emplace(command);
  CHECK(Eventually([&] {
    return !process_->Running() ||
           absl::StrContains(process_->err(), "ready to accept");
  }));
  CHECK(process_->Running()) << process_->err();
}

std::string Postgres::Url(const std::string& database) const {
  return absl::StrCat("postgresql://postgres@127.0.0.1:", port_, "/", database);
}

std::string Postgres::NewDatabase() {
  const std::string name = absl::StrCat("test", ++databases_);
  Query("CREATE DATABASE " + name);
  return Url(name);
}

std::string Postgres::Query(const std::string& sql,
                            const std::string& url) const {
  const Finished psql =
      RunToEnd({"psql", "-XAtqc", sql, url.empty() ? Url() : url});
  CHECK_EQ(psql.code, 0) << psql.err;
  return std::string(absl::StripAsciiWhitespace(psql.out));
}

void Postgres::Set(const std::string& setting, const std::string& value) const {
  Query(absl::StrCat("ALTER SYSTEM SET ", setting, " = '", value, "'"));
  Query("SELECT pg_reload_conf()");
  CHECK(Eventually([&] { return Query("SHOW " + setting) == value; }));
}

Pooler::Pooler(int database_port, const std::string& settings) {
  const std::string file = TempPath("pgbouncer.ini");
  WriteFile(file,
            absl::StrCat("[databases]\n* = host=127.0.0.1 user=postgres port=",
                         database_port,
                         "\n[pgbouncer]\nlisten_addr = "
                         "127.0.0.1\nunix_socket_dir =\nauth_type = any\n",
                         "server_login_retry = 1\nlisten_port = ", port_, "\n",
                         settings, "\n"));
  Arguments command = {"/usr/sbin/pgbouncer", file};
  // It refuses to run as root. In a user namespace of its own it is nobody.
  if (geteuid() == 0) command.insert(command.begin(), {"unshare", "--user"});
  process_.emplace(command);
  CHECK(Eventually([&] {
    return !process_->Running() ||
           absl::StrContains(process_->err(), "process up");
  }));
  CHECK(process_->Running()) << process_->err();
}

std::string Pooler::Url() const {
  return absl::StrCat("postgresql://postgres@127.0.0.1:", port_, "/postgres");
}

constexpr char kSleepers[] =
    " FROM pg_stat_activity WHERE wait_event = 'PgSleep'";

OpenTransaction::OpenTransaction(const Postgres& postgres,
                                 const std::string& statement)
    : postgres_(postgres),
      psql_({"psql", "-Xc", statement + "; SELECT pg_sleep(600)",
             postgres.Url()}) {
  CHECK(Eventually([&] {
    return postgres.Query(absl::StrCat("SELECT count(*)", kSleepers)) == "1";
  })) << psql_.err();
}

OpenTransaction::~OpenTransaction() {
  postgres_.Query(
      absl::StrCat("SELECT pg_terminate_backend(pid, 60000)", kSleepers));
}

std::string NewStore(const std::string& kind) {
  if (kind == "memory") return kind;
  if (kind == "sqlite") return "sqlite:" + TempPath("games.db");
  static Postgres postgres;
  return postgres.NewDatabase();
}

}  // namespace tictactoe::test
