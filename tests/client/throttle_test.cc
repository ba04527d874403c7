#include "client/cpp/throttle.h"

#include "absl/time/clock.h"
#include "tests/support/expect.h"

namespace tictactoe::client {
namespace {

class ThrottleTest : public testing::Test {
 protected:
  // As many calls as may, all at once. Returns how many that was.
  int Round(bool strained) {
    int calls = 0;
    while (throttle_.Enter(now_, absl::ZeroDuration())) ++calls;
    const absl::Time entered = now_ += absl::Seconds(1);
    now_ += absl::Seconds(1);
    for (int i = 0; i < calls; ++i) throttle_.Leave(entered, now_, strained);
    return calls;
  }

  Throttle throttle_;
  absl::Time now_;
};

TEST_F(ThrottleTest, HalvesOnceForEachStrainedRoundAndGrowsBack) {
  for (const int calls : {256, 128, 64, 32, 16, 8, 8})
    EXPECT_EQ(Round(/*strained=*/true), calls);
  for (const int calls : {8, 9, 10})
    EXPECT_EQ(Round(/*strained=*/false), calls);
  for (int round = 0; round < 50; ++round) Round(/*strained=*/false);
  EXPECT_EQ(Round(/*strained=*/false), Throttle::kMost);
}

}  // namespace
}  // namespace tictactoe::client
