#include "engine/bot/prover.h"

#include <algorithm>

namespace tictactoe::bot {

void Narrow(Prover& prover, int stride, Proof& proof,
            std::optional<int> enough) {
  while (!proof.exact() && (!enough || proof.low < *enough)) {
    // A probe costs more the nearer it is to 0, so come from the far end.
    const bool from_above = proof.high >= -proof.low;
    const int low = from_above ? std::max(proof.low, 0) : proof.low;
    const int high = from_above ? proof.high : std::min(proof.high, 0);
    const int step = std::min(stride, (high - low + 1) / 2);
    if (!prover.Probe(from_above ? high - step : low + step - 1, proof)) return;
  }
}

}  // namespace tictactoe::bot
