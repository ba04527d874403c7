#include "service/live/time/uptime.h"

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "service/referee/refusal.h"

namespace tictactoe {
namespace {

// A longer pause between two ticks means that the server was frozen.
constexpr absl::Duration kLongestPause = absl::Milliseconds(800);

// A quiet store is given a heartbeat this often.
constexpr absl::Duration kQuietInterval = absl::Seconds(10);

// A server is silent once its heartbeat is overdue by this, and by two round
// trips to the store.
constexpr absl::Duration kPatience = absl::Seconds(2);

// A silence that begins this soon after another has ended continues it.
constexpr absl::Duration kShortestCalm = absl::Seconds(3);

// Until this many heartbeats have been answered, another server may seem silent
// only because it has not reached the store again yet.
constexpr int kAnswersToMeetTheOthers = 4;

// A write that is held for longer is reported by name, so that it delays only
// its own game's timeout.
constexpr absl::Duration kHeldLong = absl::Milliseconds(250);
constexpr size_t kMostHeldByName = 2000;

// A turn that takes longer to store begins only once it is stored.
constexpr absl::Duration kSlowCommit = absl::Seconds(1);

constexpr absl::Duration kLongestGraceAfterAFailedWrite = absl::Seconds(30);

// When more games fail between two heartbeats, that is an outage of all games.
constexpr size_t kMostUnreported = 50'000;

// Reading all outages again drops those that the store has forgotten.
constexpr absl::Duration kReadAllInterval = absl::Minutes(1);

}  // namespace

Uptime::Arrival::Arrival(Uptime& uptime, std::string_view game_id)
    : uptime_(uptime) {
  MutexLock lock(uptime.mu_);
  place_ = uptime.arrivals_.insert(uptime.arrivals_.end(),
                                   {game_id, uptime.Observe()});
}

Uptime::Arrival::~Arrival() {
  MutexLock lock(uptime_.mu_);
  uptime_.arrivals_.erase(place_);
}

Uptime::Uptime(Store& store, Clock& clock, absl::Duration reconnect_grace)
    : store_(store),
      clock_(clock),
      reconnect_grace_(reconnect_grace),
      failover_(std::min(kFailover, reconnect_grace)),
      id_(RandomId()),
      bot_host_(id_) {}

void Uptime::ChangeBotHost() { bot_host_ = RandomId(); }

absl::Status Uptime::CheckTimeIsKnown() {
  MutexLock lock(mu_);
  if (outcome_.ok() || answered_ != absl::UnixEpoch()) return absl::OkStatus();
  return absl::UnavailableError(outcome_.message());
}

Uptime::Reading Uptime::Read(const GameState& state, absl::Time at) {
  const std::string& game_id = state.setup->game_id;
  std::vector<Outage> outages;
  MutexLock lock(mu_);
  Observe();
  Find(Outage::kServiceDown, state.update_time, outages);
  Find(Outage::kSilentServer, state.update_time, outages);
  Find(game_id, state.update_time, outages);
  absl::Time known_until =
      clock_.manual() ? absl::InfiniteFuture() : horizon_.Of(game_id);
  if (has_gap()) {
    known_until = absl::InfinitePast();
    // Until the gap is accounted for, players have the benefit of the doubt.
    if (!another_is_up_) outages.push_back(Gap());
  }
  return {AllowanceFor(state, at, std::move(outages)), known_until};
}

std::optional<Allowance> Uptime::ClockOf(const GameState& state) {
  if (!state.Deadline()) return std::nullopt;
  return Read(state, state.update_time);
}

bool Uptime::InGap() {
  MutexLock lock(mu_);
  Observe();
  return has_gap();
}

absl::Time Uptime::LastOutage() {
  MutexLock lock(mu_);
  return std::min(last_outage_, Now());
}

void Uptime::Find(std::string_view game_id, absl::Time from,
                  std::vector<Outage>& found) const {
  stored_.Find(game_id, from, found);
  unreported_.Find(game_id, from, found);
}

void Uptime::WriteFailed(std::string_view game_id, absl::Time arrival) {
  MutexLock lock(mu_);
  AddFailure(game_id, arrival, Now());
}

void Uptime::Stored(const GameState& state) {
  const absl::Time began = std::max(state.turn_began, state.resumed);
  if (began != state.update_time || !state.Deadline()) return;
  const absl::Time now = Now();
  if (now - began <= kSlowCommit) return;
  MutexLock lock(mu_);
  unreported_.Add({state.setup->game_id, began, now});
}

// A failure within the grace of an earlier one lengthens that outage, so a
// player who keeps trying has one unbroken outage.
void Uptime::AddFailure(std::string_view game_id, absl::Time start,
                        absl::Time end) {
  if (unreported_.size() >= kMostUnreported) game_id = Outage::kServiceDown;
  std::vector<Outage> earlier;
  Find(game_id, start, earlier);
  for (const Outage& outage : earlier) {
    if (outage.grace == absl::ZeroDuration() || outage.start > start) continue;
    if (outage.end >= end) return;
    start = outage.start;
  }
  unreported_.Add({std::string(game_id), start, end,
                   GraceAfter(end - start, kLongestGraceAfterAFailedWrite)});
}

void Uptime::AddSilence(absl::Time start, absl::Time end) {
  if (failover_ == absl::ZeroDuration()) return;
  std::vector<Outage> earlier;
  Find(Outage::kSilentServer, start - kShortestCalm, earlier);
  absl::Time first = start;
  for (const Outage& outage : earlier) {
    if (outage.start > start) continue;
    if (outage.end >= end) return;
    first = std::min(first, outage.start);
  }
  unreported_.Add({Outage::kSilentServer, first, end});
}

absl::Time Uptime::Observe() {
  if (clock_.manual()) return Now();
  const absl::Duration offset = clock_.offset();
  const absl::Duration jump = offset - std::exchange(clock_offset_, offset);
  const absl::Time now = Now();
  if (!has_gap()) jumped_ = absl::ZeroDuration();
  // Another server may have followed the database's clock sooner, and been up
  // ever since, while this one still gave its games the old time.
  if (jump > kLongestPause && observed_ != absl::UnixEpoch()) {
    jumped_ += jump;
    if (!just_started_)
      unreported_.Add({Outage::kServiceDown, now - jump, now});
    // The jump has used up the silence of any server that has just failed.
    if (store_.shared()) AddSilence(now, now + failover_);
  }
  const bool heartbeat_failed = !outcome_.ok() && !beating_;
  if (now - observed_ > kLongestPause || !store_.healthy() ||
      heartbeat_failed) {
    up_since_ = now;
    answers_in_a_row_ = 0;
    another_is_up_ = false;
  }
  observed_ = now;
  return now;
}

Outage Uptime::Gap() const {
  Outage gap = {.start = covered_, .end = up_since_};
  // After a start, clients that had not yet come back from an earlier outage
  // have been failing since its start, and so pause for longer.
  absl::Time failing_since = gap.start;
  for (absl::Time from; just_started_ && from != failing_since;) {
    from = failing_since;
    std::vector<Outage> earlier;
    Find(Outage::kServiceDown, from, earlier);
    for (const Outage& outage : earlier)
      failing_since = std::min(failing_since, outage.start);
  }
  // Nobody has to reconnect after a jump of the time.
  const absl::Duration failure =
      std::max(gap.end - failing_since - jumped_, absl::ZeroDuration());
  if (just_started_ || jumped_ == absl::ZeroDuration() ||
      failure > kLongestPause)
    gap.grace = GraceAfter(failure, reconnect_grace_);
  return gap;
}

void Uptime::Tick() {
  Heartbeat beat;
  {
    MutexLock lock(mu_);
    const absl::Time now = Observe();
    if (std::exchange(beating_, true)) return;
    beat = Compose(now);
  }
  heartbeats_.Spawn(Beat(std::move(beat)));
}

Heartbeat Uptime::Compose(absl::Time now) {
  if (store_.shared() && !just_started_ && up_until_ < up_since_) {
    const absl::Duration grace = GraceAfter(up_since_ - up_until_, failover_);
    AddSilence(up_until_, std::min(up_since_ + grace, up_until_ + failover_));
  }
  if (!has_gap()) up_until_ = now;
  Heartbeat beat = {id_, bot_host_, {now, up_until_, now}, unreported_.All()};
  beat.report.stopped = signing_off_;
  beat.routine = now < routine_until_ && !has_gap() && beat.outages.empty() &&
                 !signing_off_;
  for (const auto& [game_id, arrival] : arrivals_) {
    if (now - arrival < kHeldLong ||
        beat.report.held.size() == kMostHeldByName) {
      beat.report.settled = arrival;
      break;
    }
    beat.report.held.push_back({std::string(game_id), arrival});
  }
  if (now - read_all_ < kReadAllInterval) beat.knows_until = answered_;
  return beat;
}

Task<> Uptime::Beat(Heartbeat beat) {
  absl::StatusOr<HeartbeatAnswer> answer = co_await store_.Beat(beat);
  std::vector<std::coroutine_handle<>> waiters;
  std::vector<Outage> news;
  {
    MutexLock lock(mu_);
    outcome_ = answer.status();
    if (answer.ok()) {
      news = KeepOutages(beat, *answer);
      Learn(beat, *std::move(answer));
    } else {
      up_until_ = std::min(up_until_, covered_);
    }
    beating_ = false;
    waiters.swap(waiters_);
  }
  if (listener_ && !news.empty()) listener_(news);
  for (const std::coroutine_handle<> waiter : waiters) Resume(waiter);
}

std::vector<Outage> Uptime::KeepOutages(const Heartbeat& beat,
                                        const HeartbeatAnswer& answer) {
  for (const Outage& outage : beat.outages) unreported_.Remove(outage);
  std::vector<Outage> news;
  for (const Outage& outage : answer.outages) {
    if (stored_.Add(outage)) news.push_back(outage);
    if (outage.of_every_game())
      last_outage_ = std::max(last_outage_, outage.end);
  }
  if (!beat.knows_until) read_all_ = beat.report.time;
  if (!beat.knows_until || answer.idle) {
    stored_ = {};
    for (const Outage& outage : answer.outages) stored_.Add(outage);
  }
  return news;
}

void Uptime::Learn(const Heartbeat& beat, HeartbeatAnswer answer) {
  const absl::Time sent = beat.report.time;
  answered_ = sent;
  if (!answer.quiet) {
    routine_until_ = sent;
  } else if (!beat.routine) {
    routine_until_ = sent + kQuietInterval;
  }

  covered_ = std::max(covered_, answer.idle ? sent : beat.report.up_until);
  absl::Time latest = answer.last_write;
  for (const ServerReport& server : answer.servers) {
    latest = std::max(latest, server.time);
    covered_ = std::max(covered_, server.up_until);
    // A server that has a gap is waiting to hear whether this one was up.
    if (server.up_until < server.time && sent - server.time < kPatience)
      routine_until_ = sent;
  }
  // After a start, the machine's clock may be behind the games' times. The
  // start still counts as an outage, if only of a microsecond.
  if (latest > Now()) clock_.AtLeast(latest + absl::Microseconds(1));
  Observe();
  // What it read may be from before a freeze.
  if (sent < up_since_) return;
  answers_in_a_row_ = std::min(answers_in_a_row_ + 1, kAnswersToMeetTheOthers);

  bool heard_from_all = true;
  if (store_.shared()) {
    heard_from_all = LearnOfOthers(std::move(answer), sent);
  } else {
    // Here the game's lock keeps a timeout behind a move that came in time, so
    // it only matters that the store was working a moment ago.
    horizon_ = Horizon(sent + kLongestPause);
  }
  if (has_gap() && heard_from_all) {
    unreported_.Add(Gap());
    covered_ = up_since_;
  }
  just_started_ &= has_gap();
}

// Returns whether every other live server has reported since this one came up.
bool Uptime::LearnOfOthers(HeartbeatAnswer answer, absl::Time sent) {
  if (answer.quiet && !has_gap()) {
    awaited_since_.reset();
  } else if (!awaited_since_) {
    awaited_since_ = sent;
  }
  const absl::Duration round_trip = Now() - sent;
  const bool met = answers_in_a_row_ == kAnswersToMeetTheOthers;
  std::vector<ServerReport> present;
  bool all_reported = true;
  another_is_up_ = false;
  for (ServerReport& server : answer.servers) {
    // A server that is up has reported again by about this time.
    const absl::Time due =
        server.quiet
            ? std::clamp(awaited_since_.value_or(absl::InfiniteFuture()),
                         server.time, server.time + kQuietInterval)
            : server.time;
    if (server.stopped || sent - due > kPatience + 2 * round_trip) {
      if (answer.idle) continue;
      for (const auto& [game_id, arrival] : server.held)
        AddFailure(game_id, arrival, server.time);
      if (met && !server.stopped) AddSilence(server.settled, due + failover_);
      continue;
    }
    all_reported &= server.time >= up_since_;
    another_is_up_ |=
        server.up_until == server.time &&
        sent - server.time <= 2 * (kHeartbeatInterval + round_trip);
    present.push_back(std::move(server));
  }
  if (!met) return false;
  horizon_ = Horizon(present);
  return all_reported;
}

void Uptime::SignOff() {
  Join();
  {
    MutexLock lock(mu_);
    signing_off_ = true;
  }
  if (store_.healthy()) Tick();
  Join();
}

Task<absl::Status> Uptime::NextHeartbeat() {
  co_await Suspend([this](std::coroutine_handle<> self) {
    if (MutexLock lock(mu_); !stopping_) return waiters_.push_back(self);
    Resume(self);
  });
  MutexLock lock(mu_);
  if (stopping_) co_return ShuttingDown();
  co_return outcome_.ok() ? outcome_ : StoreFailure(outcome_);
}

void Uptime::Stop() {
  std::vector<std::coroutine_handle<>> waiters;
  {
    MutexLock lock(mu_);
    stopping_ = true;
    waiters.swap(waiters_);
  }
  for (const std::coroutine_handle<> waiter : waiters) Resume(waiter);
}

}  // namespace tictactoe
