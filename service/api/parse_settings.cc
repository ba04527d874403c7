#include "service/api/parse_settings.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/str_split.h"
#include "service/api/parse.h"
#include "service/referee/referee.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

constexpr size_t kMaxMetadataEntries = 16;
constexpr size_t kMaxMetadataBytes = 2048;
constexpr int kMaxOpeningCells = 1000;
constexpr absl::Duration kDefaultUndoWindow = absl::Seconds(60);

absl::Status CheckRange(std::string_view field, int value, int low, int high) {
  if (value >= low && value <= high) return absl::OkStatus();
  return InvalidField(
      field, absl::StrCat("must be ", low, " to ", high, ", not ", value));
}

// The engine's complaint, about a field of the request that is under `parent`.
absl::Status CheckPlayable(const engine::Rules& rules,
                           std::string_view parent) {
  absl::Status valid = rules.Validate();
  if (valid.ok()) return valid;
  const std::pair<std::string_view, std::string_view> words =
      absl::StrSplit(valid.message(), absl::MaxSplits(' ', 1));
  return InvalidField(absl::StrCat(parent, words.first), words.second);
}

absl::StatusOr<engine::Rules> ParseRules(const v1::Rules& given) {
  if (!v1::Preset_IsValid(given.preset())) {
    return InvalidField("rules.preset", "must be a known preset");
  }
  if (!v1::Variant_IsValid(given.variant())) {
    return InvalidField("rules.variant", "must be a known variant");
  }
  constexpr std::array<std::optional<engine::Rules>, v1::Preset_ARRAYSIZE>
      kPresets = {std::nullopt, engine::Rules::TicTacToe(),
                  engine::Rules::ConnectFour(), engine::Rules::Gomoku()};
  engine::Rules rules = engine::Rules::Resolve(
      kPresets[given.preset()], given.rows(), given.cols(), given.win_length(),
      static_cast<engine::Variant>(given.variant()));
  if (given.rows() != 0)
    RETURN_IF_ERROR(CheckRange("rules.rows", rules.rows, 1, kMaxBoardSide));
  RETURN_IF_ERROR(CheckRange("rules.cols", rules.cols, 1, kMaxBoardSide));

  if (given.has_gravity()) rules.gravity = given.gravity();
  rules.exact_length = given.exact_length();
  RETURN_IF_ERROR(CheckPlayable(rules, "rules."));
  return rules;
}

absl::StatusOr<Player> ParsePlayer(const v1::Player& given, int seat,
                                   int seats) {
  const std::string field = absl::StrCat("players[", seat, "]");
  Player player = {given.player_id()};
  if (given.open()) {
    if (player.id.empty() && !given.has_bot()) return player;
    return InvalidField(field + ".open",
                        "allows neither a player_id nor a bot");
  }
  if (given.has_bot()) {
    const v1::BotLevel level = given.bot().level();
    if (level < v1::BOT_LEVEL_RANDOM || level > v1::BOT_LEVEL_BEST) {
      return InvalidField(field + ".bot.level",
                          "must be RANDOM, EASY, MEDIUM or BEST");
    }
    if (level != v1::BOT_LEVEL_RANDOM && seats > 2) {
      return InvalidField(field + ".bot.level",
                          "must be RANDOM with more than two players");
    }
    player.bot = {static_cast<bot::Level>(level - v1::BOT_LEVEL_RANDOM)};
    if (given.bot().has_seed()) player.bot->seed = given.bot().seed();
    if (player.id.empty()) player.id = absl::StrCat("bot", seat + 1);
  }
  RETURN_IF_ERROR(CheckPlayerId(field + ".player_id", player.id));
  return player;
}

absl::StatusOr<std::vector<Player>> ParsePlayers(
    const v1::JoinOrCreateGameRequest& request) {
  RETURN_IF_ERROR(CheckPlayerId("player_id", request.player_id()));
  const int seats = request.seats() == 0 ? 2 : request.seats();
  RETURN_IF_ERROR(CheckRange("seats", seats, 2, engine::kMaxPlayers));
  std::vector<Player> players(seats);
  players[0].id = request.player_id();
  return players;
}

template <typename Request>
absl::StatusOr<std::vector<Player>> ParsePlayers(const Request& request) {
  const auto& given = request.players();
  if (given.empty()) return std::vector<Player>{{"X"}, {"O"}};
  if (given.size() < 2 || given.size() > engine::kMaxPlayers) {
    return InvalidField(
        "players", absl::StrCat("must be 2 to ", engine::kMaxPlayers, ", not ",
                                given.size()));
  }
  std::vector<Player> players;
  for (int seat = 0; seat < given.size(); ++seat) {
    ASSIGN_OR_RETURN(Player player,
                     ParsePlayer(given[seat], seat, given.size()));
    if (!player.id.empty() &&
        std::ranges::count(players, player.id, &Player::id) > 0) {
      return InvalidField(absl::StrCat("players[", seat, "].player_id"),
                          "must differ from the other players' ids");
    }
    players.push_back(std::move(player));
  }
  return players;
}

absl::StatusOr<TimeControl> ParseClock(const v1::Clock& given) {
  TimeControl clock;
  ASSIGN_OR_RETURN(clock.per_move,
                   ParseDuration("clock.per_move", given.per_move()));
  ASSIGN_OR_RETURN(clock.total, ParseDuration("clock.total", given.total()));
  ASSIGN_OR_RETURN(clock.increment,
                   ParseDuration("clock.increment", given.increment()));
  ASSIGN_OR_RETURN(clock.first_move,
                   ParseDuration("clock.first_move", given.first_move()));
  return clock;
}

absl::StatusOr<UndoPolicy> ParseUndoPolicy(v1::UndoPolicy given,
                                           bool has_clock) {
  switch (given) {
    case v1::UNDO_POLICY_UNSPECIFIED:
      return has_clock ? UndoPolicy::kDisabled : UndoPolicy::kLastMover;
    case v1::UNDO_POLICY_LAST_MOVER:
      if (!has_clock) return UndoPolicy::kLastMover;
      return InvalidField("undo_policy",
                          "must be CONSENT or DISABLED with a clock");
    case v1::UNDO_POLICY_CONSENT:
      return UndoPolicy::kConsent;
    case v1::UNDO_POLICY_DISABLED:
      return UndoPolicy::kDisabled;
    default:
      return InvalidField("undo_policy",
                          "must be LAST_MOVER, CONSENT or DISABLED");
  }
}

absl::StatusOr<decltype(Settings::metadata)> ParseMetadata(
    const google::protobuf::Map<std::string, std::string>& given) {
  size_t bytes = 0;
  for (const auto& [key, value] : given) bytes += key.size() + value.size();
  if (given.size() > kMaxMetadataEntries || bytes > kMaxMetadataBytes) {
    return InvalidField(
        "metadata", absl::StrCat("must have at most ", kMaxMetadataEntries,
                                 " entries and ", kMaxMetadataBytes,
                                 " bytes, not ", given.size(), " and ", bytes));
  }
  decltype(Settings::metadata) metadata(given.begin(), given.end());
  std::ranges::sort(metadata);
  return metadata;
}

template <typename Request>
absl::StatusOr<Settings> ParseAnySettings(const Request& request) {
  RETURN_IF_ERROR(CheckText("request_id", request.request_id()));
  RETURN_IF_ERROR(CheckText("label", request.label()));
  Settings settings = {.undo_window = kDefaultUndoWindow,
                       .label = request.label()};
  ASSIGN_OR_RETURN(settings.rules, ParseRules(request.rules()));
  settings.preset = static_cast<Preset>(request.rules().preset());
  ASSIGN_OR_RETURN(settings.players, ParsePlayers(request));
  settings.rules.players = static_cast<int>(settings.players.size());
  RETURN_IF_ERROR(CheckPlayable(settings.rules, ""));
  ASSIGN_OR_RETURN(settings.clock, ParseClock(request.clock()));
  ASSIGN_OR_RETURN(settings.undo_policy,
                   ParseUndoPolicy(request.undo_policy(), settings.HasClock()));
  settings.illegal_move_limit = request.illegal_move_limit();
  RETURN_IF_ERROR(
      CheckRange("illegal_move_limit", settings.illegal_move_limit, 0, 100));
  if constexpr (requires { request.metadata(); }) {
    ASSIGN_OR_RETURN(settings.metadata, ParseMetadata(request.metadata()));
  }
  if constexpr (requires { request.join_timeout(); }) {
    ASSIGN_OR_RETURN(settings.join_timeout,
                     ParseDuration("join_timeout", request.join_timeout()));
  }
  if (request.has_undo_window()) {
    ASSIGN_OR_RETURN(settings.undo_window,
                     ParseDuration("undo_window", request.undo_window()));
  }
  return settings;
}

// Plays an entry of a request's list. An illegal one has Move's reason.
absl::Status PlayListed(const v1::Cell& given, const std::string& field,
                        engine::Game& game) {
  if (!given.has_col()) return InvalidField(field + ".col", "is required");
  if (!given.has_row() && !game.rules().gravity) {
    return InvalidField(field + ".row", "is required without gravity");
  }
  const absl::StatusOr<engine::Cell> cell = LegalCell(game, MoveAt(given));
  if (cell.ok() && game.Play(*cell) == engine::Legality::kLegal)
    return absl::OkStatus();
  return cell.status();
}

absl::StatusOr<Cells> ParseOpening(
    const google::protobuf::RepeatedPtrField<v1::Cell>& moves,
    std::string_view list, const engine::Rules& rules) {
  Cells cells;
  if (moves.empty()) return cells;
  ASSIGN_OR_RETURN(engine::Game game, engine::Game::Create(rules));
  for (const v1::Cell& given : moves) {
    const std::string field = absl::StrCat(list, "[", cells.size(), "]");
    absl::Status played = PlayListed(given, field, game);
    if (ReasonOf(played) == reason::kInvalidField.name) return played;
    if (!played.ok())
      return InvalidField(
          field, absl::StrCat("must be a legal move (", played.message(), ")"));
    if (game.over()) return InvalidField(field, "must not end the game");
    cells.push_back(game.moves().back().cell());
  }
  return cells;
}

}  // namespace

absl::StatusOr<Settings> ParseSettings(const v1::CreateGameRequest& request) {
  ASSIGN_OR_RETURN(Settings settings, ParseAnySettings(request));
  ASSIGN_OR_RETURN(
      settings.initial_moves,
      ParseOpening(request.initial_moves(), "initial_moves", settings.rules));
  settings.imported = request.imported();
  return settings;
}

absl::StatusOr<Settings> ParseSettings(const v1::CreateMatchRequest& request) {
  RETURN_IF_ERROR(CheckRange("rounds", request.rounds(), 1, kMaxRounds));
  for (int seat = 0; seat < request.players_size(); ++seat) {
    if (request.players(seat).open()) {
      return InvalidField(absl::StrCat("players[", seat, "].open"),
                          "is not allowed in a match");
    }
  }
  return ParseAnySettings(request);
}

absl::StatusOr<Settings> ParseSettings(
    const v1::JoinOrCreateGameRequest& request) {
  ASSIGN_OR_RETURN(Settings settings, ParseAnySettings(request));
  if (request.request_id().empty())
    return InvalidField("request_id", "is required");
  if (request.label().empty()) return InvalidField("label", "is required");
  return settings;
}

absl::StatusOr<std::vector<Cells>> ParseOpenings(
    const v1::CreateMatchRequest& request, const engine::Rules& rules) {
  int cells = 0;
  for (const v1::Opening& opening : request.openings())
    cells += opening.moves_size();
  if (std::max(cells, request.openings_size()) > kMaxOpeningCells) {
    return InvalidField("openings",
                        absl::StrCat("must be at most ", kMaxOpeningCells,
                                     ", with as many cells in all"));
  }
  std::vector<Cells> openings;
  for (const v1::Opening& opening : request.openings()) {
    const std::string list =
        absl::StrCat("openings[", openings.size(), "].moves");
    ASSIGN_OR_RETURN(openings.emplace_back(),
                     ParseOpening(opening.moves(), list, rules));
  }
  return openings;
}

absl::StatusOr<engine::Game> ParsePosition(const v1::AnalyzeRequest& request) {
  ASSIGN_OR_RETURN(const engine::Rules rules, ParseRules(request.rules()));
  ASSIGN_OR_RETURN(engine::Game game, engine::Game::Create(rules));
  for (const v1::Cell& given : request.moves()) {
    const std::string field = absl::StrCat("moves[", game.move_count(), "]");
    absl::Status played = PlayListed(given, field, game);
    if (ReasonOf(played) == reason::kInvalidField.name) return played;
    if (!played.ok()) return At(played, field);
  }
  return game;
}

}  // namespace tictactoe
