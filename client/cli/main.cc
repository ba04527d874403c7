#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <map>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/records/printable.h"
#include "engine/mark.h"

namespace tictactoe::cli {
namespace {

enum ExitCode : uint8_t { kSuccess, kRefused, kUsage, kUnreachable };

constexpr double kMaxSeconds = 3e8;

struct RuleFlags {
  void AddTo(CLI::App& command) {
    CLI::Option_group& group = *command.add_option_group("Rules");
    group.add_option("--preset", preset, "A well-known game")
        ->check(CLI::IsMember(Presets()));
    group.add_option("--rows", rows, "One side alone makes a square")
        ->check(CLI::Range(1, 100));
    group.add_option("--cols", cols, "Columns")->check(CLI::Range(1, 100));
    group.add_option("-k,--win-length", win_length, "Marks in a row that win")
        ->check(CLI::Range(1, 100));
    group.add_flag("--gravity,!--no-gravity", gravity,
                   "Marks fall down their column");
    group.add_flag("--exact-length", exact_length, "A longer run does not win");
  }

  GivenRules Given() const {
    return {preset.empty() ? std::nullopt : std::optional(Presets().at(preset)),
            rows,
            cols,
            win_length,
            gravity,
            exact_length};
  }

  std::string preset;
  int rows = 0;
  int cols = 0;
  int win_length = 0;
  std::optional<bool> gravity;
  std::optional<bool> exact_length;
};

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "ttt " TICTACTOE_VERSION);
    app_.require_subcommand(1)->fallthrough();
    app_.footer(
        "A cell is b1 (column letter, row from 1 at the top) or 0,1 (row,col "
        "from 0).\n"
        "Exit codes: 1 refused, 2 usage error, 3 server unreachable.");
    AddConnectionFlags();
    AddPlay();
    AddNew();
    AddGameCommands();
    AddListAndFiles();
  }

  int Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) std::cerr << app_.help();
      return app_.exit(error) == 0 ? kSuccess : kUsage;
    }
    const absl::Status status = RunCommand();
    if (status.ok()) return kSuccess;
    const bool refused = client::ReasonOf(status) != v1::REASON_UNSPECIFIED;
    const bool unreachable =
        !refused &&
        (absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsUnimplemented(status) || absl::IsCancelled(status));
    std::cerr << "ttt: "
              << (unreachable
                      ? "cannot reach " + Printable(options_.server) + ": "
                      : "")
              << Printable(status.message()) << '\n';
    if (refused) return kRefused;
    return unreachable ? kUnreachable : kUsage;
  }

 private:
  absl::Status RunCommand() {
    arguments_.has_server = app_.count("--server") > 0;
    options_.deadline = absl::Seconds(timeout_);
    arguments_.rules = rules_.Given();
    ASSIGN_OR_RETURN(const client::Client client,
                     client::Client::Create(options_));
    return commands_.at(app_.get_subcommands().front())(client, arguments_);
  }

  CLI::App& Add(const std::string& name, Command* command,
                const std::string& help) {
    CLI::App* added = app_.add_subcommand(name, help);
    commands_[added] = command;
    return *added;
  }

  CLI::App& AddForGame(const std::string& name, Command* command,
                       const std::string& help) {
    CLI::App& added = Add(name, command, help);
    added.add_option("game", arguments_.game_id, "The game's id")->required();
    return added;
  }

  void AddConnectionFlags() {
    app_.add_option("--server", options_.server,
                    "HOST:PORT; without it, play is local")
        ->envname("TTT_SERVER")
        ->capture_default_str();
    app_.add_option("--token", options_.credential,
                    "An API key or a seat token")
        ->envname("TTT_TOKEN");
    app_.add_flag("--tls", options_.tls,
                  "Use TLS with the system's authorities")
        ->envname("TTT_TLS");
    app_.add_option("--ca-file", options_.ca_file,
                    "Use TLS with this authority")
        ->envname("TTT_CA_FILE");
    app_.add_option("--cert-file", options_.cert_file, "A client certificate")
        ->envname("TTT_CERT_FILE");
    app_.add_option("--key-file", options_.key_file, "Its key")
        ->envname("TTT_KEY_FILE");
    app_.add_option("--timeout", timeout_, "Seconds to keep trying a call")
        ->check(CLI::Range(0.001, kMaxSeconds))
        ->capture_default_str();
    app_.add_flag("--json", arguments_.json,
                  "Print responses as Protobuf JSON, one a line");
  }

  void AddPlay() {
    CLI::App& play =
        Add("play", Play,
            "Play a bot, each other, or a seat of a game on a server");
    CLI::Option* as =
        play.add_option("--as", arguments_.player_id,
                        "Your name; joins an open seat if need be");
    CLI::Option* game = play.add_option("game", arguments_.game_id,
                                        "A game on the server to sit down at")
                            ->needs(as);
    CLI::Option* people =
        play.add_option("--people", arguments_.people,
                        "Take turns at this keyboard, without a bot")
            ->check(CLI::Range(2, engine::kMaxPlayers))
            ->excludes(game);
    play.add_option("--bot", arguments_.bot, "The bot's level")
        ->check(CLI::IsMember({"random", "easy", "medium", "best"}))
        ->capture_default_str()
        ->excludes(game, people);
    play.add_flag("--second", arguments_.second, "Let the bot begin")
        ->excludes(game, people);
    play.add_option("--seed", arguments_.seed, "Makes the bot repeat itself");
    rules_.AddTo(play);
  }

  void AddNew() {
    CLI::App& create = Add("new", New, "Create a game");
    create.add_option("game", arguments_.game_id,
                      "Its id; left out, the server picks one");
    create
        .add_option("-p,--player", arguments_.players,
                    "A seat, in turn order: a name, open or bot:LEVEL")
        ->allow_extra_args(false);
    create.add_option("--seed", arguments_.seed,
                      "Makes the bots repeat themselves");
    create.add_option("--undo", arguments_.undo, "The undo policy")
        ->check(CLI::IsMember({"last-mover", "consent", "disabled"}));
    const CLI::Range seconds(0.0, kMaxSeconds);
    create
        .add_option("--per-move", arguments_.per_move, "Seconds for each move")
        ->check(seconds);
    create.add_option("--total", arguments_.total, "Seconds for each player")
        ->check(seconds);
    create
        .add_option("--increment", arguments_.increment,
                    "Seconds added after each move")
        ->check(seconds);
    create.add_option("--label", arguments_.label, "To list it by");
    create.add_option("--request-id", arguments_.request_id,
                      "Makes the command safe to repeat");
    rules_.AddTo(create);
  }

  void AddGameCommands() {
    CLI::App& move =
        AddForGame("move", Move, "Make a move, and wait for bots' replies");
    move.add_option("cell", arguments_.cell, "b1 or 0,1; under gravity b or 1")
        ->required();
    CLI::App& undo = AddForGame("undo", Undo, "Take a move back, or ask to");
    undo.add_option("--to", arguments_.to_move_count,
                    "The number of moves to leave");
    for (CLI::App* write : {&move, &undo}) {
      CLI::Option* as =
          write->add_option("--as", arguments_.player_id,
                            "The player; by default the obvious one");
      write
          ->add_option("--request-id", arguments_.request_id,
                       "Makes the command safe to repeat")
          ->needs(as);
    }
    AddForGame("show", Show, "Print a game")
        .add_option("--at", arguments_.version, "A past version");
    AddForGame("watch", Watch, "Follow a game until its result is final")
        .add_option("--after", arguments_.version,
                    "Begin with the events after this version");
    AddForGame("replay", Replay, "Print all that has happened in a game");
    for (CLI::App* study :
         {&AddForGame("analyze", Analyze, "Show each free cell's outcome"),
          &AddForGame("review", Review,
                      "Mark the moves that threw away a win or a draw")}) {
      study
          ->add_option("--time", arguments_.time_limit,
                       "Seconds for a position")
          ->check(CLI::Range(0.001, kMaxSeconds))
          ->capture_default_str();
    }
  }

  void AddListAndFiles() {
    CLI::App& list = Add("list", List, "List games, the oldest first");
    list.add_option("--player", arguments_.player_id, "Only this player's");
    list.add_option("--label", arguments_.label, "Only with this label");
    list.add_option("--status", arguments_.status, "Only with this status")
        ->check(CLI::IsMember(
            {"waiting", "in-progress", "win", "draw", "aborted"}));
    list.add_flag("--final,!--not-final", arguments_.final,
                  "Only with, or without, a final result");
    AddForGame("export", Export, "Write a game as text that import reads");
    CLI::App& import = Add("import", Import,
                           "Create a game from an export or a list of moves");
    import
        .add_option("file", arguments_.file,
                    "The file, or - for standard input")
        ->required();
    import.add_option("--id", arguments_.game_id, "The new game's id");
    import.add_option("--label", arguments_.label, "To list it by");
    rules_.AddTo(import);
  }

  CLI::App app_{
      "Plays and studies tic-tac-toe and its relatives. Start with: ttt play",
      "ttt"};
  std::map<const CLI::App*, Command*> commands_;
  client::Options options_;
  double timeout_ = 5;
  RuleFlags rules_;
  Arguments arguments_;
};

}  // namespace
}  // namespace tictactoe::cli

int main(int argc, char** argv) {
  // Under `bazel run`, paths still mean what they meant in the user's shell.
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  if (folder != nullptr && chdir(folder) != 0) return tictactoe::cli::kUsage;
  // What gRPC would log is in the statuses that it returns.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  return tictactoe::cli::CommandLine().Run(argc, argv);
}
