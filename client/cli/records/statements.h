#ifndef CLIENT_CLI_RECORDS_STATEMENTS_H_
#define CLIENT_CLI_RECORDS_STATEMENTS_H_

#include <string_view>

#include "client/cli/records/record.h"

// What a record's statements mean. The words are the same in every format, and
// a value that is not known is refused.
namespace tictactoe::cli {

// A line like "Size: 15", if an export or the functions below use its name.
std::optional<Statement> StatementIn(const Line& line);

// The first of this name, in any case. Its value is empty if there is none.
Statement Find(const Statements& statements, std::string_view name);

// What a statement of this name, such as "Board size", is about.
enum class Topic : uint8_t { kOther, kRules, kSize, kResult };
Topic TopicOf(std::string_view name);

// Whether it says something about the topic, which a value such as "?" does
// not.
bool IsAbout(Topic topic, const Statement& stated);

// Such as: the rule "Caro" `what`.
std::string Cite(const Statement& stated, std::string_view what);

// Sets the record's rules to the format's `usual` ones, changed by a preset,
// then by the statements, and then by the other flags. Call it before adding
// remarks, and again after adding statements.
absl::Status SetRules(engine::Rules usual, GivenRules given, Record& record);

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_RECORDS_STATEMENTS_H_
