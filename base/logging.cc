#include "base/logging.h"

#include <cstdio>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/str_format.h"

namespace tictactoe {
namespace {

// As within a JSON string. Text lines keep their quotation marks.
std::string Escape(std::string_view text, bool as_json) {
  std::string escaped;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      absl::StrAppendFormat(&escaped, "\\u%04x", c);
      continue;
    }
    if (c == '\\' || (as_json && c == '"')) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

class LineSink final : public absl::LogSink {
 public:
  explicit LineSink(bool as_json) : as_json_(as_json) {}

  void Send(const absl::LogEntry& entry) override {
    const std::string time = absl::FormatTime(
        "%Y-%m-%dT%H:%M:%E3SZ", entry.timestamp(), absl::UTCTimeZone());
    const char* level = absl::LogSeverityName(entry.log_severity());
    const std::string message = Escape(entry.text_message(), as_json_);
    const std::string line =
        as_json_
            ? absl::StrFormat(R"({"time":"%s","level":"%s","message":"%s"})"
                              "\n",
                              time, level, message)
            : absl::StrFormat("%s %s %s\n", time, level, message);
    std::fwrite(line.data(), 1, line.size(), stderr);
  }

 private:
  bool as_json_;
};

}  // namespace

void StartLogging(bool as_json) {
  static absl::NoDestructor<LineSink> sink(as_json);
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(sink.get());
}

}  // namespace tictactoe
