#include "tests/service/store/faulty_disk.h"

#include <sqlite3.h>

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>

#include "tests/support/process.h"

namespace tictactoe::test {
namespace {

struct Disk {
  struct OpenFile {
    std::string path;
    const sqlite3_io_methods* real;
    sqlite3_io_methods ours;
  };

  OpenFile& Of(sqlite3_file* file) {
    const std::scoped_lock lock(mu);
    return files.at(file);
  }

  sqlite3_vfs* real = sqlite3_vfs_find(nullptr);
  sqlite3_vfs ours = *real;
  std::atomic<int> write_error = 0;
  std::atomic<int> sync_error = 0;
  std::mutex mu;
  std::map<sqlite3_file*, OpenFile> files;
  std::map<std::string, std::string> synced;
};
Disk* disk = nullptr;

// Through SQLite's own descriptor: closing another would drop its locks.
void Remember(sqlite3_file* file, const Disk::OpenFile& open) {
  sqlite3_int64 size = 0;
  open.real->xFileSize(file, &size);
  std::string bytes(size, '\0');
  open.real->xRead(file, bytes.data(), static_cast<int>(size), 0);
  const std::scoped_lock lock(disk->mu);
  disk->synced[open.path] = std::move(bytes);
}

int Write(sqlite3_file* file, const void* bytes, int size,
          sqlite3_int64 offset) {
  const int error = disk->write_error;
  return error != 0 ? error
                    : disk->Of(file).real->xWrite(file, bytes, size, offset);
}

int Sync(sqlite3_file* file, int /*flags*/) {
  const int error = disk->sync_error;
  if (error == 0) Remember(file, disk->Of(file));
  return error;
}

int Open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags,
         int* out_flags) {
  const int code = disk->real->xOpen(disk->real, name, file, flags, out_flags);
  if (code != SQLITE_OK || name == nullptr) return code;
  const std::scoped_lock lock(disk->mu);
  Disk::OpenFile& open =
      disk->files[file] = {name, file->pMethods, *file->pMethods};
  open.ours.xWrite = Write;
  open.ours.xSync = Sync;
  file->pMethods = &open.ours;
  return code;
}

}  // namespace

FaultyDisk::FaultyDisk() {
  disk = new Disk;
  disk->ours.zName = "faulty";
  disk->ours.xOpen = Open;
  sqlite3_vfs_register(&disk->ours, /*makeDflt=*/1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&disk->ours);
  sqlite3_vfs_register(disk->real, /*makeDflt=*/1);
  delete disk;
}

void FaultyDisk::FailWrites(int code) { disk->write_error = code; }
void FaultyDisk::FailSyncs(int code) { disk->sync_error = code; }

void FaultyDisk::CopySynced(const std::string& path, const std::string& to) {
  const std::scoped_lock lock(disk->mu);
  for (const char* suffix : {"", "-wal"}) {
    WriteFile(to + suffix,
              disk->synced[std::filesystem::weakly_canonical(path).string() +
                           suffix]);
  }
}

}  // namespace tictactoe::test
