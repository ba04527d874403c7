#include "client/cli/records/ending.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/cli/records/notation.h"
#include "client/cli/records/words.h"

namespace tictactoe::cli {
namespace {

using engine::Mark;

// ttt writes the first phrase of each cause. The letters are SGF's.
const std::multimap<Cause, std::string_view> kPhrases = {
    {Cause::kUnstated, ""},
    {Cause::kUnstated, "normal"},
    {Cause::kLine, "by a line"},
    {Cause::kResignation, "by resignation"},
    {Cause::kResignation, "resign"},
    {Cause::kResignation, "r"},
    {Cause::kAgreement, "by agreement"},
    {Cause::kAgreement, "agreed"},
    {Cause::kTimeout, "on time"},
    {Cause::kTimeout, "time forfeit"},
    {Cause::kTimeout, "timeout"},
    {Cause::kTimeout, "t"},
    {Cause::kIllegalMoves, "by illegal moves"},
    {Cause::kNoShow, "as a player did not show up"},
    {Cause::kExpiry, "as a seat stayed open"},
    {Cause::kRuling, "by a ruling"},
    {Cause::kRuling, "forfeit"},
    {Cause::kRuling, "f"}};

// So that "by a ruling" and "(ruling)" are the same.
std::string Gist(std::string_view phrase) {
  std::string gist;
  for (const std::string_view word : absl::StrSplit(phrase, ' ')) {
    if (!IsOneOf(word, {"by", "on", "a"})) gist += Key(word);
  }
  return gist;
}

Ending Because(Ending ending, std::string_view phrase) {
  ending.cause = Cause::kUnknown;
  const std::string gist = Gist(phrase);
  for (const auto& [cause, known] : kPhrases) {
    if (Gist(known) == gist) ending.cause = cause;
  }
  return ending;
}

Mark Opponent(Mark mark) { return mark == Mark::kX ? Mark::kO : Mark::kX; }

// With each score spelled as PGN spells it.
std::string Plain(std::string_view text) {
  return absl::StrReplaceAll(text, {{" : ", "-"},
                                    {" - ", "-"},
                                    {":", "-"},
                                    {"\u00a0", " "},
                                    {"–", "-"},
                                    {"½", "1/2"},
                                    {"0.5", "1/2"}});
}

std::pair<std::string, std::string> FirstWordAndRest(std::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits(absl::ByAnyChar(" ,+"), 1));
}

}  // namespace

std::string EndingWords(const Ending& ending) {
  std::string words = ending.aborted ? "aborted" : "draw";
  if (ending.winner != Mark::kNone)
    words = engine::Symbol(ending.winner) + std::string(" wins");
  if (ending.cause <= Cause::kUnknown) return words;
  return absl::StrCat(words, " ", kPhrases.lower_bound(ending.cause)->second);
}

Mark Sides::Of(std::string_view word) const {
  const auto named = names.find(absl::AsciiStrToLower(word));
  if (named != names.end()) return named->second;
  const Mark mark = ParseMark(word, players);
  if (mark != Mark::kNone) return mark;
  if (IsOneOf(word, {"black", "b", "winner1st"})) return Mark::kX;
  return IsOneOf(word, {"white", "w", "winner2nd"}) ? Mark::kO : Mark::kNone;
}

std::optional<Ending> Sides::EndingIn(std::string_view text) const {
  if (Of(text) != Mark::kNone) return Ending{Of(text)};
  const auto [first, rest] = FirstWordAndRest(Plain(text));
  if (first == "1-0") return Because({first_scorer}, rest);
  if (first == "0-1") return Because({Opponent(first_scorer)}, rest);
  if (IsScore(first) ||
      IsOneOf(first, {"draw", "drawn", "agreed", "tie", "jigo"}))
    return Because({}, rest);
  if (IsOneOf(first, {"aborted", "void"}))
    return Because({.aborted = true}, rest);
  const Mark side = Of(first);
  if (side == Mark::kNone) return std::nullopt;
  if (text.starts_with(first + "+")) return Because({side}, rest);
  const auto [verb, how] = FirstWordAndRest(rest);
  if (IsOneOf(verb, {"win", "wins", "won"})) return Because({side}, how);
  if (IsOneOf(verb, {"resigns", "resigned"}) && players == 2)
    return Ending{.winner = Opponent(side), .cause = Cause::kResignation};
  return std::nullopt;
}

bool IsScore(std::string_view word) {
  const std::string score = Plain(word);
  return score == "1-0" || score == "0-1" || score == "1/2-1/2";
}

}  // namespace tictactoe::cli
