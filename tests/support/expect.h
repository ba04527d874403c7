#ifndef TESTS_SUPPORT_EXPECT_H_
#define TESTS_SUPPORT_EXPECT_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/status/statusor.h"

namespace tictactoe::test {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// The message of a status or a StatusOr; "OK" if it has none.
template <typename Result>
std::string Said(const Result& result) {
  return result.ok() ? "OK" : std::string(StatusOf(result).message());
}

// "OK", or the reason of a refusal.
template <typename Result>
std::string Verdict(const Result& result) {
  return Said(result).substr(0, Said(result).find(':'));
}

}  // namespace tictactoe::test

#define EXPECT_OK(...) EXPECT_EQ(::tictactoe::test::Said(__VA_ARGS__), "OK")
#define ASSERT_OK(...) ASSERT_EQ(::tictactoe::test::Said(__VA_ARGS__), "OK")

#endif  // TESTS_SUPPORT_EXPECT_H_
