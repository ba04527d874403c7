#ifndef SERVICE_API_RENDER_H_
#define SERVICE_API_RENDER_H_

#include <optional>
#include <span>
#include <string>

#include "engine/bot/bot.h"
#include "service/referee/game_state.h"
#include "tictactoe/v1/game_service.pb.h"

// From the domain to replies. Each fills in a message that is still empty.
namespace tictactoe {

void Render(const GameState& state, v1::Game& game);

// Replaces what the game's last event recorded with those that are set.
void RenderDeadline(std::optional<absl::Time> deadline,
                    std::optional<absl::Duration> turn_left, v1::Game& game);

// Without `board`, `rules`, `players` and `metadata`.
void RenderBrief(const GameState& state, v1::Game& game);

void RenderPlayers(const GameState& state, v1::Game& game);

void RenderMoves(const GameState& state, v1::GetStateResponse& response);
void RenderLegalMoves(const GameState& state, v1::GetStateResponse& response);

// `after` is the state that the event led to.
void Render(const Event& event, const GameState& after, v1::Event& out);
// `later` is the game at the event's version, or at any version since.
void Render(const Event& event, int64_t version, const GameState& later,
            v1::Event& out);

// These empty the ids of the `hidden` players in what has been rendered.
void Hide(std::span<const std::string> hidden, v1::Game& game);
void Hide(std::span<const std::string> hidden, v1::Event& event);

void RenderMatch(const GameState& last_round, v1::Match& match);

void Render(const bot::Analysis& analysis, v1::AnalyzeResponse& response);

v1::GameStatus StatusOf(Phase phase);
v1::MoveResult ToProto(MoveResult result);

}  // namespace tictactoe

#endif  // SERVICE_API_RENDER_H_
