#pragma once

#include "protocol/client/connection_config.h"

#include <openssl/ssl.h>

namespace Tusk {

using TlsContext = std::unique_ptr<SSL_CTX, void (*)(SSL_CTX *)>;

/// Loads the files that the ssl* keywords name, or their defaults in ~/.postgresql.
Result<TlsContext> makeTlsContext(const ConnectionConfig &config);
/// OpenSSL's reason for its last failure on this thread.
QString takeTlsError();

} // namespace Tusk
