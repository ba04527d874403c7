#include "base/logging.h"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <span>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace tictactoe {
namespace {

constexpr size_t kMaxValueBytes = 256;

// As within a JSON string. Outside `quoted` text, quotation marks stay.
std::string Escape(std::string_view text, bool quoted) {
  std::string escaped;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      absl::StrAppendFormat(&escaped, "\\u%04x", c);
      continue;
    }
    if (c == '\\' || (quoted && c == '"')) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string Quote(std::string_view text) {
  return absl::StrCat("\"", Escape(text, /*quoted=*/true), "\"");
}

bool IsOneWord(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.' ||
           c == ':';
  });
}

// Never in the middle of a character.
std::string_view Shorten(std::string_view text) {
  size_t size = std::min(text.size(), kMaxValueBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  return text.substr(0, size);
}

class LineSink final : public absl::LogSink {
 public:
  explicit LineSink(bool as_json) : as_json_(as_json) {}

  void Send(const absl::LogEntry& entry) override {
    Write(entry.log_severity(), entry.text_message(), {});
  }

  void Write(absl::LogSeverity severity, std::string_view message,
             std::span<const LogField> fields) const {
    const std::string time = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ",
                                              absl::Now(), absl::UTCTimeZone());
    const char* level = absl::LogSeverityName(severity);
    // Beside fields a message is quoted, so that none can be forged in it.
    std::string line =
        as_json_
            ? absl::StrFormat(R"({"time":"%s","level":"%s","message":%s)", time,
                              level, Quote(message))
            : absl::StrCat(time, " ", level, " ",
                           fields.empty() ? Escape(message, /*quoted=*/false)
                                          : Quote(message));
    for (const auto& [name, value] : fields) {
      const std::string text = Format(value);
      if (!text.empty())
        absl::StrAppend(&line, as_json_ ? ",\"" : " ", name,
                        as_json_ ? "\":" : "=", text);
    }
    line += as_json_ ? "}\n" : "\n";
    std::fwrite(line.data(), 1, line.size(), stderr);
  }

 private:
  std::string Format(const decltype(LogField::value)& value) const {
    if (const double* number = std::get_if<double>(&value))
      return absl::StrFormat("%.15g", *number);
    const std::string_view text = Shorten(std::get<std::string_view>(value));
    return text.empty() || (!as_json_ && IsOneWord(text)) ? std::string(text)
                                                          : Quote(text);
  }

  bool as_json_;
};

// Set before the first thread starts.
const LineSink* started_sink = nullptr;

}  // namespace

void StartLogging(bool as_json) {
  static absl::NoDestructor<LineSink> sink(as_json);
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(sink.get());
  started_sink = sink.get();
}

void LogWithFields(absl::LogSeverity severity, std::string_view message,
                   std::initializer_list<LogField> fields) {
  if (started_sink != nullptr) started_sink->Write(severity, message, fields);
}

}  // namespace tictactoe
