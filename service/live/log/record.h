#ifndef SERVICE_LIVE_LOG_RECORD_H_
#define SERVICE_LIVE_LOG_RECORD_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/referee/event.h"
#include "service/referee/tokens.h"

// The bytes that stand for an event in a store. What a release has written,
// every later one must read.
//
// A record is a payload's length, the payload and its CRC-32C. The payload is
// the fields that record.cc lists. Numbers, enums and times in microseconds are
// zigzag varints. A string or a list starts with its length, and an optional
// value with a bool.
//
// Records may grow only by new kinds, new values of an enum, and fields at the
// end. Trailing defaults are not written, so the same settings give the same
// bytes in every release, which the names of quick match's pools rely on.
namespace tictactoe {

std::string EncodeRecord(const Event& event, int64_t version);
std::string EncodeRecord(const Revocation& revocation, int64_t place);

// Takes one record off the front of `bytes`. DATA_LOSS if it is damaged, was
// written for another version, or has an unknown kind, field or value.
absl::StatusOr<Event> DecodeRecord(std::string_view& bytes, int64_t version);
absl::StatusOr<Revocation> DecodeRevocation(std::string_view& bytes,
                                            int64_t place);

}  // namespace tictactoe

#endif  // SERVICE_LIVE_LOG_RECORD_H_
