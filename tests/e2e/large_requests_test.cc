// What a request over the limit costs, on gRPC's own stubs.

#include <grpcpp/grpcpp.h>

#include "tests/support/api.h"
#include "tests/support/expect.h"
#include "tests/support/programs.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::test {
namespace {

class LargeRequestsTest
    : public testing::TestWithParam<grpc_compression_algorithm> {
 protected:
  grpc::StatusCode CreateWithLabelOf(size_t bytes) {
    v1::CreateGameRequest request;
    request.set_label(std::string(bytes, 'a'));
    v1::CreateGameResponse response;
    grpc::ClientContext context;
    context.set_compression_algorithm(GetParam());
    return stub_->CreateGame(&context, request, &response).error_code();
  }

  Server server_;
  std::unique_ptr<v1::GameService::Stub> stub_ =
      v1::GameService::NewStub(grpc::CreateChannel(
          server_.address(), grpc::InsecureChannelCredentials()));
};

TEST_P(LargeRequestsTest, AreRefusedBeforeTheyTakeMemory) {
  ASSERT_EQ(CreateWithLabelOf(128), grpc::OK);
  const int64_t kilobytes = server_.process().Status("VmHWM");
  EXPECT_EQ(CreateWithLabelOf(200 << 20), grpc::RESOURCE_EXHAUSTED);
  EXPECT_LT(server_.process().Status("VmHWM") - kilobytes, 32'000);
}

INSTANTIATE_TEST_SUITE_P(All, LargeRequestsTest,
                         testing::Values(GRPC_COMPRESS_NONE,
                                         GRPC_COMPRESS_DEFLATE,
                                         GRPC_COMPRESS_GZIP));

}  // namespace
}  // namespace tictactoe::test
