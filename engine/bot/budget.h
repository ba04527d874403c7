#ifndef ENGINE_BOT_BUDGET_H_
#define ENGINE_BOT_BUDGET_H_

#include <cstdint>
#include <functional>
#include <utility>

namespace tictactoe::bot {

// How much of its allowance a search has used: 0 at the start, 1 or more when
// it must stop. The caller may go by time, by a cancellation or by `nodes`,
// the positions visited so far, which makes the search repeatable.
using Progress = std::function<double(int64_t nodes)>;

inline Progress NodeLimit(int64_t limit) {
  return [limit](int64_t nodes) {
    return static_cast<double>(nodes) / static_cast<double>(limit);
  };
}

inline Progress Unlimited() {
  return [](int64_t /*nodes*/) { return 0.0; };
}

// Counts a search's nodes, and asks its Progress now and then whether to go on.
class Budget {
 public:
  explicit Budget(Progress progress) : progress_(std::move(progress)) {}

  // Lets the next stage of a search run until Progress reaches `share`.
  void AllowUpTo(double share) {
    share_ = share;
    spent_ = progress_(nodes_) >= share_;
  }

  // Counts work. False once the stage has to stop.
  bool Spend(int nodes = 1) {
    nodes_ += nodes;
    if (nodes_ >= next_check_) {
      next_check_ = nodes_ + kCheckInterval;
      spent_ = spent_ || progress_(nodes_) >= share_;
    }
    return !spent_;
  }

  bool spent() const { return spent_; }
  int64_t nodes() const { return nodes_; }

 private:
  static constexpr int kCheckInterval = 1024;

  Progress progress_;
  double share_ = 1;
  int64_t nodes_ = 0;
  int64_t next_check_ = kCheckInterval;
  bool spent_ = false;
};

}  // namespace tictactoe::bot

#endif  // ENGINE_BOT_BUDGET_H_
