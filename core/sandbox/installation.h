#pragma once

#include "protocol/base/result.h"

namespace Tusk {

/// A folder of PostgreSQL's server programs.
struct Installation
{
    QString binFolder;

    QString program(const QString &name) const { return binFolder + '/' + name; }
    /// The major version; 0 if the server does not say. It runs a program, so keep it off the GUI thread.
    int version() const;

    /// Debian's versioned folders, newest first, then PATH.
    static QList<Installation> all();
    /// The folder given, else the one in TUSKSCOPE_PG_BIN, else the first of all().
    static Result<Installation> find(QString binFolder = {});
    static Result<Installation> ofVersion(int major);
};

} // namespace Tusk
