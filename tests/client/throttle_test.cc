#include "client/cpp/throttle.h"

#include <vector>

#include "absl/time/clock.h"
#include "tests/support/expect.h"

namespace tictactoe::client {
namespace {

using Ending = Throttle::Ending;

class ThrottleTest : public testing::Test {
 protected:
  // Starts as many calls as may.
  std::vector<Throttle::Slot> Fill() {
    std::vector<Throttle::Slot> slots;
    for (Throttle::Slot slot; throttle_.Take(slot, now_, absl::ZeroDuration());
         slot = {}) {
      slots.push_back(slot);
    }
    return slots;
  }

  void Answer(const Throttle::Slot& slot, bool strained) {
    throttle_.Note(slot, now_, Ending::kAnswered, strained);
    throttle_.Release(slot);
  }

  // Returns how many calls it had.
  size_t Round(bool strained) {
    now_ += absl::Seconds(1);
    const std::vector<Throttle::Slot> slots = Fill();
    now_ += absl::Seconds(1);
    for (const Throttle::Slot& slot : slots) Answer(slot, strained);
    return slots.size();
  }

  Throttle throttle_;
  absl::Time now_;
};

TEST_F(ThrottleTest, HalvesOnceForEachStrainedRoundAndGrowsBack) {
  for (const size_t calls : {256, 128, 64, 32, 16, 8, 8})
    EXPECT_EQ(Round(/*strained=*/true), calls);
  for (const size_t calls : {8, 9, 10})
    EXPECT_EQ(Round(/*strained=*/false), calls);
  for (int round = 0; round < 50; ++round) Round(/*strained=*/false);
  EXPECT_EQ(Round(/*strained=*/false), Throttle::kMost);
}

TEST_F(ThrottleTest, CallsLoseTheirSlotsOnlyOnceALaterOneIsAnswered) {
  Answer(Fill().back(), /*strained=*/false);
  EXPECT_EQ(Fill().size(), 1);
  now_ += absl::Seconds(1);
  EXPECT_EQ(Fill().size(), 255);
  now_ += absl::Seconds(1);
  EXPECT_EQ(Fill().size(), 0);
}

TEST_F(ThrottleTest, AttemptsGetLongerOnlyWhenAllCallsAreSlow) {
  const std::vector<Throttle::Slot> slots = Fill();
  Answer(slots[1], /*strained=*/false);
  now_ += kSilence;
  throttle_.Note(slots[0], now_, Ending::kOutOfTime, /*strained=*/true);
  EXPECT_EQ(throttle_.Patience(), kSilence);
  throttle_.Note(slots[2], now_, Ending::kOutOfTime, /*strained=*/true);
  EXPECT_EQ(throttle_.Patience(), 3 * kSilence);
}

}  // namespace
}  // namespace tictactoe::client
