#include "client/cli/send.h"

#include "absl/functional/overload.h"
#include "client/cli/convert.h"

namespace tictactoe::cli {
namespace {

template <typename Response>
absl::StatusOr<v1::Game> GameIn(const absl::StatusOr<Response>& response) {
  if (!response.ok()) return response.status();
  return response->game();
}

}  // namespace

absl::StatusOr<v1::Game> Send(const client::Client& client,
                              std::string_view game_id,
                              std::string_view player_id,
                              const Action& action) {
  return std::visit(
      absl::Overload{
          [&](action::Move move) {
            auto request = By<v1::MoveRequest>(game_id, player_id);
            SetSpot({move.row, move.col}, request);
            return GameIn(client.Move(request));
          },
          [&](action::Answer answer) {
            auto request = By<v1::AnswerOfferRequest>(game_id, player_id);
            request.set_offer_version(answer.offer_version);
            request.set_accept(answer.accept);
            return GameIn(client.AnswerOffer(request));
          },
          [&](action::End end) {
            auto request = About<v1::EndGameRequest>(game_id);
            request.set_note(end.note);
            if (end.ruling == Ruling::kWin)
              request.set_winner_id(end.winner_id);
            if (end.ruling == Ruling::kDraw) request.set_draw(true);
            if (end.ruling == Ruling::kAbort) request.set_abort(true);
            return GameIn(client.EndGame(request));
          },
          [&](action::Undo) {
            return GameIn(client.Undo(By<v1::UndoRequest>(game_id, player_id)));
          },
          [&](action::OfferDraw) {
            return GameIn(
                client.OfferDraw(By<v1::OfferDrawRequest>(game_id, player_id)));
          },
          [&](action::Resign) {
            return GameIn(
                client.Resign(By<v1::ResignRequest>(game_id, player_id)));
          },
          [&](action::Leave) {
            return GameIn(
                client.LeaveGame(By<v1::LeaveGameRequest>(game_id, player_id)));
          },
          [](const auto&) -> absl::StatusOr<v1::Game> {
            return absl::InternalError("that is not for a seated player");
          }},
      action);
}

}  // namespace tictactoe::cli
