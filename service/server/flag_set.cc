#include "service/server/flag_set.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text_file.h"

namespace tictactoe {
namespace {

std::string VariableOf(const std::string& name) {
  return "TICTACTOE_" + absl::AsciiStrToUpper(name);
}

// Unlike Abseil's durations, ours may begin with days: 30d, or 1d12h.
bool ParseDuration(std::string_view text, absl::Duration& duration) {
  const size_t unit = text.find_first_not_of("0123456789.");
  if (unit == std::string_view::npos || text[unit] != 'd')
    return absl::ParseDuration(text, &duration);
  // Read each day as one hour, and then add its other 23.
  const std::string hours = absl::StrCat(text.substr(0, unit), "h");
  absl::Duration part;
  if (!absl::ParseDuration(hours, &part) ||
      !absl::ParseDuration(absl::StrCat(hours, text.substr(unit + 1)),
                           &duration))
    return false;
  duration += 23 * part;
  return true;
}

}  // namespace

FlagSet::FlagSet(const std::string& usage)
    : app_(std::make_unique<CLI::App>()) {
  app_->usage(usage);
  app_->set_version_flag("--version", "tictactoe " TICTACTOE_VERSION);
  app_->allow_extras();  // CLI11's own error would quote them.
  app_->option_defaults()->take_last();
  const auto read = [this](const std::string& path) {
    if (const absl::Status status = ReadFlagFile(path); !status.ok())
      throw CLI::ValidationError(std::string(status.message()));
  };
  app_->add_option_function<std::string>(
          "--flagfile", read, "A file with one --flag=value on each line")
      ->trigger_on_parse();
}

FlagSet::~FlagSet() = default;

void FlagSet::Add(const std::string& name, bool& value,
                  const std::string& help) {
  AddParsed(name, help, "true or false",
            [&value](const std::string& text) {
              return absl::SimpleAtob(text, &value);
            })
      ->type_name("")
      ->expected(0);
}

void FlagSet::Add(const std::string& name, std::string& value,
                  const std::string& help) {
  app_->add_option("--" + name, value, help)
      ->envname(VariableOf(name))
      ->default_str(value);
}

void FlagSet::Add(const std::string& name, int& value, const std::string& help,
                  int least, int most) {
  AddParsed(name, help,
            absl::StrCat("a whole number from ", least, " to ", most),
            [=, &value](const std::string& text) {
              return absl::SimpleAtoi(text, &value) && least <= value &&
                     value <= most;
            })
      ->type_name("NUMBER")
      ->default_str(absl::StrCat(value));
}

void FlagSet::Add(const std::string& name, absl::Duration& value,
                  const std::string& help, absl::Duration least,
                  absl::Duration most) {
  std::string wanted = absl::StrCat(
      "a number and a unit, such as 500ms, 90s, 5m, 12h or 30d, and at least ",
      least);
  if (most != absl::InfiniteDuration())
    absl::StrAppend(&wanted, " and at most ", most);
  AddParsed(name, help, wanted,
            [=, &value](const std::string& text) {
              return ParseDuration(text, value) && least <= value &&
                     value <= most;
            })
      ->type_name("DURATION")
      ->default_str(absl::StrCat(value));
}

// Not one of CLI11's validators, because it ignores a variable that fails one.
CLI::Option* FlagSet::AddParsed(
    const std::string& name, const std::string& help, const std::string& wanted,
    const std::function<bool(const std::string&)>& set) {
  const auto parse = [=](const std::string& text) {
    if (set(text)) return;
    throw CLI::ValidationError(absl::StrCat(
        "--", name, " (or ", VariableOf(name), ") must be ", wanted));
  };
  return app_->add_option_function<std::string>("--" + name, parse, help)
      ->envname(VariableOf(name));
}

// CLI11's own reader is for TOML, and would split a URL at its commas.
absl::Status FlagSet::ReadFlagFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::vector<std::string> lines, ReadLines(path));
  for (int number = 1; number <= std::ssize(lines); ++number) {
    const std::string_view line = absl::StripAsciiWhitespace(lines[number - 1]);
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string> parts =
        absl::StrSplit(line, absl::MaxSplits('=', 1));
    CLI::Option* flag = app_->get_option_no_throw(parts[0]);
    if (flag == nullptr || flag->get_envname().empty() ||
        (parts.size() == 1 && flag->get_expected() > 0)) {
      return InFile(
          path,
          ErrorAt(number,
                  "expected --flag=value, with a flag that --help lists"));
    }
    flag->add_result(parts.size() == 1 ? "true" : parts[1]);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> FlagSet::Parse(int argc, char** argv) {
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) {
    // After "--flag=", CLI11 would take the next word for the value.
    const std::string_view word = argv[i];
    if (word.starts_with("--") && word.find('=') == word.size() - 1)
      reversed.emplace_back();
    reversed.emplace_back(word);
  }
  try {
    app_->parse(std::move(reversed));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) std::exit(app_->exit(error));
    return absl::InvalidArgumentError(error.what());
  }
  std::vector<std::string> words = app_->remaining();
  for (const std::string& word : words) {
    if (!word.starts_with('-')) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("there is no flag ",
                     word.substr(0, word.find_first_of("= ")), "; see --help"));
  }
  return words;
}

bool FlagSet::Given(const std::string& name) const {
  return app_->count("--" + name) > 0;
}

}  // namespace tictactoe
