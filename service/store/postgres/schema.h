#ifndef SERVICE_STORE_POSTGRES_SCHEMA_H_
#define SERVICE_STORE_POSTGRES_SCHEMA_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/store/postgres/connection.h"

namespace tictactoe {

// Creates the schema `tictactoe` if it is missing, once however many servers
// ask, and returns the store's secret. A `wanted_secret` that is not empty
// replaces the secret of a store without games; with games and another secret
// it is an error, as is a newer format.
absl::StatusOr<std::string> PreparePostgres(PostgresConnection& db,
                                            std::string_view wanted_secret);

}  // namespace tictactoe

#endif  // SERVICE_STORE_POSTGRES_SCHEMA_H_
