#ifndef TESTS_FAULTS_HISTORY_H_
#define TESTS_FAULTS_HISTORY_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

// What callers saw of one game while things went wrong, and a checker for each
// promise. A checker returns what was broken, or nothing.
namespace tictactoe::test {

struct History {
  // A write, over all its attempts. `action` names the player too.
  struct Write {
    std::string action;
    bool acknowledged = false;
    bool had_unknown_attempt = false;
    int64_t version = 0;  // Of its event, if a first reply told.
  };

  // A state that a reply or a watch showed. The times are a counter's.
  struct Sighting {
    int64_t version = 0;
    std::string state;
    int64_t asked = 0;  // 0 for a watch, which may lag.
    int64_t answered = 0;
    bool final = false;
  };

  // One version, as read back at the end.
  struct Entry {
    std::string action;
    std::string state;
  };

  std::vector<Write> writes;
  std::vector<Sighting> sightings;
  std::vector<int64_t> watched;  // Versions, from the creation to the end.
  std::vector<Entry> log;        // From version 1.
};

std::string KeepsEveryAcknowledgedWriteOnce(const History& history);
std::string EachVersionNamesOneState(const History& history);
std::string NoReadGoesBackInTime(const History& history);
std::string AFinalResultNeverChanges(const History& history);
std::string WatcherSeesEachVersionOnceInOrder(const History& history);

// What a reader of a feed got. A result is named by its game's id, and an event
// by that, a space and its version.
struct FeedHistory {
  // Each page, with how many entries the reader had handled before it. It
  // crashed before it handled some.
  std::vector<std::pair<size_t, std::vector<std::string>>> pages;
  std::vector<std::string> handled;
  // At the end: the feed from its beginning, and what the games call for.
  std::vector<std::string> feed;
  std::vector<std::string> expected;
};

std::string FeedHasEveryEntryOnceInOneOrder(const FeedHistory& history);

}  // namespace tictactoe::test

#endif  // TESTS_FAULTS_HISTORY_H_
