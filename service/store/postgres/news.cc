#include "service/store/postgres/news.h"

#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "service/async/clock.h"

namespace tictactoe {
namespace {

// Each notification wakes a backend for every server, so not too often.
constexpr absl::Duration kRingPause = absl::Milliseconds(8);
constexpr absl::Duration kReadPause = absl::Milliseconds(4);
// For news whose NOTIFY was lost.
constexpr absl::Duration kPollInterval = absl::Milliseconds(250);
// The longest that a stop goes unnoticed.
constexpr absl::Duration kListenFor = absl::Milliseconds(25);
// Without a read for this long, watches no longer count as up to date.
constexpr absl::Duration kFreshFor = absl::Seconds(2);
// A row is kept for at least this long after its commit.
constexpr absl::Duration kKeptFor = absl::Seconds(30);

// What has committed since the snapshot $1, unless that is empty.
constexpr char kRead[] = R"sql(
  SELECT pg_current_snapshot()::text, tictactoe.era(),
    (SELECT string_agg(notices, E'\n' ORDER BY id) FROM (
      SELECT id, notices FROM tictactoe.news
        WHERE xid >= pg_snapshot_xmax(nullif($1, '')::pg_snapshot)
          AND xid < pg_snapshot_xmax(pg_current_snapshot())
      UNION ALL SELECT id, notices FROM tictactoe.news
        WHERE xid = ANY (ARRAY(SELECT pg_snapshot_xip(nullif($1, '')::pg_snapshot)))) AS since)
)sql";

// The function tictactoe.line describes the line.
void TellLine(std::string_view line, Notices& notices) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(line, '\r');
  std::optional<Notice> notice = ParseLine(parts.first);
  if (!notice) return;
  Listing listing;
  if (!parts.second.empty()) {
    const std::vector<std::string_view> fields =
        absl::StrSplit(parts.second, '\t', absl::SkipEmpty());
    int phase = 0;
    if (fields.size() < 2 || !absl::SimpleAtoi(fields[1], &phase)) return;
    listing = {static_cast<Phase>(phase),
               std::string(notice->label),
               {fields.begin() + 2, fields.end()}};
    notice->listing = &listing;
  }
  notices.Tell(*notice);
}

}  // namespace

News::News(PostgresConnection db, Notices& notices,
           std::function<void()> notify,
           std::function<void(const std::string&)> forget)
    : notices_(notices),
      notify_(std::move(notify)),
      forget_(std::move(forget)),
      db_(std::move(db)),
      bell_("store-bell", absl::InfiniteDuration(),
            [this] {
              {
                MutexLock lock(mu_);
                ringing_ = false;
                rung_ = SteadyNow();
              }
              notify_();
              return absl::InfiniteDuration();
            }),
      forgetter_("news-forgetter", kKeptFor, [this] {
        Forget();
        return kKeptFor;
      }) {
  Read();
  reader_.emplace("store-news", absl::ZeroDuration(), [this] {
    Listen();
    return read_at_ + kReadPause - SteadyNow();
  });
}

void News::Ring() {
  MutexLock lock(mu_);
  if (std::exchange(ringing_, true)) return;
  bell_.TickWithin(rung_ + kRingPause - SteadyNow());
}

void News::Listen() {
  const bool rung = db_.AwaitNotification(kListenFor);
  if ((rung && notices_.wanted()) || SteadyNow() - read_at_ > kPollInterval)
    Read();
}

void News::Read() {
  const absl::Time previous = std::exchange(read_at_, SteadyNow());
  const bool wanted = notices_.wanted();
  std::string since;
  if (MutexLock lock(mu_); wanted && !era_.empty()) since = snapshot_;
  const absl::StatusOr<PostgresRows> rows = db_.Run(kRead, {since});
  if (!rows.ok()) {
    notices_.FlowFor(absl::ZeroDuration());
    if (!std::exchange(era_, "").empty())
      notices_.Tell({Notice::Kind::kInterrupted});
    return;
  }
  notices_.FlowFor(kFreshFor);
  const bool whole =
      std::exchange(era_, rows->Bytes(0, 1)) == rows->Bytes(0, 1) &&
      SteadyNow() - previous < kKeptFor / 2;
  // A listener arrived during the query, which skipped the rows that it needs.
  if (whole && !wanted && notices_.wanted()) return Read();
  {
    MutexLock lock(mu_);
    snapshot_ = rows->Bytes(0, 0);
  }
  if (!whole) return notices_.Tell({Notice::Kind::kGap});
  for (const std::string_view line : absl::StrSplit(rows->Bytes(0, 2), '\n'))
    TellLine(line, notices_);
}

void News::Forget() {
  if (!old_snapshot_.empty()) forget_(old_snapshot_);
  MutexLock lock(mu_);
  old_snapshot_ = snapshot_;
}

}  // namespace tictactoe
