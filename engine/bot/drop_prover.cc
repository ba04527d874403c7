#include "engine/bot/drop_prover.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "engine/bot/drop_table.h"

// The search is compiled once for each generation of vector instructions, and
// the loader picks one. Sanitizers start too late for that.
#if defined(__x86_64__) && !defined(TICTACTOE_SANITIZER)
#define VECTOR_CLONES \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTOR_CLONES
#endif

namespace tictactoe::bot {
namespace {

constexpr int kLanes = DropBoard::kMaxCols;
using Lanes = std::array<DropBoard::Bits, kLanes>;

// With fewer cells left, searching again is cheaper than a look-up.
constexpr int kTableFrom = 8;
// After this many moves a mirror image is too rare to be worth looking for.
constexpr int kMirrorUntil = 12;

}  // namespace

// The position after a move in each column, side by side, so that the loops
// over them become vector instructions.
struct DropProver::Children {
  Lanes move;     // 0 where the column is not worth playing.
  Lanes threats;  // The mover's.
  Lanes replies;  // The opponent's safe moves.
  Lanes rank;     // Higher is tried sooner. The column is in the low bits.
  Bits trapped;   // Not 0 if some move leaves no safe reply.
};

DropProver::DropProver(const engine::Game& game, Table& table, Budget& budget)
    : game_(game),
      board_(game.rules()),
      table_(table),
      budget_(budget),
      mirror_from_(game.board().size() - kMirrorUntil) {
  for (int col = 0; col < board_.cols; ++col) {
    centrality_[col] = (kLanes - std::abs(2 * col - board_.cols + 1)) / 2;
  }
}

[[gnu::always_inline]] inline DropProver::Bits DropProver::SafeMoves(
    Bits stones, Bits danger) const {
  const Bits playable = board_.Playable(stones);
  const Bits forced = playable & danger;
  const Bits blocks = (forced & (forced - 1)) == 0 ? forced : 0;
  return (forced == 0 ? playable : blocks) & ~(danger >> 1);
}

[[gnu::always_inline]] inline void DropProver::Expand(
    DropPosition position, Bits moves, Bits danger, Children& children) const {
  // The rows that fall to the mover if the board fills up evenly.
  const Bits own_rows = position.empty % 2 == 0 ? board_.lower : board_.upper;
  Bits trapped = 0;
#pragma clang loop vectorize_width(kLanes) unroll(disable)
  for (int lane = 0; lane < kLanes; ++lane) {
    const Bits move = moves & board_.column[lane];
    const Bits stones = position.stones | move;
    const Bits threats = board_.Threats(position.own | move) & ~stones;
    const Bits replies = SafeMoves(stones, threats);
    // Threats count most, unless they sit on one of the opponent's; more so on
    // the mover's rows or stacked, and less if they can be blocked at once.
    const Bits playable = board_.Playable(stones);
    const Bits useful = threats & ~(danger << 1);
    const Bits rank = 8 * std::popcount(useful) +
                      4 * std::popcount(useful & own_rows & ~playable) +
                      ((useful & useful >> 1) != 0 ? 8 : 0) +
                      ((threats & playable) == 0 ? 4 : 0) +
                      ((move & board_.upper) != 0 ? 2 : 1) + centrality_[lane];
    children.move[lane] = move;
    children.threats[lane] = threats;
    children.replies[lane] = replies;
    children.rank[lane] = move == 0 ? 0 : rank * kLanes + lane;
    trapped |= replies == 0 ? move : 0;
  }
  children.trapped = trapped;
}

// What the mover is sure of by making one move and then only following up:
// answering each stone with the one on top of it. Columns with an odd number
// of free cells answer each other first. If the opponent has no line in all
// that this leaves them, the mover cannot lose. Returns 1 for a win, 0 for at
// least a draw and -1 for no such promise.
[[gnu::always_inline]] inline int DropProver::FollowUpBound(
    DropPosition position, const Children& children) const {
  const Bits theirs = position.own ^ position.stones;
  // With an odd number of cells left after the move, pairing them up takes a
  // threat on a lower row: its column ends there, and is paired the other way.
  const Bits odd = position.empty % 2 == 0 ? board_.lower : 0;
  Bits holds = 0;
  Bits wins = 0;
#pragma clang loop vectorize_width(kLanes) unroll(disable)
  for (int lane = 0; lane < kLanes; ++lane) {
    const Bits move = children.move[lane];
    const Bits stones = position.stones | move;
    const Bits playable = board_.Playable(stones);
    const Bits later = board_.cells & ~stones & ~playable;
    const Bits threats = children.threats[lane] & later;
    const Bits pivot = threats & odd & -(threats & odd);
    const Bits answers = (board_.upper ^ board_.ColumnsOf(pivot)) & later;
    const Bits in_play = board_.UpTo(threats & answers);
    const Bits left_over = theirs | playable | (later & in_play & ~answers);
    const bool paired = odd == 0 || pivot != 0;
    const Bits sure = paired && board_.Fours(left_over) == 0 ? move : 0;
    holds |= sure;
    wins |= board_.Fours(position.own | move | answers) != 0 ? sure : 0;
  }
  if (wins != 0) return 1;
  return holds != 0 ? 0 : -1;
}

[[gnu::always_inline]] inline uint64_t DropProver::Hash(
    DropPosition position) const {
  Bits key = board_.Key(position.own, position.stones);
  if (position.empty >= mirror_from_) key = std::min(key, board_.Mirror(key));
  return key * 0x9e3779b97f4a7c15;
}

VECTOR_CLONES int DropProver::Search(DropPosition position, Bits moves,
                                     Bits danger, int alpha) {
  if (position.empty <= 2) return 0;
  int low = LoseNext(position.empty - 2);
  int high = WinNow(position.empty - 2);
  if (low > alpha) return low;
  if (high <= alpha || !budget_.Spend()) return high;

  if (std::has_single_bit(moves)) {
    const DropPosition next = position.After(moves);
    const Bits threats = board_.Threats(position.own | moves) & ~next.stones;
    const Bits replies = SafeMoves(next.stones, threats);
    return replies == 0 ? high : -Search(next, replies, threats, -alpha - 1);
  }

  Children children;
  Expand(position, moves, danger, children);
  if (children.trapped != 0) return high;
  if (--high <= alpha) return high;
  if (alpha <= 0) {
    const int sure = FollowUpBound(position, children);
    if (sure >= 0 && sure > alpha) return sure;
  }

  const bool remembered = position.empty >= kTableFrom;
  const uint64_t hash = Hash(position);
  if (remembered) {
    Lanes hashes;
    int count = 0;
    for (Bits rest = moves; rest != 0; rest &= rest - 1) {
      hashes[count] = Hash(position.After(rest & -rest));
      __builtin_prefetch(table_.At(hashes[count++]).data());
    }
    const drop_table::Bounds known = drop_table::Find(table_, hash);
    low = std::max(low, known.low);
    high = std::min(high, known.high);
    if (low > alpha) return low;
    if (high <= alpha) return high;
    // A child that is already settled saves searching the ones before it.
    for (int i = 0; i < count; ++i) {
      const int score = -drop_table::Find(table_, hashes[i]).high;
      if (score > alpha) return score;
    }
  }

  const int64_t nodes_before = budget_.nodes();
  int best = low;
  while (best <= alpha) {
    const Bits rank = *std::ranges::max_element(children.rank);
    if (rank == 0) break;
    const Bits lane = rank % kLanes;
    children.rank[lane] = 0;
    best = std::max(best, -Search(position.After(children.move[lane]),
                                  children.replies[lane],
                                  children.threats[lane], -alpha - 1));
  }
  (best > alpha ? low : high) = best;
  if (remembered && !budget_.spent()) {
    drop_table::Store(table_, hash, {low, high},
                      budget_.nodes() - nodes_before);
  }
  return best;
}

bool DropProver::Probe(int threshold, Proof& proof) {
  const DropPosition root = DropPosition::Of(board_, game_);
  const auto found = [&](int score, Bits move) {
    for (const engine::Cell cell : game_.legal_moves()) {
      if ((board_.BitOf(cell) & move) != 0) proof.move = cell;
    }
    proof.low = score;
    return true;
  };
  const Bits wins = board_.Threats(root.own) & board_.Playable(root.stones);
  if (wins != 0) return found(WinNow(root.empty), wins);

  const Bits danger = board_.Threats(root.own ^ root.stones) & ~root.stones;
  Children children;
  Expand(root, SafeMoves(root.stones, danger), danger, children);
  if (children.trapped != 0 && WinNow(root.empty - 2) > threshold) {
    return found(WinNow(root.empty - 2), children.trapped);
  }
  std::ranges::sort(children.rank, std::greater());
  int best = proof.low;
  for (const Bits rank : children.rank) {
    if (rank == 0) break;
    const Bits lane = rank % kLanes;
    const int score =
        children.replies[lane] == 0
            ? WinNow(root.empty - 2)
            : -Search(root.After(children.move[lane]), children.replies[lane],
                      children.threats[lane], -threshold - 1);
    if (budget_.spent()) return false;
    if (score > threshold) return found(score, children.move[lane]);
    best = std::max(best, score);
  }
  proof.high = best;
  return true;
}

}  // namespace tictactoe::bot
