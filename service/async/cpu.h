#ifndef SERVICE_ASYNC_CPU_H_
#define SERVICE_ASYNC_CPU_H_

#include <string>

namespace tictactoe {

// Names this thread, and has it give way to the others: beside a busy process
// it gets about a quarter of a core. At idle priority it would get next to
// nothing.
void BecomeBackgroundThread(const char* name);

// For such a thread to call every millisecond or so. A thread that has woken on
// its core would otherwise wait for the scheduler's next tick.
void GiveWay();

// The cores that this process can keep busy: those that it may run on, or fewer
// under the CPU quota of a container or a systemd unit. `root` is for tests.
int UsableCores(const std::string& root = "");

}  // namespace tictactoe

#endif  // SERVICE_ASYNC_CPU_H_
