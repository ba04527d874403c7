#ifndef BASE_LOGGING_H_
#define BASE_LOGGING_H_

#include <initializer_list>
#include <string_view>
#include <variant>

#include "absl/base/log_severity.h"

namespace tictactoe {

// From now on, Abseil's log and LogWithFields go to standard error, a line for
// each entry, with control characters escaped.
void StartLogging(bool as_json);

struct LogField {
  std::string_view name;
  std::variant<std::string_view, double> value;
};

// A line that programs can search. Empty values are left out, and long ones
// cut short. Does nothing before StartLogging.
void LogWithFields(absl::LogSeverity severity, std::string_view message,
                   std::initializer_list<LogField> fields);

}  // namespace tictactoe

#endif  // BASE_LOGGING_H_
