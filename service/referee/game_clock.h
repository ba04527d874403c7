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

  // Begins a turn, which without a seat has no limit and is charged to nobody.
  // What the running one has used so far is forgiven.
  void Start(std::optional<Seat> seat, absl::Time now) {
    running_ = seat;
    started_ = paused_at_.value_or(now);
    added_to_turn_ = used_at_last_stop_ = absl::ZeroDuration();
  }

  // During a pause, turns begin and end as usual but take no time.
  void Pause(absl::Time now) {
    paused_at_ = paused_at_.value_or(now);
    used_at_last_stop_ = Used(now);
  }
  void Resume(absl::Time now) {
    started_ += now - paused_at_.value_or(now);
    paused_at_.reset();
  }
  bool paused() const { return paused_at_.has_value(); }

  void AddTime(Seat seat, absl::Duration time) {
    Add(seat, time);
    if (seat == running_) added_to_turn_ += time;
  }
  // The longest of the limits that AddTime would raise, if it would raise any.
  std::optional<absl::Duration> LongestLimit(Seat seat) const {
    std::optional<absl::Duration> longest;
    if (seat == running_) longest = TurnLimit();
    if (banks_.empty()) return longest;
    return std::max(longest, std::optional(banks_[seat.index()]));
  }

  // The clock has stood still for that much of the time until now.
  void GiveBack(absl::Duration time, absl::Time now) {
    started_ += time;
    used_at_last_stop_ = Used(now);
  }

  // Charges the running turn to its player.
  void Stop(absl::Time now) {
    if (running_ && !OnFirstMove()) Add(*running_, -Used(now));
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
    const std::optional<absl::Duration> allowed = Allowed();
    if (!allowed || paused()) return std::nullopt;
    return started_ + *allowed;
  }

  // What was left of the running turn when the clock last started or stopped.
  std::optional<absl::Duration> TurnLeft() const {
    const std::optional<absl::Duration> allowed = Allowed();
    if (!allowed) return std::nullopt;
    return *allowed - used_at_last_stop_;
  }

  // How long the turn has taken so far.
  absl::Duration Used(absl::Time now) const {
    return paused_at_.value_or(now) - started_;
  }

  // What is left of the seat's `total`, if there is one.
  std::optional<absl::Duration> TimeLeft(Seat seat, absl::Time now) const {
    if (banks_.empty()) return std::nullopt;
    if (seat != running_ || OnFirstMove()) return banks_[seat.index()];
    return std::max(banks_[seat.index()] - Used(now), absl::ZeroDuration());
  }

  friend bool operator==(const GameClock&, const GameClock&) = default;

 private:
  // What the running turn may take, if anything limits it.
  std::optional<absl::Duration> Allowed() const {
    if (!running_) return std::nullopt;
    if (banks_.empty() || OnFirstMove()) return TurnLimit();
    return std::min(TurnLimit().value_or(kMaxBank), banks_[running_->index()]);
  }

  // What the running turn may take, whatever is left of `total`.
  std::optional<absl::Duration> TurnLimit() const {
    const absl::Duration limit =
        OnFirstMove() ? control_.first_move : control_.per_move;
    if (limit == absl::ZeroDuration()) return std::nullopt;
    return limit + added_to_turn_;
  }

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
  absl::Duration added_to_turn_;
  absl::Duration used_at_last_stop_;
  std::optional<absl::Time> paused_at_;
};

}  // namespace tictactoe

#endif  // SERVICE_REFEREE_GAME_CLOCK_H_
