#ifndef BASE_LOGGING_H_
#define BASE_LOGGING_H_

namespace tictactoe {

// Sends the log to standard error, one line an event, with line breaks and
// other control characters escaped. Call once.
void StartLogging(bool as_json);

}  // namespace tictactoe

#endif  // BASE_LOGGING_H_
