#include "client/cli/records/game_file.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/text_file.h"
#include "client/cli/records/formats.h"
#include "client/cli/records/header.h"
#include "client/cli/records/record.h"

namespace tictactoe::cli {
namespace {

// The format's name, if it is one that is not read. Otherwise empty.
std::string_view ForeignFormat(std::string_view text) {
  static const RE2 kJson = Pattern(R"(^[\s[]*\{\s*")");
  static const RE2 kXml = Pattern(R"(^\s*<[?!A-Za-z])");
  if (text.starts_with("PK\3\4") || text.starts_with("\xd0\xcf\x11\xe0"))
    return "a workbook or an archive";
  if (text.starts_with("\xffRenLib")) return "a RenLib library";
  if (RE2::PartialMatch(text, kJson)) return "JSON";
  return RE2::PartialMatch(text, kXml) ? "XML" : "";
}

absl::Status ReadAnyFormat(std::string_view bytes, const ReadOptions& options,
                           Record& record, bool decoded = false) {
  const absl::StatusOr<Words> decoded_lines = DecodeLines(bytes);
  record.format = ForeignFormat(
      decoded_lines.ok() ? absl::StrJoin(*decoded_lines, " ") : bytes);
  if (!record.format.empty())
    return absl::InvalidArgumentError("save the moves as CSV, SGF or a list");
  ASSIGN_OR_RETURN(const Words texts, decoded_lines);
  std::vector<Line> lines(texts.size());
  for (int i = 0; i < std::ssize(texts); ++i) lines[i] = {i + 1, texts[i]};
  for (Lines rest = lines; !rest.empty(); rest = rest.subspan(1)) {
    if (OpensSgf(rest)) {
      const std::string encoding = SgfEncoding(bytes, options.game.value_or(1));
      if (decoded || encoding.empty()) return ReadSgf(rest, options, record);
      ASSIGN_OR_RETURN(const std::string text, Decode(bytes, encoding));
      return ReadAnyFormat(text, options, record, /*decoded=*/true);
    }
    if (OpensPsq(rest[0].text)) return ReadPsq(rest, options, record);
    if (OpensPgn(rest[0].text)) return ReadPgn(rest, options, record);
    if (MayHoldMove(rest[0].text, engine::Rules::Gomoku())) break;
  }
  return ReadText(lines, options, record);
}

std::string TakenAs(const Record& record, Written cell, int game) {
  std::vector<std::string> parts = {record.format,
                                    RulesText(record.file.rules)};
  if (record.games > 1)
    absl::StrAppend(&parts[0], ", game ", game, " of ", record.games);
  const int first = cell.lettered ? 1 : record.notation.count_from.value_or(0);
  if (!cell.lettered)
    parts.push_back(absl::StrCat("numbers count from ", first));
  if (cell.row) {
    parts.push_back(absl::StrCat(
        "row ", first, " at the ",
        record.notation.row_one == RowOne::kBottom ? "bottom" : "top"));
  }
  parts.insert(parts.end(), record.remarks.begin(), record.remarks.end());
  return absl::StrJoin(parts, "; ");
}

}  // namespace

absl::StatusOr<engine::Game> PositionOf(const GameFile& file) {
  ASSIGN_OR_RETURN(engine::Game game, engine::Game::Create(file.rules));
  for (const GameFile::Step& step : file.steps) {
    if (step.cell ? game.Play(*step.cell) != engine::Legality::kLegal
                  : !game.Retire(engine::MarkOfSeat(step.seat))) {
      return absl::InvalidArgumentError("the game is not legal");
    }
  }
  return game;
}

absl::StatusOr<Reading> ReadGame(std::string_view bytes,
                                 const ReadOptions& options) {
  Record record;
  absl::Status read = ReadAnyFormat(bytes, options, record);
  // The first move shows how the file writes its cells.
  Written first = {.lettered = true};
  if (!record.steps.empty() && record.steps[0].kind == Kind::kMove)
    first = record.steps[0].cell;
  // Gravity shows which way up letters' rows are: the first mark falls to the
  // bottom. Bare numbers could be wrong in other ways, and need the flag.
  if (record.file.rules.gravity && first.lettered && first.row == 1)
    record.notation.row_one = record.notation.row_one.value_or(RowOne::kBottom);
  if (read.ok()) read = Judge(record).status();
  if (!read.ok() && record.format.empty()) return read;
  if (!read.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("it seems to be ", record.format, "; ", read.message()));
  }
  return Reading{record.file, record.notation,
                 TakenAs(record, first, options.game.value_or(1))};
}

absl::StatusOr<std::string> WriteGame(const GameFile& file, Format format) {
  if (format == Format::kText) return WriteText(file);
  if (file.rules.players != 2) {
    return absl::InvalidArgumentError(
        "SGF and psq are for two players; the text format holds any game");
  }
  return format == Format::kSgf ? WriteSgf(file) : WritePsq(file);
}

}  // namespace tictactoe::cli
