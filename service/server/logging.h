#ifndef SERVICE_SERVER_LOGGING_H_
#define SERVICE_SERVER_LOGGING_H_

namespace tictactoe {

// Sends the log to standard error, one line an event, with line breaks and
// other control characters escaped. Call once.
void StartLogging(bool as_json);

}  // namespace tictactoe

#endif  // SERVICE_SERVER_LOGGING_H_
