#ifndef SERVICE_STORE_POSTGRES_NEWS_H_
#define SERVICE_STORE_POSTGRES_NEWS_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "service/async/ticker.h"
#include "service/store/store.h"

namespace tictactoe {

// Word between servers of the games that have changed. It goes out in batches,
// after the commits: NOTIFY holds a lock on the whole database until its own
// transaction has committed. Thread-safe.
class News {
 public:
  // `notify` sends one payload, and may block. `sender` is this server's alone.
  News(std::string sender, std::function<void(const std::string&)> notify)
      : sender_(std::move(sender)), notify_(std::move(notify)) {}

  void Tell(std::string_view game_id);

  // For a payload from any server.
  void Hear(std::string_view payload);
  void Listen(const Store::Listener& listener);

 private:
  void Send();

  const std::string sender_;
  const std::function<void(const std::string&)> notify_;
  Mutex mu_;
  absl::flat_hash_set<std::string> untold_ ABSL_GUARDED_BY(mu_);
  absl::Time sent_ ABSL_GUARDED_BY(mu_);
  Mutex listener_mu_;
  Store::Listener listener_ ABSL_GUARDED_BY(listener_mu_);
  Ticker ticker_{"store-news", absl::InfiniteDuration(), [this] {
                   Send();
                   return absl::InfiniteDuration();
                 }};
};

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_NEWS_H_
