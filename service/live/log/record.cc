#include "service/live/log/record.h"

#include <algorithm>
#include <concepts>
#include <type_traits>
#include <utility>

#include "absl/crc/crc32c.h"

namespace tictactoe {
namespace {

// The fields that each type came with, in stored order, for writing and reading
// alike. A type that is not listed has none.
template <typename Codec, typename Value>
void Fields(Codec& codec, Value& v) {
  using T = std::remove_const_t<Value>;
  if constexpr (std::same_as<T, Event>) {
    codec(v.time, v.seat, v.request_id, v.change);
  } else if constexpr (std::same_as<T, event::Created>) {
    codec(v.setup);
  } else if constexpr (std::same_as<T, event::Joined> ||
                       std::same_as<T, event::Left>) {
    codec(v.player_id);
  } else if constexpr (std::same_as<T, event::Moved>) {
    codec(v.cell);
  } else if constexpr (std::same_as<T, engine::Cell>) {
    codec(v.row, v.col);
  } else if constexpr (std::same_as<T, std::pair<std::string, std::string>>) {
    codec(v.first, v.second);
  } else if constexpr (std::same_as<T, event::Undone>) {
    codec(v.to_move_count, v.offer_version);
  } else if constexpr (std::same_as<T, event::Offered>) {
    codec(v.kind, v.to_move_count);
  } else if constexpr (std::same_as<T, event::Answered>) {
    codec(v.offer_version, v.accept);
  } else if constexpr (std::same_as<T, event::Ruled>) {
    codec(v.ruling, v.winner_id, v.note);
  } else if constexpr (std::same_as<T, event::ClockAdjusted>) {
    codec(v.adjustment, v.note, v.player_id, v.time);
  } else if constexpr (std::same_as<T, event::Rejected>) {
    codec(v.row, v.col, v.reason);
  } else if constexpr (std::same_as<T, GameSetup>) {
    codec(v.game_id, v.uid, v.settings, v.round);
  } else if constexpr (std::same_as<T, Settings>) {
    codec(v.rules, v.preset, v.players, v.undo_policy, v.undo_window,
          v.clock.per_move, v.clock.total, v.clock.increment, v.label);
  } else if constexpr (std::same_as<T, engine::Rules>) {
    codec(v.rows, v.cols, v.win_length, v.gravity, v.exact_length, v.players);
  } else if constexpr (std::same_as<T, Player>) {
    codec(v.id, v.bot);
  } else if constexpr (std::same_as<T, BotSettings>) {
    codec(v.level, v.seed);
  } else if constexpr (std::same_as<T, Round>) {
    codec(v.match_id, v.match_uid, v.rounds, v.number, v.scores);
  } else if constexpr (std::same_as<T, Revocation>) {
    codec(v.player_id, v.round_id, v.request_id);
  } else if constexpr (std::same_as<T, Score>) {
    codec(v.wins, v.draws);
  } else {
    static_assert(std::is_empty_v<T>);
  }
}

// The fields that came later, at the payload's end in the order in which they
// came. Only ever add one at the bottom, with a default that is all zero bytes.
template <typename Codec, typename Value>
void AddedFields(Codec& codec, Value& event) {
  if (auto* undone = std::get_if<event::Undone>(&event.change)) {
    codec.Added(undone->spares_an_increment);
  }
  codec.Added(event.given_back);
  if (auto* created = std::get_if<event::Created>(&event.change)) {
    auto& setup = Codec::Open(created->setup);
    codec.Added(setup.settings.initial_moves);
    codec.Added(setup.settings.metadata);
    if (setup.round) codec.Added(setup.round->openings);
    codec.Added(setup.settings.clock.first_move);
    codec.Added(setup.settings.join_timeout);
    codec.Added(setup.quick);
    codec.Added(setup.settings.rules.variant);
    if (setup.round) codec.Added(setup.round->play_all_rounds);
    codec.Added(setup.settings.seat_order);
    codec.Added(setup.settings.illegal_move_limit);
    codec.Added(setup.settings.imported);
  }
  if (auto* joined = std::get_if<event::Joined>(&event.change))
    codec.Added(joined->quick);
  if (auto* moved = std::get_if<event::Moved>(&event.change))
    codec.Added(moved->time_used);
}

template <typename Codec, typename Value>
void AddedFields(Codec& codec, Value& revocation)
  requires std::same_as<std::remove_const_t<Value>, Revocation>
{
  codec.Added(revocation.number);
}

// The last value of each stored enum.
constexpr auto LastOf(OfferKind /*unused*/) { return OfferKind::kDraw; }
constexpr auto LastOf(Ruling /*unused*/) { return Ruling::kAbort; }
constexpr auto LastOf(Adjustment /*unused*/) { return Adjustment::kAddTime; }
constexpr auto LastOf(Preset /*unused*/) { return Preset::kGomoku; }
constexpr auto LastOf(engine::Variant /*unused*/) {
  return engine::kLastVariant;
}
constexpr auto LastOf(UndoPolicy /*unused*/) { return UndoPolicy::kDisabled; }
constexpr auto LastOf(bot::Level /*unused*/) { return bot::Level::kBest; }

template <typename T>
concept Number = std::integral<T> || std::is_enum_v<T>;

class Writer {
 public:
  template <typename... T>
  void operator()(const T&... values) {
    (Put(values), ...);
  }

  // Defaults are written only once something follows them.
  template <typename T>
  void Added(const T& value) {
    Writer field;
    field(value);
    defaults_ += field.bytes;
    if (field.bytes.find_first_not_of('\0') != std::string::npos)
      bytes += std::exchange(defaults_, {});
  }

  static const GameSetup& Open(const std::shared_ptr<const GameSetup>& setup) {
    return *setup;
  }

  std::string bytes;

 private:
  template <Number T>
  void Put(const T& number) {
    const auto wide = static_cast<int64_t>(number);
    uint64_t zigzag = static_cast<uint64_t>(wide) << 1 ^ (wide >> 63);
    for (; zigzag >= 0x80; zigzag >>= 7)
      bytes += static_cast<char>(zigzag | 0x80);
    bytes += static_cast<char>(zigzag);
  }
  void Put(const std::string& text) {
    Put(text.size());
    bytes += text;
  }
  void Put(const Uid& uid) { bytes += BytesOf(uid); }
  void Put(const std::optional<Seat>& seat) { Put(seat ? seat->index() : -1); }
  void Put(absl::Time time) { Put(absl::ToUnixMicros(time)); }
  void Put(absl::Duration time) { Put(absl::ToInt64Microseconds(time)); }
  void Put(const std::shared_ptr<const GameSetup>& setup) { Put(*setup); }
  void Put(const Change& change) {
    Put(change.index());
    std::visit(*this, change);
  }
  template <typename T>
  void Put(const std::optional<T>& value) {
    Put(value.has_value());
    if (value) Put(*value);
  }
  template <typename T>
  void Put(const std::vector<T>& values) {
    Put(values.size());
    for (const T& value : values) Put(value);
  }
  template <typename T>
  void Put(const T& value) {
    Fields(*this, value);
  }

  std::string defaults_;
};

// Reads zeros once it has failed.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <typename... T>
  void operator()(T&... values) {
    (Get(values), ...);
  }

  template <typename T>
  void Added(T& value) {
    if (!rest_.empty()) Get(value);
  }

  template <typename T>
  T Next() {
    T value = {};
    Get(value);
    return value;
  }

  std::string_view Take(size_t count) {
    ok_ = ok_ && count <= rest_.size();
    if (!ok_) return {};
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  // The reader made this setup and has not shared it, so it may change it.
  static GameSetup& Open(const std::shared_ptr<const GameSetup>& setup) {
    return const_cast<GameSetup&>(*setup);
  }

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }

 private:
  template <Number T>
  void Get(T& number) {
    uint64_t zigzag = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::string_view byte = Take(1);
      if (byte.empty()) return;
      zigzag |= static_cast<uint64_t>(byte[0] & 0x7f) << shift;
      if ((byte[0] & 0x80) == 0) break;
    }
    const uint64_t value = zigzag >> 1 ^ -(zigzag & 1);
    number = static_cast<T>(value);
    if constexpr (std::is_enum_v<T>) {
      ok_ &= value <= static_cast<uint64_t>(LastOf(number));
    }
  }
  void Get(std::string& text) { text = Take(Next<size_t>()); }
  void Get(Uid& uid) { uid = UidOf(Take(uid.size())); }
  void Get(std::optional<Seat>& seat) {
    if (const int index = Next<int>(); index != -1) seat = Seat(index);
  }
  void Get(absl::Time& time) { time = absl::FromUnixMicros(Next<int64_t>()); }
  void Get(absl::Duration& time) { time = absl::Microseconds(Next<int64_t>()); }
  void Get(std::shared_ptr<const GameSetup>& setup) {
    setup = std::make_shared<GameSetup>(Next<GameSetup>());
  }
  void Get(Change& change) { GetAlternative<0>(Next<size_t>(), change); }
  template <size_t kIndex>
  void GetAlternative(size_t index, Change& change) {
    if constexpr (kIndex == std::variant_size_v<Change>) {
      ok_ = false;
    } else if (index == kIndex) {
      Get(change.emplace<kIndex>());
    } else {
      GetAlternative<kIndex + 1>(index, change);
    }
  }
  template <typename T>
  void Get(std::optional<T>& value) {
    if (Next<bool>()) value = Next<T>();
  }
  // Every item takes a byte at least.
  template <typename T>
  void Get(std::vector<T>& values) {
    const auto size = Next<size_t>();
    ok_ = ok_ && size <= rest_.size();
    if (ok_) values.resize(size);
    for (T& value : values) Get(value);
  }
  template <typename T>
  void Get(T& value) {
    Fields(*this, value);
  }

  std::string_view rest_;
  bool ok_ = true;
};

// Starting from the version catches a record that is whole but out of place.
uint32_t Checksum(std::string_view payload, int64_t version) {
  const absl::crc32c_t start{static_cast<uint32_t>(version)};
  return static_cast<uint32_t>(absl::ExtendCrc32c(start, payload));
}

template <typename T>
std::string Encode(const T& value, int64_t version) {
  Writer record;
  record.bytes.reserve(value.request_id.size() + 32);
  record(value);
  AddedFields(record, value);
  Writer length;
  length(record.bytes.size());
  record(Checksum(record.bytes, version));
  return std::move(record.bytes.insert(0, length.bytes));
}

template <typename T>
absl::StatusOr<T> Decode(std::string_view& bytes, int64_t version) {
  Reader record(bytes);
  Reader payload(record.Take(record.Next<size_t>()));
  if (record.Next<uint32_t>() != Checksum(payload.rest(), version) ||
      !record.ok()) {
    return absl::DataLossError("is unreadable");
  }
  bytes = record.rest();
  auto value = payload.Next<T>();
  if (payload.ok()) AddedFields(payload, value);
  if (!payload.ok() || !payload.rest().empty())
    return absl::DataLossError("is unreadable");
  return value;
}

}  // namespace

std::string EncodeRecord(const Event& event, int64_t version) {
  return Encode(event, version);
}

std::string EncodeRecord(const Revocation& revocation, int64_t place) {
  return Encode(revocation, place);
}

absl::StatusOr<Event> DecodeRecord(std::string_view& bytes, int64_t version) {
  return Decode<Event>(bytes, version);
}

absl::StatusOr<Revocation> DecodeRevocation(std::string_view& bytes,
                                            int64_t place) {
  absl::StatusOr<Revocation> revocation = Decode<Revocation>(bytes, place);
  // In release 1, a revocation's number was its place in the game's list.
  if (revocation.ok() && revocation->number == 0) revocation->number = place;
  return revocation;
}

}  // namespace tictactoe
