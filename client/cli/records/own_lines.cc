#include "client/cli/records/own_lines.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "base/utf8.h"
#include "client/cli/records/printable.h"

namespace tictactoe::cli {
namespace {

std::string Quoted(std::string_view name, std::string_view text) {
  return absl::StrCat(
      name, ": \"",
      Printable(absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}})),
      "\"\n");
}

absl::Status Unquote(const Statement& stated, std::string& text) {
  const std::string_view value = stated.value;
  text = value;
  if (value.starts_with('"') &&
      (value.size() < 2 || !value.ends_with('"') ||
       !absl::CUnescape(value.substr(1, value.size() - 2), &text))) {
    return ErrorAt(stated.line, "the quoted text is malformed");
  }
  if (IsUtf8(text)) return absl::OkStatus();
  return ErrorAt(stated.line, "the text is not UTF-8; save the file as UTF-8");
}

}  // namespace

bool IsOwnName(std::string_view name) {
  return IsOneOf(name, {"player", "label", "initialmoves", "out", "note"});
}

absl::Status ReadOwnLines(Record& record) {
  Words players;
  for (const Statement& stated : record.statements) {
    if (stated.name == "player")
      RETURN_IF_ERROR(Unquote(stated, players.emplace_back()));
    if (stated.name == "label")
      RETURN_IF_ERROR(Unquote(stated, record.file.label));
    if (stated.name == "note") RETURN_IF_ERROR(Unquote(stated, record.note));
    if (stated.name == "initialmoves")
      record.file.initial_moves = ParseNumber(stated.value).value_or(-1);
  }
  if (!players.empty()) record.file.player_ids = players;
  record.sides.players = static_cast<int>(record.file.player_ids.size());
  return absl::OkStatus();
}

std::string PlayerLines(const GameFile& file) {
  std::string lines;
  for (const std::string& id : file.player_ids) lines += Quoted("player", id);
  return lines;
}

std::string PlayerLinesUnless(const Words& names, const GameFile& file) {
  Record read;
  read.NamePlayers(names[0], names[1]);
  return read.file.player_ids == file.player_ids ? "" : PlayerLines(file);
}

std::string LabelLine(const GameFile& file) {
  return file.label.empty() ? "" : Quoted("label", file.label);
}

std::string InitialMovesLine(const GameFile& file) {
  if (file.initial_moves == 0) return "";
  return absl::StrCat("initial moves: ", file.initial_moves, "\n");
}

std::string OutLine(int seat) {
  return std::string("out: ") + engine::Symbol(engine::MarkOfSeat(seat)) + "\n";
}

std::string EndingLines(const GameFile& file) {
  if (!file.ending) return "";
  if (file.ending == kAgreedDraw) return "draw: agreed\n";
  const std::string& note = file.ending->note;
  return absl::StrCat("result: ", EndingWords(*file.ending), "\n",
                      note.empty() ? "" : Quoted("note", note));
}

}  // namespace tictactoe::cli
