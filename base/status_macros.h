#ifndef BASE_STATUS_MACROS_H_
#define BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Early returns on a failed absl::Status or StatusOr. The CO_ forms are for
// coroutines.
#define RETURN_IF_ERROR(...) TTT_IF_ERROR(return, __VA_ARGS__)
#define CO_RETURN_IF_ERROR(...) TTT_IF_ERROR(co_return, __VA_ARGS__)
#define ASSIGN_OR_RETURN(target, ...) \
  TTT_ASSIGN(return, TTT_JOIN(result, __LINE__), target, __VA_ARGS__)
#define CO_ASSIGN_OR_RETURN(target, ...) \
  TTT_ASSIGN(co_return, TTT_JOIN(result, __LINE__), target, __VA_ARGS__)

#define TTT_IF_ERROR(leave, ...)                                      \
  do {                                                                \
    if (absl::Status error = (__VA_ARGS__); !error.ok()) leave error; \
  } while (false)
#define TTT_ASSIGN(leave, result, target, ...)        \
  auto result = (__VA_ARGS__);                        \
  if (!result.ok()) leave std::move(result).status(); \
  target = *std::move(result)
#define TTT_JOIN(a, b) TTT_JOIN_EXPANDED(a, b)
#define TTT_JOIN_EXPANDED(a, b) a##b

#endif  // BASE_STATUS_MACROS_H_
