#include "client/cli/flags.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace tictactoe::cli {
namespace {

constexpr double kMaxSeconds = 3e8;

// A flag whose value is one of the names in `choices`.
template <typename Target, typename Value>
void AddChoice(CLI::App& command, const std::string& name, Target& target,
               const std::map<std::string, Value>& choices,
               const std::string& help) {
  const auto set = [&target, choices](const std::string& word) {
    target = choices.at(word);
  };
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& [word, value] : choices) names.push_back(word);
  command.add_option_function<std::string>(name, set, help)
      ->check(CLI::IsMember(names));
}

class CommandLine {
 public:
  explicit CommandLine(Arguments& arguments) : to_(arguments) {
    app_.set_version_flag("--version", "ttt " TICTACTOE_VERSION);
    app_.require_subcommand(1)->fallthrough();
    app_.footer(
        "A cell is written as the board shows it, like b1; under gravity its "
        "column is enough.\n"
        "Exit codes: 1 refused, 2 usage error, 3 server unreachable.");
    AddCommonFlags();
    AddPlay();
    AddNew();
    AddWrites();
    AddClock();
    AddReads();
    AddFileCommands();
  }

  absl::StatusOr<Command*> Parse(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) std::cerr << app_.help();
      if (error.get_exit_code() != 0) return Usage(error.what());
      app_.exit(error);
      return nullptr;
    }
    to_.has_server = app_.count("--server") > 0;
    to_.connection.deadline = absl::Seconds(timeout_);
    return commands_.at(app_.get_subcommands().front());
  }

 private:
  absl::Status Usage(std::string_view complaint) const {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    const std::vector<std::string> rest = app_.remaining();
    if (chosen.empty() && !rest.empty() && !rest[0].starts_with('-')) {
      return absl::InvalidArgumentError(
          absl::StrCat("unknown command \"", rest[0], "\"; the commands are ",
                       absl::StrJoin(names_, ", ")));
    }
    return absl::InvalidArgumentError(absl::StrCat(
        complaint, "; see ttt ",
        chosen.empty() ? "" : chosen[0]->get_name() + " ", "--help"));
  }

  CLI::App& Add(const std::string& name, Command* command,
                const std::string& help) {
    CLI::App* added = app_.add_subcommand(name, help);
    commands_[added] = command;
    names_.push_back(name);
    return *added;
  }

  CLI::App& AddForGame(const std::string& name, Command* command,
                       const std::string& help) {
    CLI::App& added = Add(name, command, help);
    added.add_option("game", to_.game_id, "The game's id")->required();
    return added;
  }

  CLI::Option* AddRequestId(CLI::App& command) {
    return command.add_option("--request-id", to_.request_id,
                              "Makes the command safe to repeat");
  }

  void AddCommonFlags() {
    client::Options& options = to_.connection;
    app_.add_option("--server", options.server,
                    "HOST:PORT; without it, play is local")
        ->envname("TTT_SERVER")
        ->capture_default_str();
    app_.add_option("--token", options.credential, "An API key or a seat token")
        ->envname("TTT_TOKEN");
    app_.add_flag("--tls", options.tls, "Use TLS with the system's authorities")
        ->envname("TTT_TLS");
    app_.add_option("--ca-file", options.ca_file, "Use TLS with this authority")
        ->envname("TTT_CA_FILE");
    app_.add_option("--cert-file", options.cert_file, "A client certificate")
        ->envname("TTT_CERT_FILE");
    app_.add_option("--key-file", options.key_file, "Its key")
        ->envname("TTT_KEY_FILE");
    app_.add_option("--timeout", timeout_, "Seconds to keep trying a call")
        ->check(CLI::Range(0.001, kMaxSeconds))
        ->capture_default_str();
    app_.add_flag("--json", to_.json,
                  "Print responses as Protobuf JSON, one a line");
    AddChoice(app_, "--count-from", to_.notation.count_from,
              std::map<std::string, int>{{"0", 0}, {"1", 1}},
              "Write cells as row,col, from this number");
    AddChoice(app_, "--row-one", to_.notation.row_one,
              std::map<std::string, RowOne>{{"top", RowOne::kTop},
                                            {"bottom", RowOne::kBottom}},
              "Where the first row is; by default at the top");
  }

  void AddRules(CLI::App& command) {
    CLI::Option_group& group = *command.add_option_group("Rules");
    GivenRules& rules = to_.rules;
    const CLI::Range side(1, 100);
    AddChoice(group, "--preset", rules.preset, Presets(), "A well-known game");
    AddChoice(group, "--variant", rules.variant, Variants(),
              "Other rules than \"a line wins\"");
    group.add_option("--rows", rules.rows, "One side alone makes a square")
        ->check(side);
    group.add_option("--cols", rules.cols, "Columns")->check(side);
    group
        .add_option("-k,--win-length", rules.win_length,
                    "Marks in a row that win")
        ->check(side);
    group.add_flag("--gravity,!--no-gravity", rules.gravity,
                   "Marks fall down their column");
    group.add_flag("--exact-length,!--no-exact-length", rules.exact_length,
                   "A longer run does not win");
  }

  // Returns the flags, which only a server can honour.
  std::vector<CLI::Option*> AddSettings(CLI::App& command) {
    const auto seconds = [&](const char* name, auto& target, const char* help) {
      return command.add_option(name, target, help)
          ->check(CLI::Range(0.0, kMaxSeconds));
    };
    return {
        command.add_option("--undo", to_.undo, "The undo policy")
            ->check(CLI::IsMember({"last-mover", "consent", "disabled"})),
        seconds("--undo-window", to_.undo_window,
                "Seconds in which the last move can be undone"),
        seconds("--per-move", to_.per_move, "Seconds for each move"),
        seconds("--total", to_.total, "Seconds for each player"),
        seconds("--increment", to_.increment, "Seconds added after each move"),
        seconds("--first-move", to_.first_move,
                "Seconds for each first move, or the game is aborted"),
        seconds("--join-timeout", to_.join_timeout,
                "Seconds for the seats to fill, or the game is aborted"),
        command
            .add_option("--illegal-move-limit", to_.illegal_move_limit,
                        "A player is out at their illegal move of this number")
            ->check(CLI::Range(0, 100))};
  }

  void AddPlay() {
    CLI::App& play =
        Add("play", Play, "Play a bot, each other, or somebody on a server");
    CLI::Option* as = play.add_option(
        "--as", to_.player_id, "Your name; joins an open seat if need be");
    CLI::Option* game = play.add_option("game", to_.game_id,
                                        "A game on the server to sit down at")
                            ->needs(as);
    CLI::Option* quick =
        play.add_flag("--quick", to_.quick,
                      "Play whoever asks for the same label and settings")
            ->needs(as)
            ->excludes(game);
    CLI::Option* people =
        play.add_option("--people", to_.people,
                        "Take turns at this keyboard, without a bot")
            ->check(CLI::Range(2, engine::kMaxPlayers))
            ->excludes(game, quick);
    play.add_option("--bot", to_.bot, "The bot's level")
        ->check(CLI::IsMember({"random", "easy", "medium", "best"}))
        ->capture_default_str()
        ->excludes(game, quick, people);
    play.add_flag("--second", to_.second, "Let the bot begin")
        ->excludes(game, quick, people);
    play.add_option("--seed", to_.seed, "Makes the bot repeat itself");
    play.add_option("--save", to_.file, "Keep the game in this new file");
    play.add_option("--label", to_.label, "Where to meet; by default \"ttt\"")
        ->needs(quick);
    play.add_option("--seats", to_.seats, "How many play")
        ->check(CLI::Range(2, engine::kMaxPlayers))
        ->needs(quick);
    play.add_flag("--random-seats", to_.random_seats,
                  "Draw lots for who moves first")
        ->needs(quick);
    for (CLI::Option* setting : AddSettings(play)) setting->needs(quick);
    AddRules(play);
  }

  void AddNew() {
    CLI::App& create = Add("new", New, "Create a game");
    create.add_option("game", to_.game_id,
                      "Its id; left out, the server picks one");
    create
        .add_option("-p,--player", to_.players,
                    "A seat, in turn order: a name, open or bot:LEVEL")
        ->allow_extra_args(false);
    create.add_option("--seed", to_.seed, "Makes the bots repeat themselves");
    AddSettings(create);
    create.add_option("--initial-moves", to_.initial_moves,
                      "Moves to start from, like \"h8 i9\"");
    create.add_option("--metadata", to_.metadata, "KEY=VALUE, to keep with it")
        ->allow_extra_args(false);
    create.add_option("--label", to_.label, "To list it by");
    AddRequestId(create);
    AddRules(create);
  }

  void AddWrites() {
    CLI::App& move =
        AddForGame("move", Move, "Make a move, and wait for bots' replies");
    move.add_option("cell", to_.cell, "Like b1; under gravity, b")->required();
    CLI::App& undo = AddForGame("undo", Undo, "Take a move back, or ask to");
    undo.add_option("--to", to_.to_move_count, "The number of moves to leave");
    for (CLI::App* write :
         {&move, &undo, &AddForGame("resign", Resign, "Give a game up")}) {
      AddRequestId(*write)->needs(write->add_option(
          "--as", to_.player_id, "The player; by default the obvious one"));
    }

    CLI::App& end = AddForGame("end", End, "End a game by a ruling");
    CLI::Option_group& result = *end.add_option_group("Result");
    result.add_option("--winner", to_.player_id, "This player wins");
    result.add_flag("--draw", to_.draw, "It is a draw");
    result.add_flag("--abort", to_.abort, "It has no result");
    result.require_option(1);
    end.add_option("--note", to_.note, "Why, for all who watch it");
    AddRequestId(end);

    CLI::App& remove = AddForGame("delete", Delete, "Delete a game for good");
    remove.add_option("--uid", to_.uid, "Only if it has this uid");
    remove
        .add_option("--expected-version", to_.version,
                    "Only if it is at this version")
        ->excludes(
            remove.add_flag("--match", to_.match,
                            "The id is a match's, which goes with its rounds"));
  }

  void AddClock() {
    CLI::App& clock = AddForGame("clock", Clock,
                                 "Pause or resume a game's clock, or add time");
    CLI::Option_group& change = *clock.add_option_group("Change");
    change.add_flag("--pause", to_.pause, "Stop the clock; moves go on");
    change.add_flag("--resume", to_.resume, "Start it again");
    CLI::Option* time = change
                            .add_option("--add-time", to_.added_time,
                                        "Seconds to give a player")
                            ->check(CLI::Range(0.001, kMaxSeconds));
    change.require_option(1);
    time->needs(
        clock.add_option("--player", to_.player_id, "Who gets the time")
            ->needs(time));
    clock.add_option("--note", to_.note, "Why, for all who watch it");
    AddRequestId(clock);
  }

  void AddReads() {
    AddForGame("show", Show, "Print a game")
        .add_option("--at", to_.version, "A past version");
    AddForGame("watch", Watch, "Follow a game until its result is final")
        .add_option("--after", to_.version,
                    "Begin with the events after this version");
    AddForGame("replay", Replay, "Print all that has happened in a game");

    CLI::App& list = Add("list", List, "List games, the oldest first");
    list.add_option("--player", to_.player_id, "Only this player's");
    list.add_option("--next-player", to_.next_player_id,
                    "Only those in which this player is to move");
    list.add_option("--label", to_.label, "Only with this label");
    list.add_option("--status", to_.status, "Only with this status")
        ->check(CLI::IsMember(
            {"waiting", "in-progress", "win", "draw", "aborted"}));
    list.add_flag("--final,!--not-final", to_.final,
                  "Only with, or without, a final result");
    list.add_flag("--newest-first", to_.newest_first, "The other way round");

    CLI::App& results =
        Add("results", Results, "List games as their results became final");
    CLI::App& events = Add("events", Events, "List the events of all games");
    for (CLI::App* feed : {&results, &events}) {
      feed->add_option("--label", to_.label, "Only with this label");
      feed->add_option("--cursor", to_.cursor,
                       "Go on where an earlier list ended");
      feed->add_flag("--follow", to_.follow, "Keep waiting for more");
    }
    events.add_flag("--from-now", to_.from_now, "Leave out the events so far")
        ->excludes("--cursor");
  }

  void AddReading(CLI::App& command) {
    command.add_option("--game", to_.game_number,
                       "Which of a file's games, from 1");
    command.add_option("--row-field", to_.row_field,
                       "A table's field for the row");
    command.add_option("--col-field", to_.col_field,
                       "Its field for the column, or the cell");
    const std::map<std::string, Assumption> readings = {
        {"one-game", Assumption::kOneGame},
        {"cells", Assumption::kCells},
        {"columns", Assumption::kColumns},
        {"black-won", Assumption::kBlackWon},
        {"white-won", Assumption::kWhiteWon}};
    command.add_option("--assume")
        ->description("How to read a file that has two readings")
        ->check(CLI::IsMember(readings))
        ->take_all()
        ->each([this, readings](const std::string& name) {
          to_.assumed.insert(readings.at(name));
        });
    AddRules(command);
  }

  void AddFileCommands() {
    for (CLI::App* study :
         {&Add("analyze", Analyze, "Show each legal move's outcome"),
          &Add("review", Review,
               "Mark the moves that threw away a win or a draw")}) {
      study
          ->add_option("source", to_.file,
                       "A game's id, a file, or - for standard input")
          ->required();
      study->add_option("--time", to_.time_limit, "Seconds for a position")
          ->check(CLI::Range(0.001, kMaxSeconds))
          ->capture_default_str();
      AddReading(*study);
    }
    AddChoice(
        AddForGame("export", Export, "Write a game as import reads it"),
        "--format", to_.format,
        std::map<std::string, std::optional<Format>>{{"text", Format::kText},
                                                     {"sgf", Format::kSgf},
                                                     {"psq", Format::kPsq},
                                                     {"json", std::nullopt}},
        "By default text; json holds everything");
    CLI::App& import = Add(
        "import", Import,
        "Create a game from an export, CSV, SGF, psq, PGN or a list of moves");
    import.add_option("file", to_.file, "The file, or - for standard input")
        ->required();
    import.add_option("--id", to_.game_id, "The new game's id");
    import.add_option("--label", to_.label, "In place of the file's label")
        ->each([&](const std::string&) { to_.has_label = true; });
    AddReading(import);
  }

  Arguments& to_;
  CLI::App app_{
      "Plays and studies tic-tac-toe and its relatives. Start with: ttt play",
      "ttt"};
  std::map<const CLI::App*, Command*> commands_;
  std::vector<std::string> names_;
  double timeout_ = 5;
};

}  // namespace

absl::StatusOr<Command*> ParseCommandLine(int argc, char** argv,
                                          Arguments& arguments) {
  return CommandLine(arguments).Parse(argc, argv);
}

}  // namespace tictactoe::cli
