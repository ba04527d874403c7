#ifndef CLIENT_CLI_RECORDS_FORMATS_H_
#define CLIENT_CLI_RECORDS_FORMATS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/records/game_file.h"
#include "client/cli/records/record.h"

// The formats, each in a file of its own. A reader fills in a Record, and
// leaves the judging to it.
namespace tictactoe::cli {

using Reader = absl::Status(Lines lines, const ReadOptions& options,
                            Record& record);

// These are told by how they open, and are read from there.
bool OpensSgf(Lines lines);
bool OpensPsq(std::string_view line);
bool OpensPgn(std::string_view line);
Reader ReadSgf, ReadPsq, ReadPgn;

// What CA names for an SGF file's `game`, counted from 1. It may be empty.
std::string SgfEncoding(std::string_view bytes, int game);

// Anything else: settings such as "rules:", around a table or a list.
Reader ReadText;

// These get no settings, and a record that has its rules.
Reader ReadTableOrList, ReadList;

std::string WriteText(const GameFile& file);
// For two players.
absl::StatusOr<std::string> WriteSgf(const GameFile& file);
absl::StatusOr<std::string> WritePsq(const GameFile& file);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_FORMATS_H_
