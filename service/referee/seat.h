#ifndef SERVICE_REFEREE_SEAT_H_
#define SERVICE_REFEREE_SEAT_H_

#include <bitset>
#include <ranges>

#include "engine/mark.h"

namespace tictactoe {

// A place at a game's table. They count from 0 in turn order.
class Seat {
 public:
  constexpr explicit Seat(int index) : index_(index) {}
  constexpr explicit Seat(engine::Mark mark) : index_(engine::SeatOf(mark)) {}

  constexpr int index() const { return index_; }
  constexpr engine::Mark mark() const { return engine::MarkOfSeat(index_); }

  friend bool operator==(Seat, Seat) = default;

 private:
  int index_;
};

// The first `count` seats, for loops.
inline auto FirstSeats(int count) {
  return std::views::iota(0, count) |
         std::views::transform([](int index) { return Seat(index); });
}

class SeatSet {
 public:
  bool contains(Seat seat) const { return bits_[seat.index()]; }
  bool empty() const { return bits_.none(); }
  int size() const { return static_cast<int>(bits_.count()); }

  void insert(Seat seat) { bits_[seat.index()] = true; }
  void erase(Seat seat) { bits_[seat.index()] = false; }

  friend bool operator==(SeatSet, SeatSet) = default;

 private:
  std::bitset<engine::kMaxPlayers> bits_;
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_SEAT_H_
