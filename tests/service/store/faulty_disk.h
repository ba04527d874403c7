#ifndef TESTS_SERVICE_STORE_FAULTY_DISK_H_
#define TESTS_SERVICE_STORE_FAULTY_DISK_H_

#include <string>

namespace tictactoe::test {

// While one exists, it is SQLite's default VFS: the real one, which remembers
// what each file held when it was last synced, and fails on request.
class FaultyDisk {
 public:
  FaultyDisk();
  ~FaultyDisk();

  // Writes, or syncs, fail with that result code until it is 0 again.
  void FailWrites(int code);
  void FailSyncs(int code);

  // Copies the database at `path` to `to` as a power cut would leave it now:
  // without all that was never synced.
  void CopySynced(const std::string& path, const std::string& to);
};

}  // namespace tictactoe::test

#endif  // TESTS_SERVICE_STORE_FAULTY_DISK_H_
