#include "service/live/log/record.h"

#include "absl/crc/crc32c.h"
#include "tests/service/live/live_test.h"

namespace tictactoe::test {
namespace {

std::string Number(uint64_t value) {
  std::string bytes;
  for (value *= 2; value >= 0x80; value >>= 7)
    bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

// A second event by X as record.h describes it, from its kind on.
std::string Record(const std::vector<uint64_t>& kind_and_fields) {
  std::string payload = Number(1'800'000'000'000'000) + Number(0) + Number(0);
  for (const uint64_t number : kind_and_fields) payload += Number(number);
  const auto crc = absl::ExtendCrc32c(absl::crc32c_t{2}, payload);
  return Number(payload.size()) + payload + Number(static_cast<uint32_t>(crc));
}

class RecordTest : public LiveTest {
 protected:
  std::string VerdictWith(const std::string& record) {
    UseStore(NewMemoryStore(1));
    Create();
    EXPECT_OK(Wait(store_->Append({id_, State().setup->uid, 2, record})));
    Restart();
    return Verdict(Find(id_));
  }
};

TEST_F(RecordTest, AMoveIsWrittenAsTheFirstReleaseWroteIt) {
  const Event move = {uptime().Now(), Seat(0), "", event::Moved{{1, 2}}};
  EXPECT_EQ(EncodeRecord(move, 2), Record({2, 1, 2}));
  EXPECT_EQ(VerdictWith(Record({2, 1, 2})), "OK");
}

TEST_F(RecordTest, AddedFieldsAreWrittenUpToTheLastThatIsNotItsDefault) {
  const auto undo = [&](bool spares, int given_back) {
    return EncodeRecord(
        {uptime().Now(), Seat(0), "", event::Undone{4, 0, spares},
         absl::Microseconds(given_back)},
        2);
  };
  EXPECT_EQ(undo(false, 0), Record({3, 4, 0}));
  EXPECT_EQ(undo(true, 0), Record({3, 4, 0, 1}));
  EXPECT_EQ(undo(false, 900), Record({3, 4, 0, 0, 900}));
}

TEST_F(RecordTest, AnUnknownOrMissingFieldOrABadChecksumIsDamage) {
  std::string flipped = Record({60});
  flipped[3] ^= 1;
  for (const std::string& record :
       {Record({60}), Record({4, 9, 0}), Record({2, 1, 2, 0, 0, 0, 0, 0, 0, 7}),
        Record({2, 1}), flipped}) {
    EXPECT_EQ(VerdictWith(record), "STORE_UNAVAILABLE");
    EXPECT_THAT(Wait(live_->lists.Read(ListQuery{.limit = 9}, caller_))->games,
                testing::IsEmpty());
  }
}

}  // namespace
}  // namespace tictactoe::test
