#include "service/store/postgres/appends.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"

namespace tictactoe {
namespace {

// The arguments of tictactoe.append_events.
struct Appends {
  void Add(const Write& write, bool is_sequel) {
    const Listing listing = write.listing.value_or(Listing());
    latest = std::max(latest, write.time);
    ids.AddText(write.game_id);
    uids.AddBytes(BytesOf(write.uid));
    versions.Add(write.version);
    records.AddBytes(write.record);
    created.Add(Micros(write.create_time));
    touches.Add(Micros(write.touched));
    dues.Add(Micros(write.due));
    sequels.Add(is_sequel ? 1 : 0);
    phases.Add(write.listing
                   ? std::optional(static_cast<int64_t>(listing.phase))
                   : std::nullopt);
    labels.AddText(write.label);
    bot_hosts.Add(write.bot_host);
    revoked.Add(write.revocation_bytes);
    players.AddText(absl::StrJoin(listing.player_ids, "\n"));
    claimed.AddText(absl::StrJoin(write.claims, "\n"));
    free.AddText(absl::StrJoin(write.needs_free, "\n"));
    given_up.AddText(write.gives_up);
    follows.AddBytes(write.follows);
    heads.AddText(write.head);
    feeds.Add(write.copied ? 0 : write.gives_result() ? 2 : 1);
  }

  absl::StatusOr<PostgresRows> Run(PostgresConnection& db,
                                   int64_t writer) const {
    return db.Run(
        "SELECT * FROM tictactoe.append_events($1, $2, $3, $4, $5, $6, $7, $8,"
        " $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21)",
        {absl::StrCat(writer), MicrosText(latest), ids.Text(),
         uids.Text(),          versions.Text(),    records.Text(),
         created.Text(),       touches.Text(),     dues.Text(),
         sequels.Text(),       phases.Text(),      labels.Text(),
         players.Text(),       bot_hosts.Text(),   revoked.Text(),
         claimed.Text(),       given_up.Text(),    heads.Text(),
         feeds.Text(),         free.Text(),        follows.Text()});
  }

  absl::Time latest;
  PostgresArray ids, uids, versions, records, created, touches, dues, sequels,
      phases, labels, players, bot_hosts, revoked, claimed, given_up, heads,
      feeds, free, follows;
};

}  // namespace

absl::Status RunAppends(PostgresConnection& db, int64_t writer,
                        GroupCommit::Batch batch) {
  Appends appends;
  std::vector<PendingWrite*> by_index = {
      nullptr};  // From 1; null for a sequel.
  const absl::Status moved_on = absl::AbortedError("the log has moved on");
  for (PendingWrite* pending : batch) {
    pending->result = moved_on;
    appends.Add(pending->write, /*is_sequel=*/false);
    by_index.push_back(pending);
    for (const Write& sequel : pending->write.sequels) {
      appends.Add(sequel, /*is_sequel=*/true);
      by_index.push_back(nullptr);
    }
  }
  ASSIGN_OR_RETURN(const PostgresRows rows, appends.Run(db, writer));
  for (int row = 0; row < rows.size(); ++row) {
    const int64_t index = rows.Int(row, 0);
    if (PendingWrite* pending = by_index.at(std::abs(index)))
      pending->result = index > 0 ? absl::OkStatus() : RowIsLocked();
  }
  return absl::OkStatus();
}

}  // namespace tictactoe
