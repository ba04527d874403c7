#ifndef SERVICE_STORE_POSTGRES_MIGRATIONS_H_
#define SERVICE_STORE_POSTGRES_MIGRATIONS_H_

#include <span>

namespace tictactoe {

// The PL/pgSQL that leads from an empty database to format 1, from there to
// format 2, and so on. Only ever add one at the end. Servers of the release
// before run on meanwhile: what they call must keep working, and their writes
// must reach any new index.
std::span<const char* const> PostgresMigrations();

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_MIGRATIONS_H_
