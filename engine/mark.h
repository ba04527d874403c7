#ifndef ENGINE_MARK_H_
#define ENGINE_MARK_H_

#include <cstdint>

namespace tictactoe::engine {

inline constexpr int kMaxPlayers = 8;

// What a cell holds. Players get their marks in turn order, so X moves first.
enum class Mark : uint8_t { kNone, kX, kO, kA, kB, kC, kD, kE, kF };

// Seats count from 0 in turn order.
constexpr Mark MarkOfSeat(int seat) { return static_cast<Mark>(seat + 1); }
constexpr int SeatOf(Mark mark) { return static_cast<int>(mark) - 1; }

// The mark's letter, or '.' for kNone.
constexpr char Symbol(Mark mark) { return ".XOABCDEF"[static_cast<int>(mark)]; }

}  // namespace tictactoe::engine

#endif  // ENGINE_MARK_H_
