#ifndef SERVICE_GRPC_ARENA_ALLOCATOR_H_
#define SERVICE_GRPC_ARENA_ALLOCATOR_H_

#include <array>
#include <cstddef>

#include "google/protobuf/arena.h"
#include "grpcpp/support/message_allocator.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe {

// Keeps a call's two messages in one arena, which spares the hottest RPCs a
// malloc and a free for each field.
template <typename Request, typename Response, size_t kBytes>
class ArenaAllocator final : public grpc::MessageAllocator<Request, Response> {
 public:
  grpc::MessageHolder<Request, Response>* AllocateMessages() override {
    return new Holder;
  }

 private:
  class Holder final : public grpc::MessageHolder<Request, Response> {
   public:
    Holder() {
      this->set_request(google::protobuf::Arena::Create<Request>(&arena_));
      this->set_response(google::protobuf::Arena::Create<Response>(&arena_));
    }
    void Release() override { delete this; }

   private:
    alignas(8) std::array<char, kBytes> first_block_;
    google::protobuf::Arena arena_{first_block_.data(), first_block_.size()};
  };
};

using MoveArenas = ArenaAllocator<v1::MoveRequest, v1::MoveResponse, 2 << 10>;
using BatchArenas =
    ArenaAllocator<v1::BatchMoveRequest, v1::BatchMoveResponse, 32 << 10>;

}  // namespace tictactoe

#endif  // SERVICE_GRPC_ARENA_ALLOCATOR_H_
