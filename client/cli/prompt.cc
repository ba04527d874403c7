#include "client/cli/prompt.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <clocale>
#include <cstdio>
#include <cwchar>
#include <iostream>
#include <utility>

#include "absl/strings/ascii.h"
#include "client/cli/records/printable.h"

namespace tictactoe::cli {
namespace {

constexpr int kHistoryLines = 100;

// Home, Delete, End and Ctrl with an arrow. Unbound, their tails would be
// typed.
constexpr std::pair<const char*, const char*> kMoreKeys[] = {
    {"\\e[1~", "ed-move-to-beg"},
    {"\\e[3~", "ed-delete-next-char"},
    {"\\e[4~", "ed-move-to-end"},
    {"\\e[1;5C", "em-next-word"},
    {"\\e[1;5D", "ed-prev-word"}};

// Readable after Ctrl-C, whichever thread the signal went to.
const int kInterrupted = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);

// A byte at a time: poll cannot see what a buffer has swallowed.
bool ReadByte(char& byte) { return read(STDIN_FILENO, &byte, 1) == 1; }

}  // namespace

Prompt::Prompt(int wake) : wake_(wake) {
  sigaction(SIGINT, nullptr, &before_);
  struct sigaction once = {};
  once.sa_handler = [](int /*signal*/) { eventfd_write(kInterrupted, 1); };
  once.sa_flags = SA_RESETHAND;
  if (before_.sa_handler != SIG_IGN) sigaction(SIGINT, &once, nullptr);

  if (isatty(STDIN_FILENO) != 1 || isatty(STDOUT_FILENO) != 1) return;
  std::setlocale(LC_CTYPE, "");
  // Installed, libedit has no descriptions of terminals. It edits a short line
  // just as well without, but would complain at every start.
  static FILE* const kNowhere = std::fopen("/dev/null", "we");
  if (kNowhere != nullptr) editor_ = el_init("ttt", stdin, stdout, kNowhere);
  if (editor_ == nullptr) return;
  history_ = history_init();
  HistEvent event;
  history(history_, &event, H_SETSIZE, kHistoryLines);
  el_set(editor_, EL_HIST, history, history_);
  el_set(editor_, EL_EDITOR, "emacs");
  for (const auto& [key, action] : kMoreKeys)
    el_set(editor_, EL_BIND, key, action, nullptr);
  el_set(editor_, EL_SIGNAL, 1);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_PROMPT, Text);
  el_set(editor_, EL_GETCFN, NextCharacter);
}

Prompt::~Prompt() {
  if (editor_ != nullptr) el_end(editor_);
  if (history_ != nullptr) history_end(history_);
  sigaction(SIGINT, &before_, nullptr);
  std::cout << std::flush;
  if (eventfd_t count = 0; eventfd_read(kInterrupted, &count) == 0)
    std::raise(SIGINT);
}

Prompt::Result Prompt::Read(std::string_view text, std::string& line) {
  text_ = text;
  line.clear();
  std::cout << std::flush;
  const Result result = editor_ != nullptr ? Edit(line) : ReadPlain(line);
  if (result != Result::kLine && !(text.empty() && half_typed_.empty()))
    std::cout << '\n';
  return result;
}

Prompt::Result Prompt::Await(bool wants_input) {
  std::array<pollfd, 3> sources = {
      {{kInterrupted, POLLIN, 0},
       {wake_, POLLIN, 0},
       {wants_input ? STDIN_FILENO : -1, POLLIN, 0}}};
  while (poll(sources.data(), sources.size(), -1) < 0) continue;
  if (sources[0].revents != 0) return Result::kEnded;
  return sources[1].revents != 0 ? Result::kWoken : Result::kLine;
}

Prompt::Result Prompt::Edit(std::string& line) {
  if (!half_typed_.empty())
    el_push(editor_, std::exchange(half_typed_, "").c_str());
  int length = 0;
  const char* edited = el_gets(editor_, &length);
  if (awaited_ != Result::kLine) return awaited_;
  if (edited == nullptr) return Result::kEnded;
  line = absl::StripAsciiWhitespace(edited);
  HistEvent event;
  if (!line.empty()) history(history_, &event, H_ENTER, line.c_str());
  return Result::kLine;
}

Prompt::Result Prompt::ReadPlain(std::string& line) {
  const bool typed = isatty(STDIN_FILENO) == 1;
  std::cout << text_ << std::flush;
  const Result result = Await(typed || !text_.empty());
  if (result != Result::kLine) return result;
  char byte = 0;
  while (ReadByte(byte) && byte != '\n') line += byte;
  if (line.empty() && byte != '\n') return Result::kEnded;
  absl::StripAsciiWhitespace(&line);
  if (!typed) std::cout << Printable(line) << '\n';
  return Result::kLine;
}

Prompt& Prompt::Of(EditLine* editor) {
  void* prompt = nullptr;
  el_get(editor, EL_CLIENTDATA, &prompt);
  return *static_cast<Prompt*>(prompt);
}

// Anything but 1 makes el_gets return.
int Prompt::NextCharacter(EditLine* editor, wchar_t* character) {
  Prompt& prompt = Of(editor);
  for (std::mbstate_t state = {};;) {
    prompt.awaited_ = prompt.Await(/*wants_input=*/true);
    if (prompt.awaited_ != Result::kLine) {
      const LineInfo& line = *el_line(editor);
      prompt.half_typed_.assign(line.buffer, line.lastchar);
      return 0;
    }
    char byte = 0;
    if (!ReadByte(byte)) return 0;
    const size_t used = std::mbrtowc(character, &byte, 1, &state);
    if (used <= 1) return 1;
    if (used == static_cast<size_t>(-1)) state = {};
  }
}

}  // namespace tictactoe::cli
