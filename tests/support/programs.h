#ifndef TESTS_SUPPORT_PROGRAMS_H_
#define TESTS_SUPPORT_PROGRAMS_H_

#include <optional>
#include <string>

#include "tests/support/process.h"

// The real programs, on loopback.
namespace tictactoe::test {

inline constexpr char kServerBinary[] = "service/server";

class Server {
 public:
  // Returns when it listens.
  explicit Server(Arguments flags = {"--store=memory"},
                  std::string binary = kServerBinary);

  // Stops it cleanly, and checks that it did: so a sanitizer's report counts.
  ~Server();

  // Again, at the same address, after it has ended.
  void Start();

  const std::string& address() const { return address_; }
  Process& process() { return *process_; }

 private:
  Arguments command_;
  std::string address_;
  std::optional<Process> process_;
};

// By the health service.
bool IsServing(const Server& server, const std::string& service = "");

class Postgres {
 public:
  // Returns when it takes connections.
  Postgres() { Start(); }
  explicit Postgres(const Postgres* primary) { StartAfresh(*primary); }
  ~Postgres() { Crash(); }

  // As a power cut would, without a checkpoint.
  void Crash();
  void Start();
  // Discards its data, and comes back as a standby.
  void StartAfresh(const Postgres& primary);

  // ALTER SYSTEM, and a reload that has reached new sessions.
  void Set(const std::string& setting, const std::string& value) const;

  int port() const { return port_; }
  std::string Url(const std::string& database = "postgres") const;
  // The URL of a new, empty database.
  std::string NewDatabase();
  // Through psql. Checks that it succeeds.
  std::string Query(const std::string& sql, const std::string& url = "") const;

 private:
  void Launch(const Arguments& command);

  const std::string folder_ = TempPath("postgres");
  const int port_ = FreePort();
  int databases_ = 0;
  std::optional<Process> process_;
};

// PgBouncer in front of that port. Debian's package provides it.
class Pooler {
 public:
  // Returns when it listens. `settings` are lines for its file.
  explicit Pooler(int database_port,
                  const std::string& settings = "pool_mode = transaction");

  int port() const { return port_; }
  std::string Url() const;

 private:
  const int port_ = FreePort();
  std::optional<Process> process_;
};

// A transaction that has run `statement` and so holds its locks, until this is
// destroyed.
class OpenTransaction {
 public:
  OpenTransaction(const Postgres& postgres, const std::string& statement);
  ~OpenTransaction();

 private:
  const Postgres& postgres_;
  Process psql_;
};

struct RowLock : OpenTransaction {
  RowLock(const Postgres& postgres, const std::string& game_id)
      : OpenTransaction(
            postgres, "UPDATE tictactoe.games SET uid = uid WHERE game_id = '" +
                          game_id + "'") {}
};

// A --store flag's value for a new, empty store: "memory", "sqlite" or
// "postgres". The last shares one PostgreSQL with the rest of the program.
std::string NewStore(const std::string& kind);

}  // namespace tictactoe::test

#endif  // TESTS_SUPPORT_PROGRAMS_H_
