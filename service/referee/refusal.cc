#include "service/referee/refusal.h"

#include "absl/strings/cord.h"

namespace tictactoe {
namespace {

constexpr std::string_view kReasonPayload = "reason";

}  // namespace

absl::Status WithFact(absl::Status refusal, std::string_view name,
                      std::string_view value) {
  if (!value.empty()) refusal.SetPayload(name, absl::Cord(value));
  return refusal;
}

absl::Status MakeRefusal(Reason reason, std::string_view explanation) {
  return WithFact({reason.code, absl::StrCat(reason.name, ": ", explanation)},
                  kReasonPayload, reason.name);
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

absl::Status At(const absl::Status& refusal, std::string_view place) {
  absl::Status placed(refusal.code(),
                      absl::StrCat(refusal.message(), ", at ", place));
  refusal.ForEachPayload([&](std::string_view name, const absl::Cord& value) {
    placed.SetPayload(name, value);
  });
  return placed;
}

absl::Status StoreFailure(const absl::Status& error) {
  if (absl::IsResourceExhausted(error)) {
    return WithFact(Refuse(reason::kLimitReached, error.message()), "limit",
                    "max_games");
  }
  if (absl::IsDataLoss(error)) {
    return WithFact(
        Refuse(reason::kStoreUnavailable,
               "what is stored for this call is damaged: ", error.message()),
        "damaged", "true");
  }
  return Refuse(reason::kStoreUnavailable, error.message(),
                "; retry with the same request_id");
}

std::string ReasonOf(const absl::Status& refusal) {
  return std::string(refusal.GetPayload(kReasonPayload).value_or(absl::Cord()));
}

std::vector<std::pair<std::string, std::string>> FactsOf(
    const absl::Status& refusal) {
  std::vector<std::pair<std::string, std::string>> facts;
  refusal.ForEachPayload([&](std::string_view name, const absl::Cord& value) {
    if (name != kReasonPayload) facts.emplace_back(name, value);
  });
  return facts;
}

}  // namespace tictactoe
