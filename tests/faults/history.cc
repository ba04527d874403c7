#include "tests/faults/history.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tictactoe::test {

std::string KeepsEveryAcknowledgedWriteOnce(const History& history) {
  struct Count {
    int acknowledged = 0;
    int perhaps =
        0;  // A refused retry may have been overtaken by its first attempt.
    int logged = 0;
  };
  std::map<std::string, Count> counts;
  for (const History::Entry& entry : history.log) ++counts[entry.action].logged;
  for (const History::Write& write : history.writes) {
    if (write.acknowledged) ++counts[write.action].acknowledged;
    if (!write.acknowledged && write.had_unknown_attempt)
      ++counts[write.action].perhaps;
    if (write.version > std::ssize(history.log) ||
        (write.version > 0 &&
         history.log[write.version - 1].action != write.action)) {
      return absl::StrCat("version ", write.version, " is no longer ",
                          write.action);
    }
  }
  for (const auto& [action, count] : counts) {
    if (count.logged < count.acknowledged) return "lost " + action;
    if (count.logged > count.acknowledged + count.perhaps)
      return "doubled " + action;
  }
  return "";
}

std::string EachVersionNamesOneState(const History& history) {
  for (const History::Sighting& seen : history.sightings) {
    if (seen.version > std::ssize(history.log) ||
        history.log[seen.version - 1].state != seen.state) {
      return absl::StrCat("version ", seen.version, " was also ", seen.state);
    }
  }
  return "";
}

std::string NoReadGoesBackInTime(const History& history) {
  for (const History::Sighting& earlier : history.sightings) {
    for (const History::Sighting& later : history.sightings) {
      if (earlier.answered < later.asked && later.version < earlier.version) {
        return absl::StrCat("version ", later.version, " was shown after ",
                            earlier.version);
      }
    }
  }
  return "";
}

std::string AFinalResultNeverChanges(const History& history) {
  for (const History::Sighting& seen : history.sightings) {
    if (seen.final && seen.version != std::ssize(history.log)) {
      return absl::StrCat("the game went on after its final version ",
                          seen.version);
    }
  }
  return "";
}

std::string WatcherSeesEachVersionOnceInOrder(const History& history) {
  int64_t expected = 1;
  for (const int64_t version : history.watched) {
    if (version != expected++)
      return absl::StrCat("version ", version, " came out of turn");
  }
  return history.watched.size() == history.log.size() ? ""
                                                      : "the watch ended early";
}

std::string FeedHasEveryEntryOnceInOneOrder(const FeedHistory& history) {
  std::map<std::string, int> surplus;
  for (const std::string& id : history.feed) ++surplus[id];
  for (const std::string& id : history.expected) --surplus[id];
  for (const auto& [id, count] : surplus) {
    if (count != 0)
      return absl::StrCat("the feed ",
                          count < 0 ? "lacks " : "has one too many of ", id);
  }
  std::map<std::string, int> versions;
  for (const std::string& entry : history.feed) {
    const std::pair<std::string, std::string> words =
        absl::StrSplit(entry, ' ');
    if (!words.second.empty() &&
        words.second != absl::StrCat(++versions[words.first]))
      return entry + " came out of turn";
  }
  for (auto [place, page] : history.pages) {
    for (const std::string& id : page) {
      if (place >= history.feed.size() || history.feed[place++] != id)
        return id + " has changed its place in the feed";
    }
  }
  return history.handled == history.feed
             ? ""
             : "the reader has not handled the whole feed";
}

}  // namespace tictactoe::test
