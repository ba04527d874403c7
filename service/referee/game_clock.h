#ifndef SERVICE_REFEREE_GAME_CLOCK_H_
#define SERVICE_REFEREE_GAME_CLOCK_H_

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "service/referee/seat.h"
#include "service/referee/settings.h"

namespace tictactoe {

// The players' clocks as data: nothing ticks. At most one runs at a time.
class GameClock {
 public:
  GameClock(const TimeControl& control, int seats)
      : control_(control),
        banks_(control.total > absl::ZeroDuration() ? seats : 0,
               control.total) {}

  // Begins a turn. What the running one has used so far is forgiven.
  void Start(Seat seat, absl::Time now) {
    running_ = seat;
    started_ = now;
  }

  void GiveBack(absl::Duration time) { started_ += time; }

  // Charges the running turn to its player.
  void Stop(absl::Time now) {
    if (running_ && !OnFirstMove()) Add(*running_, started_ - now);
    running_.reset();
  }

  // Stops, for a move that the seat has made.
  void Moved(Seat seat, absl::Time now) {
    Stop(now);
    Add(seat, control_.increment);
    have_moved_.insert(seat);
  }
  void RemoveIncrement(Seat seat, bool spare_one) {
    absl::Duration removed = control_.increment;
    if (spare_one && !banks_.empty()) {
      removed = std::clamp(banks_[seat.index()] - control_.increment,
                           absl::ZeroDuration(), removed);
    }
    Add(seat, -removed);
  }

  // Whether `first_move` is what limits the running turn.
  bool OnFirstMove() const {
    return running_ && control_.first_move > absl::ZeroDuration() &&
           !have_moved_.contains(*running_);
  }

  // When the running turn is lost on time, if ever.
  std::optional<absl::Time> Deadline() const {
    if (!running_) return std::nullopt;
    if (OnFirstMove()) return started_ + control_.first_move;
    absl::Duration allowed =
        banks_.empty() ? absl::InfiniteDuration() : banks_[running_->index()];
    if (control_.per_move > absl::ZeroDuration()) {
      allowed = std::min(allowed, control_.per_move);
    }
    if (allowed == absl::InfiniteDuration()) return std::nullopt;
    return started_ + allowed;
  }

  // What is left of the seat's `total`, if there is one.
  std::optional<absl::Duration> TimeLeft(Seat seat, absl::Time now) const {
    if (banks_.empty()) return std::nullopt;
    if (seat != running_ || OnFirstMove()) return banks_[seat.index()];
    return std::max(banks_[seat.index()] - (now - started_),
                    absl::ZeroDuration());
  }

  friend bool operator==(const GameClock&, const GameClock&) = default;

 private:
  void Add(Seat seat, absl::Duration time) {
    if (banks_.empty()) return;
    banks_[seat.index()] =
        std::clamp(banks_[seat.index()] + time, absl::ZeroDuration(), kMaxBank);
  }

  // Keeps every deadline within what a Timestamp can show.
  static constexpr absl::Duration kMaxBank = absl::Hours(100 * 365 * 24);

  TimeControl control_;
  std::vector<absl::Duration> banks_;  // Empty without a `total`.
  SeatSet have_moved_;  // An undo does not make them strangers again.
  std::optional<Seat> running_;
  absl::Time started_;
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_GAME_CLOCK_H_
