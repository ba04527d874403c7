#include "service/live/log/game_log.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/live/log/claims.h"
#include "service/live/log/record.h"
#include "service/referee/match.h"

namespace tictactoe {
namespace {

constexpr size_t kLongLog = 512;

absl::Status Damaged(const StoredGame& stored, int64_t version) {
  return absl::DataLossError(absl::StrCat(
      "event ", version, " of game ", stored.key.game_id, " is unreadable"));
}

// Whether a stored first event is safe to build a state from.
bool CreatesGame(const Event& event, const StoredGame& stored) {
  const auto* created = std::get_if<event::Created>(&event.change);
  if (created == nullptr || event.seat) return false;
  const GameSetup& setup = *created->setup;
  const engine::Rules& rules = setup.settings.rules;
  const auto opens = [&](const Cells& moves) {
    if (moves.empty()) return true;
    const absl::StatusOr<engine::Game> game =
        engine::Game::Replay(rules, moves);
    return game.ok() && !game->over();
  };
  return setup.game_id == stored.key.game_id &&
         setup.uid == stored.log_end.uid && rules.Validate().ok() &&
         std::max(rules.rows, rules.cols) <= kMaxBoardSide &&
         std::ssize(setup.settings.players) == rules.players &&
         opens(setup.settings.initial_moves) &&
         (setup.settings.seat_order.empty() ||
          std::ranges::is_permutation(setup.settings.seat_order,
                                      std::views::iota(0, rules.players))) &&
         (!setup.round ||
          (std::ssize(setup.round->scores) == rules.players &&
           setup.round->number >= 1 && setup.round->number <= kMaxRounds &&
           opens(OpeningOf(*setup.round, setup.round->number + 1))));
}

// Adds the names that this event of a quick match claims or gives up.
void AddClaims(const Event& event, const GameState& state, Write& write) {
  const auto* joined = std::get_if<event::Joined>(&event.change);
  if (joined != nullptr && joined->quick)
    write.claims = {TicketOf(joined->player_id, event.request_id)};
  if (write.version == 1)
    write.claims = {TicketOf(state.settings().players[0].id, event.request_id)};
  if (!state.waiting()) {
    write.gives_up = PoolOf(state.settings());
  } else if (write.version == 1) {
    write.claims.push_back(PoolOf(state.settings()));
  }
}

// The part of `whole` that comes before its `rest`.
std::string_view Before(std::string_view rest, std::string_view whole) {
  return whole.substr(0, whole.size() - rest.size());
}

// Most games are short and many are loaded, so doubling would waste too much.
size_t RoomFor(size_t size, size_t more) { return size + size / 8 + 2 * more; }

uint32_t HashOfRequest(std::string_view request_id) {
  return static_cast<uint32_t>(absl::HashOf(request_id));
}

}  // namespace

GameLog::GameLog(const Event& created)
    : GameLog(created, EncodeRecord(created, 1)) {}

GameLog::GameLog(const Event& created, std::string_view record)
    : state_(std::get<event::Created>(created.change).setup, created.time) {
  Remember(created, record, /*changes_listing=*/true);
}

absl::StatusOr<GameLog> GameLog::Replay(const StoredGame& stored) {
  std::string_view records = stored.records;
  const absl::StatusOr<Event> first = DecodeRecord(records, 1);
  if (!first.ok() || !CreatesGame(*first, stored)) return Damaged(stored, 1);
  GameLog log(*first, Before(records, stored.records));
  log.ReserveRecords(stored.records.size());
  if (stored.log_end.version < 1) return Damaged(stored, 1);
  RETURN_IF_ERROR(log.CatchUp(stored));
  return log;
}

absl::Status GameLog::CatchUp(const StoredGame& stored) {
  const auto lost = [&] {
    return absl::AbortedError("events of game " + stored.key.game_id);
  };
  if (stored.log_end.version < state_.version) return lost();
  std::string_view records = stored.records;
  for (int64_t version = stored.first_version; !records.empty(); ++version) {
    const std::string_view from = records;
    const absl::StatusOr<Event> event = DecodeRecord(records, version);
    if (!event.ok()) return Damaged(stored, version);
    const std::string_view record = Before(records, from);
    if (version <= state_.version) {
      if (record != RecordAt(version)) return lost();
    } else if (!Append(*event, record)) {
      return Damaged(stored, version);
    }
  }
  if (log_end() != stored.log_end) return Damaged(stored, state_.version + 1);
  revocations_.clear();
  revocation_bytes_ = std::ssize(stored.revocations);
  for (records = stored.revocations; !records.empty();) {
    absl::StatusOr<Revocation> next =
        DecodeRevocation(records, std::ssize(revocations_) + 1);
    if (!next.ok()) {
      return {next.status().code(),
              absl::StrCat("a revocation in game ", stored.key.game_id, " ",
                           next.status().message())};
    }
    revocations_.push_back(*std::move(next));
  }
  return absl::OkStatus();
}

bool GameLog::Append(const Event& event) {
  return Append(event, EncodeRecord(event, state_.version + 1));
}

bool GameLog::Append(const Event& event, std::string_view record) {
  const Phase before = state_.phase();
  if (!Apply(event, state_)) return false;
  Remember(event, record,
           before == Phase::kWaiting || before != state_.phase());
  return true;
}

void GameLog::Remember(const Event& event, std::string_view record,
                       bool changes_listing) {
  const size_t size = entries_.empty() ? 0 : records_->size();
  if (size == 0 || size + record.size() > records_->capacity())
    ReserveRecords(RoomFor(size, record.size()));
  records_->insert(records_->end(), record.begin(), record.end());
  if (entries_.size() == entries_.capacity())
    entries_.reserve(RoomFor(entries_.size(), 1));
  entries_.push_back({records_->size(), HashOfRequest(event.request_id),
                      ResultOfLastMove(state_.game), changes_listing});
  if (entries_.size() < kLongLog) return;
  const bool is_new = request_hashes_ == nullptr;
  if (is_new)
    request_hashes_ = std::make_unique<absl::flat_hash_set<uint32_t>>();
  for (const Entry& entry : std::span(entries_).last(is_new ? kLongLog : 1))
    request_hashes_->insert(entry.request_hash);
}

void GameLog::ReserveRecords(size_t bytes) {
  auto larger = std::make_shared<std::vector<char>>();
  larger->reserve(bytes);
  if (records_ != nullptr) larger->assign(records_->begin(), records_->end());
  records_ = std::move(larger);
}

History GameLog::HistoryBetween(int64_t after, int64_t last) const {
  const size_t begin = after == 0 ? 0 : entries_[after - 1].end;
  return {{records_->data() + begin, entries_[last - 1].end - begin},
          records_,
          after + 1};
}

std::string_view GameLog::RecordAt(int64_t version) const {
  const size_t begin = version == 1 ? 0 : entries_[version - 2].end;
  return {records_->data() + begin, entries_[version - 1].end - begin};
}

std::string GameLog::TailAt(int64_t version) const {
  if (version == 0) return "";
  const std::string_view record = RecordAt(version);
  return std::string(record.substr(record.size() - kTailBytes));
}

Event GameLog::EventAt(int64_t version) const {
  std::string_view record = RecordAt(version);
  return DecodeRecord(record, version).value();
}

size_t GameLog::bytes() const {
  constexpr size_t kBytesACell = 13;
  return records_->size() + entries_.size() * sizeof(Entry) +
         (request_hashes_ ? request_hashes_->capacity() * sizeof(uint32_t)
                          : 0) +
         kBytesACell * state_.game.board().size();
}

absl::Status VisitEvents(const StoredGame& stored, int64_t last,
                         EventVisitor visit) {
  std::string_view records = stored.records;
  std::optional<GameState> state;
  for (int64_t version = 1; version <= last; ++version) {
    const absl::StatusOr<Event> event = DecodeRecord(records, version);
    if (!event.ok() ||
        !(state ? Apply(*event, *state) : CreatesGame(*event, stored)))
      return Damaged(stored, version);
    if (!state)
      state.emplace(std::get<event::Created>(event->change).setup, event->time);
    visit(*event, *state);
  }
  return absl::OkStatus();
}

void History::ForEach(
    absl::FunctionRef<bool(const Event&, int64_t)> visit) const {
  std::string_view rest = records;
  for (int64_t version = first_version;
       !rest.empty() && visit(DecodeRecord(rest, version).value(), version);)
    ++version;
}

GameState History::Replay() const {
  std::string_view rest = records;
  const Event created = DecodeRecord(rest, 1).value();
  GameState state(std::get<event::Created>(created.change).setup, created.time);
  while (!rest.empty())
    CHECK(Apply(DecodeRecord(rest, state.version + 1).value(), state));
  return state;
}

int64_t GameLog::FindRequest(std::string_view player_id,
                             std::string_view request_id) const {
  if (request_id.empty()) return 0;
  const uint32_t hash = HashOfRequest(request_id);
  if (request_hashes_ && !request_hashes_->contains(hash)) return 0;
  for (int64_t version = state_.version; version > 0; --version) {
    if (entries_[version - 1].request_hash != hash) continue;
    const Event event = EventAt(version);
    if (event.request_id == request_id && PlayerOf(event, state_) == player_id)
      return version;
  }
  return 0;
}

Write GameLog::WriteFor(int64_t version, ServerId server) const {
  Write write = {.game_id = state_.setup->game_id,
                 .uid = state_.setup->uid,
                 .version = version,
                 .record = std::string(RecordAt(version)),
                 .follows = TailAt(version - 1),
                 .create_time = state_.create_time,
                 .due = state_.Deadline(),
                 .revocation_bytes = revocation_bytes_,
                 .time = state_.update_time,
                 .label = state_.settings().label,
                 .imported = state_.settings().imported};
  if (const auto& round = state_.setup->round; round && round->number > 1)
    write.head = RoundId(round->match_id, 1);
  if (state_.BotToMove()) write.bot_host = server;
  // Retention skips a game that has a deadline or is paused, and judges a match
  // by its last round. Rounding to seconds saves most updates of the index.
  if (!write.due && !state_.paused() && !HasNextRound(state_)) {
    write.touched =
        absl::FromUnixSeconds(absl::ToUnixSeconds(state_.update_time) + 1);
  }
  if (entries_[version - 1].changes_listing) {
    write.listing = {state_.phase(), state_.settings().label,
                     state_.player_ids};
    std::erase(write.listing->player_ids, "");
  }
  if (version == 1 || (state_.setup->quick && write.listing)) {
    const Event event = EventAt(version);
    if (state_.setup->quick) AddClaims(event, state_, write);
    if (std::string spent = SpentName(event); !spent.empty())
      write.needs_free = {std::move(spent)};
  }
  return write;
}

}  // namespace tictactoe
