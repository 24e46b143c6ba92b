#include "protocol/client/canceller.h"

#include "protocol/client/transport.h"
#include "protocol/wire/frontend.h"

namespace Tusk {

void Canceller::send(const Context &context) const
{
    const auto side = Transport::open(config, address, context);
    if (!side || (usesTls && !(*side)->startTls(config, context).value_or(false)))
        return;
    (*side)->send(Frontend::cancelRequest(key.pid, key.key));
    std::ignore = (*side)->receive(context);
}

std::chrono::seconds Canceller::patience() const
{
    return config.sshDestination.isEmpty() ? 3s : 10s;
}

} // namespace Tusk
