#ifndef CLIENT_CLI_RECORDS_OWN_LINES_H_
#define CLIENT_CLI_RECORDS_OWN_LINES_H_

#include <string>
#include <string_view>

#include "client/cli/records/record.h"

// The lines "name: value" of ttt's own format. Its SGF and psq files have them
// too, for what those formats have no words for. They must be read for ever.
namespace tictactoe::cli {

// Whether ReadOwnLines uses statements of this name.
bool IsOwnName(std::string_view name);

// Takes the players, the label, the initial moves and the note from the
// record's statements.
absl::Status ReadOwnLines(Record& record);

// Each gives whole lines, or nothing if the file has nothing to say.
std::string PlayerLines(const GameFile& file);
// Nothing if a reader of these two `names` would get the players' ids.
std::string PlayerLinesUnless(const Words& names, const GameFile& file);
std::string LabelLine(const GameFile& file);
std::string InitialMovesLine(const GameFile& file);
std::string OutLine(int seat);
std::string EndingLines(const GameFile& file);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_OWN_LINES_H_
