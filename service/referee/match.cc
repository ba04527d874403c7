#include "service/referee/match.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tictactoe {

std::string RoundId(std::string_view match_id, int number) {
  return absl::StrCat(match_id, ":", number);
}

bool IsRoundId(std::string_view game_id) {
  return absl::StrContains(game_id, ':');
}

std::string_view MatchOf(std::string_view game_id) {
  return IsRoundId(game_id) ? game_id.substr(0, game_id.find(':')) : "";
}

IdRange RoundsOf(std::string_view match_id) {
  // ':' sorts after the digits, so this range holds every round's number.
  return {absl::StrCat(match_id, ":"), absl::StrCat(match_id, "::")};
}

IdRange FamilyOf(std::string_view game_id) {
  if (IsRoundId(game_id)) return RoundsOf(MatchOf(game_id));
  return {std::string(game_id), std::string(game_id)};
}

GameSetup FirstRound(std::string_view match_id, int rounds, Settings settings,
                     Uid match_uid, Uid uid, std::vector<Cells> openings,
                     bool play_all_rounds) {
  // The next round opens at once, so a round's result must be final at once.
  settings.undo_window = absl::ZeroDuration();
  if (!openings.empty()) settings.initial_moves = openings.front();
  std::vector<Score> scores(settings.players.size());
  return {RoundId(match_id, 1), uid, std::move(settings),
          Round{std::string(match_id), match_uid, rounds, 1, std::move(scores),
                std::move(openings), play_all_rounds}};
}

Cells OpeningOf(const Round& any, int number) {
  if (any.openings.empty()) return {};
  return any.openings[(number - 1) / any.scores.size() % any.openings.size()];
}

Standings StandingsAfter(const GameState& round) {
  const Round& place = *round.setup->round;
  const int players = round.settings().rules.players;
  Standings standings = {std::vector<std::string>(players), place.scores};
  standings.aborted = round.aborted;
  for (const Seat seat : round.seats()) {
    const int player = (seat.index() + place.number - 1) % players;
    standings.player_ids[player] = round.player_id(seat);
    Score& score = standings.scores[player];
    if (round.Winner() == seat) ++score.wins;
    if (round.over() && !round.aborted && !round.Winner() &&
        !round.is_out(seat)) {
      ++score.draws;
    }
  }
  standings.over = round.aborted;
  if (!round.over() || round.aborted) return standings;

  std::vector<std::pair<int, int>> ranking(players);
  for (int player = 0; player < players; ++player) {
    ranking[player] = {standings.scores[player].HalfPoints(), player};
  }
  std::ranges::sort(ranking, std::greater());
  const int rounds_left = place.rounds - place.number;
  const bool decided = ranking[0].first - ranking[1].first > 2 * rounds_left;
  standings.over = rounds_left <= 0 || (decided && !place.play_all_rounds);
  if (decided && standings.over)
    standings.winner_id = standings.player_ids[ranking[0].second];
  return standings;
}

bool HasNextRound(const GameState& game) {
  return game.setup->round && game.over() && !StandingsAfter(game).over;
}

GameSetup NextRound(const GameState& finished, Uid uid) {
  GameSetup next = *finished.setup;
  Round& round = *next.round;
  round.scores = StandingsAfter(finished).scores;
  next.game_id = RoundId(round.match_id, ++round.number);
  next.uid = uid;
  std::ranges::rotate(next.settings.players, next.settings.players.begin() + 1);
  next.settings.initial_moves = OpeningOf(round, round.number);
  return next;
}

}  // namespace tictactoe
