#ifndef SERVICE_REFEREE_MATCH_H_
#define SERVICE_REFEREE_MATCH_H_

#include <string>
#include <string_view>
#include <vector>

#include "service/referee/game_state.h"
#include "service/referee/listing.h"
#include "service/referee/settings.h"

// Scoring, as pure functions. A match has no record of its own: each round is
// an ordinary game that was created with the score so far, so the last round
// tells how the match stands.
namespace tictactoe {

// "<match_id>:<number>".
std::string RoundId(std::string_view match_id, int number);
bool IsRoundId(std::string_view game_id);
// The match's id in a round's id. Empty for any other game.
std::string_view MatchOf(std::string_view game_id);

// The ids of all the match's rounds.
IdRange RoundsOf(std::string_view match_id);

// What is deleted together with the game: itself, or its whole match.
IdRange FamilyOf(std::string_view game_id);

GameSetup FirstRound(std::string_view match_id, int rounds, Settings settings,
                     Uid match_uid, Uid uid, std::vector<Cells> openings = {},
                     bool play_all_rounds = false);

// The initial moves of that round of the same match.
Cells OpeningOf(const Round& any, int number);

// How a match stands once `round` is counted, if it is over.
struct Standings {
  std::vector<std::string> player_ids;  // In the first round's order.
  std::vector<Score> scores;
  bool over = false;
  bool aborted = false;
  std::string winner_id;  // Empty until the end, and for a drawn match.
};
Standings StandingsAfter(const GameState& round);

// Whether the game is a finished round of a match that goes on.
bool HasNextRound(const GameState& game);
GameSetup NextRound(const GameState& finished, Uid uid);

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_MATCH_H_
