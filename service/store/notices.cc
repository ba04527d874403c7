#include "service/store/notices.h"

#include <array>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tictactoe {

Notice NoticeOf(const Write& write) {
  return {Notice::Kind::kAppended,
          write.game_id,
          {write.uid, write.version},
          write.listing ? &*write.listing : nullptr,
          write.label};
}

void AppendLine(const Notice& notice, std::string& lines) {
  lines += static_cast<char>(notice.kind);
  absl::StrAppend(&lines, "\t", notice.game_id, "\t",
                  absl::BytesToHexString(BytesOf(notice.log_end.uid)), "\t",
                  notice.log_end.version, "\t", notice.label, "\n");
}

std::optional<Notice> ParseLine(std::string_view line) {
  const std::array<std::string_view, 5> fields = absl::StrSplit(line, '\t');
  std::string uid;
  int64_t version = 0;
  if (fields[0].empty() || !absl::HexStringToBytes(fields[2], &uid) ||
      !absl::SimpleAtoi(fields[3], &version)) {
    return std::nullopt;
  }
  return Notice{.kind = static_cast<Notice::Kind>(fields[0][0]),
                .game_id = fields[1],
                .log_end = {UidOf(uid), version},
                .label = fields[4]};
}

}  // namespace tictactoe
