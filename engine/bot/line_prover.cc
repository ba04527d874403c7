#include "engine/bot/line_prover.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tictactoe::bot {
namespace {

// What a bucket's second word holds. Its first is the second hash, so with the
// index some 80 bits tell positions apart.
struct Known {
  uint32_t fails_within = 0;
  uint32_t wins_within = UINT32_MAX;
};

}  // namespace

bool LineProver::Probe(int threshold, Proof& proof) {
  const int empty = board_.empty();
  const bool attacking = threshold >= 0;
  const int moves =
      attacking ? WinNow(empty) - threshold : threshold - LoseNext(empty) + 1;
  const int attacker = attacking ? board_.side() : 1 - board_.side();
  int decisive = -1;
  const bool wins = AttackerWins({attacker, false}, moves, &decisive);
  if (budget_.spent()) return false;
  if (wins != attacking) {
    proof.high = threshold;
    return true;
  }
  proof.low = threshold + 1;
  proof.move = board_.CellAt(decisive);
  return true;
}

bool LineProver::FindForcedWin(int max_moves, Proof& proof) {
  const int best = WinNow(board_.empty());
  int decisive = -1;
  bool found = false;
  // Each success is asked again with a move less, to find the shortest.
  for (int moves = std::min(max_moves, best);
       moves > 0 && AttackerWins({board_.side(), true}, moves, &decisive) &&
       !budget_.spent();
       --moves) {
    found = true;
    if (best - moves + 1 <= proof.low) continue;
    proof.low = best - moves + 1;
    proof.move = board_.CellAt(decisive);
  }
  return found;
}

bool LineProver::AttackerWins(Question question, int moves, int* decisive) {
  const bool attacking = board_.side() == question.attacker;
  moves = std::min(moves, (board_.empty() + (attacking ? 1 : 0)) / 2);
  if (const auto own = board_.WinsOf(board_.side()); own.count > 0) {
    if (decisive != nullptr) *decisive = own.cell;
    return attacking && moves > 0;
  }
  // Short cuts give no move, so they are not for the root.
  if (decisive == nullptr) {
    if (const auto answer = Obvious(question, moves)) return *answer;
  }
  if (!budget_.Spend(1 + board_.size() / 64)) return false;

  const uint64_t salt =
      Mix(-1 - question.attacker - (question.threats_only ? 2 : 0));
  const Table::Bucket bucket = table_.At(board_.hashes()[0] ^ salt);
  const uint64_t check = board_.hashes()[1] ^ salt;
  Known known = bucket[0] == check ? std::bit_cast<Known>(bucket[1]) : Known();
  if (decisive == nullptr) {
    if (std::cmp_less_equal(moves, known.fails_within)) return false;
    if (std::cmp_greater_equal(moves, known.wins_within)) return true;
  }

  bool wins = !attacking;
  for (const int cell : Candidates(question, moves)) {
    board_.Play(cell);
    wins = AttackerWins(question, attacking ? moves - 1 : moves, nullptr);
    board_.Undo(cell);
    if (!budget_.Spend(board_.move_cost())) return false;
    if (wins == attacking) {
      if (decisive != nullptr) *decisive = cell;
      break;
    }
  }
  (wins ? known.wins_within : known.fails_within) = moves;
  bucket[0] = check;
  bucket[1] = std::bit_cast<uint64_t>(known);
  return wins;
}

std::optional<bool> LineProver::Obvious(Question question, int moves) const {
  const bool attacking = board_.side() == question.attacker;
  if (moves == 0) return false;
  const int threats = board_.WinsOf(1 - board_.side()).count;
  if (threats > 1) return !attacking;
  if (attacking ? moves == 1 : question.threats_only && threats == 0) {
    return false;
  }
  if (TooFewWindows(question.attacker, moves)) return false;
  return std::nullopt;
}

// Only windows that lack at most `moves` marks can be filled in time. Without
// gravity the defender can moreover spoil them all if their weights, 2^-missing
// each, add up to less than 1 on the defender's turn or 1/2 on the attacker's
// (the theorem of Erdős and Selfridge).
bool LineProver::TooFewWindows(int attacker, int moves) const {
  double weight = 0;
  for (int missing = std::min(moves, board_.rules().win_length); missing > 0;
       --missing) {
    weight = (weight + board_.OpenWindows(attacker, missing)) / 2;
  }
  if (board_.rules().gravity) return weight == 0;
  return weight < (board_.side() == attacker ? 0.5 : 1);
}

// Every move that could matter, the most promising first.
std::vector<int> LineProver::Candidates(Question question, int moves) const {
  const int side = board_.side();
  if (const auto threats = board_.WinsOf(1 - side); threats.count > 0) {
    return {threats.cell};
  }
  // Under gravity a move also opens the cell above it.
  const bool gravity = board_.rules().gravity;
  const bool must_threaten =
      side == question.attacker &&
      (question.threats_only || (moves == 2 && !gravity));
  // Cells that no open window crosses are all alike: one stands for the rest.
  const bool idle_alike = !gravity && !board_.rules().exact_length;
  bool have_idle = false;
  std::vector<int> cells;
  const auto pull = [&](int cell) {
    return board_.Pull(0, cell) + board_.Pull(1, cell);
  };
  board_.playable().ForEach([&](int cell) {
    if (must_threaten && !board_.MakesThreat(side, cell)) return;
    if (idle_alike && pull(cell) == 0 && std::exchange(have_idle, true)) return;
    cells.push_back(cell);
  });
  std::ranges::sort(cells, std::greater(),
                    [&](int cell) { return std::pair(pull(cell), cell); });
  return cells;
}

}  // namespace tictactoe::bot
