#ifndef CLIENT_CLI_PROMPT_H_
#define CLIENT_CLI_PROMPT_H_

#include <histedit.h>

#include <csignal>
#include <cstdint>
#include <string>
#include <string_view>

namespace tictactoe::cli {

// Lines from standard input, edited with libedit at a terminal. One at a time.
//
// Ctrl-C ends the input, so that the owner can tidy up, and the destructor then
// ends the program as the signal would have.
class Prompt {
 public:
  enum class Result : uint8_t { kLine, kWoken, kEnded };

  // Read gives way whenever `wake` is readable. It may be -1.
  explicit Prompt(int wake);
  Prompt(const Prompt&) = delete;
  ~Prompt();

  // Leaves the cursor at the start of a line. What was half typed on kWoken
  // comes back in the next call. An empty `text` asks for nothing: people may
  // type even so, but a script's next line is meant for its next turn.
  Result Read(std::string_view text, std::string& line);

 private:
  // kLine if there is input.
  Result Await(bool wants_input);
  Result Edit(std::string& line);
  Result ReadPlain(std::string& line);

  // For libedit.
  static Prompt& Of(EditLine* editor);
  static char* Text(EditLine* editor) { return Of(editor).text_.data(); }
  static int NextCharacter(EditLine* editor, wchar_t* character);

  const int wake_;
  struct sigaction before_ = {};
  EditLine* editor_ = nullptr;
  History* history_ = nullptr;
  std::string text_;
  std::string half_typed_;
  Result awaited_ = Result::kLine;
};

}  // namespace tictactoe::cli

#endif  // CLIENT_CLI_PROMPT_H_
