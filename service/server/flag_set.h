#ifndef SERVICE_SERVER_FLAG_SET_H_
#define SERVICE_SERVER_FLAG_SET_H_

#include <climits>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace tictactoe {

// The server's way with flags, on top of CLI11. A flag can also be a variable
// (TICTACTOE_LISTEN for --listen) or a line of a --flagfile. No error quotes a
// value, because it may hold a password.
class FlagSet {
 public:
  explicit FlagSet(const std::string& usage);
  ~FlagSet();

  // Parse will set `value`. What it holds now is the default.
  void Add(const std::string& name, bool& value, const std::string& help);
  void Add(const std::string& name, std::string& value,
           const std::string& help);
  void Add(const std::string& name, int& value, const std::string& help,
           int least = 1, int most = INT_MAX);
  void Add(const std::string& name, absl::Duration& value,
           const std::string& help, absl::Duration least = absl::ZeroDuration(),
           absl::Duration most = absl::InfiniteDuration());

  // Returns the words that are not flags. Exits after --help and --version.
  absl::StatusOr<std::vector<std::string>> Parse(int argc, char** argv);

  // After Parse: whether the flag was given in any of the three ways.
  bool Given(const std::string& name) const;

 private:
  // `set` says whether the text was good; if not, it "must be `wanted`".
  CLI::Option* AddParsed(const std::string& name, const std::string& help,
                         const std::string& wanted,
                         const std::function<bool(const std::string&)>& set);
  absl::Status ReadFlagFile(const std::string& path);

  const std::unique_ptr<CLI::App> app_;
};

}  // namespace tictactoe

#endif  // SERVICE_SERVER_FLAG_SET_H_
