#include "service/referee/refusal.h"

#include "absl/strings/cord.h"

namespace tictactoe {
namespace {

absl::Status WithFact(absl::Status refusal, std::string_view name,
                      std::string_view value) {
  refusal.SetPayload(name, absl::Cord(value));
  return refusal;
}

}  // namespace

absl::Status MakeRefusal(Reason reason, std::string_view explanation) {
  return {reason.code, absl::StrCat(reason.name, ": ", explanation)};
}

absl::Status InvalidField(std::string_view field, std::string_view rule) {
  return WithFact(Refuse(reason::kInvalidField, field, " ", rule), "field",
                  field);
}

absl::Status LimitReached(int64_t limit, std::string_view what,
                          std::string_view flag) {
  return WithFact(
      Refuse(reason::kLimitReached, limit, " ", what, " (--", flag, ")"),
      "limit", flag);
}

absl::Status WithVersion(absl::Status refusal, int64_t version) {
  return WithFact(std::move(refusal), "version", absl::StrCat(version));
}

absl::Status StoreFailure(const absl::Status& error) {
  if (absl::IsResourceExhausted(error)) {
    return WithFact(Refuse(reason::kLimitReached, error.message()), "limit",
                    "max_games");
  }
  if (absl::IsDataLoss(error)) {
    return Refuse(reason::kStoreUnavailable,
                  "what is stored for this call is damaged: ", error.message());
  }
  return Refuse(reason::kStoreUnavailable, error.message(),
                "; retry with the same request_id");
}

std::string_view ReasonOf(const absl::Status& refusal) {
  const size_t end = refusal.message().find(':');
  return refusal.message().substr(0, end == std::string_view::npos ? 0 : end);
}

std::vector<std::pair<std::string, std::string>> FactsOf(
    const absl::Status& refusal) {
  std::vector<std::pair<std::string, std::string>> facts;
  refusal.ForEachPayload([&](std::string_view name, const absl::Cord& value) {
    facts.emplace_back(name, value);
  });
  return facts;
}

}  // namespace tictactoe
